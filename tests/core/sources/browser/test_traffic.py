import pytest

from clipdown.sources.browser.patience import PATIENCE
from clipdown.sources.browser.traffic import Traffic

PAGE = "https://www.example.com/notes"


def opened(url, kind="Fetch", traffic=None, **details):
    traffic = traffic or Traffic()
    traffic.opened("1", 0, url=url, kind=kind, page_url=PAGE, **details)
    return traffic


def waits(traffic, look):
    """For how many whole seconds, up to a minute."""
    return sum(traffic.is_awaited(second + 0.99, PATIENCE[look]) for second in range(60))


@pytest.mark.parametrize(
    ("url", "kind", "when_full", "when_empty"),
    [
        ("https://api.example.com/notes", "Fetch", 3, 60),
        ("https://comments.example.org/thread", "XHR", 1, 60),
        ("https://www.example.com/api/poll", "Fetch", 0, 10),
        ("https://analytics.example.org/a.js", "Script", 0, 10),
        ("https://www.example.com/analytics.js", "Script", 3, 60),
        ("https://www.example.com/collections/poll-results", "Fetch", 3, 60),
        ("wss://www.example.com/live", "WebSocket", 0, 10),
        ("https://www.example.com/beat", "Ping", 0, 0),
        ("https://www.example.com/a.png", "Image", 0, 0),
    ],
)
def test_patience_depends_on_the_request_and_on_the_page(url, kind, when_full, when_empty):
    traffic = opened(url, kind)
    assert (waits(traffic, "full"), waits(traffic, "empty")) == (when_full, when_empty)


def test_a_repeat_that_brought_nothing_is_hardly_waited_for():
    traffic = opened(f"{PAGE}?_=1700000000001")
    traffic.closed("1", 0)
    assert waits(opened(f"{PAGE}?_=1700000000002", traffic=traffic), "full") == 0
    assert waits(opened(PAGE, body="another query", traffic=traffic), "full") == 3


def test_a_socket_that_brings_content_may_pause_for_longer():
    traffic = opened("wss://www.example.com/live", "WebSocket")
    for second in (0, 2):
        traffic.heard("1", second)
        traffic.progressed(second)
    assert waits(traffic, "full") == 7


def test_what_was_given_up_on_counts_again_once_it_is_heard_from():
    traffic = opened(PAGE)
    traffic.give_up()
    assert waits(traffic, "full") == 0
    traffic.heard("1", 0)
    assert waits(traffic, "full") == 3


@pytest.mark.parametrize(
    ("answer", "is_put_off"),
    [
        ({"status": 202}, True),
        ({"body": '{"state": "queued"}'}, True),
        ({"body": '{"ready":false}'}, True),
        ({"body": '{"pending": 0, "unread": 2}'}, False),
    ],
)
def test_an_answer_may_promise_another(answer, is_put_off):
    traffic = opened(PAGE)
    traffic.answered("1", **answer)
    assert traffic.is_put_off == is_put_off
