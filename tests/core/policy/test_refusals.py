import pytest

import clipdown
from clipdown.policy.refusals import retry_after
from tests.support.pages import PROSE, page
from tests.support.server import Reply

ARTICLE = f"<article><h1>Siting a gauge</h1>{f'<p>{PROSE}</p>' * 3}</article>"
CHALLENGES = {
    "cloudflare header": Reply(page(), 403, {"cf-mitigated": "challenge"}),
    "cloudflare body": Reply(page("<script>window._cf_chl_opt={}</script>", "Un instant"), 503),
    "aws, empty": Reply("", 202, {"x-amzn-waf-action": "challenge"}, type=None),
    "aws captcha": Reply(page(), 405, {"x-amzn-waf-action": "captcha"}),
    "aws body": Reply(page("<script>window.gokuProps={}</script>", ""), 202),
    "anubis": page(ARTICLE + '<script id="anubis_challenge" type="application/json">{}</script>'),
    "akamai": page('<div id="sec-if-cpt-container"><p>Processing</p></div>'),
    "akamai denial": page(
        "<h1>Access Denied</h1>Reference #18.2d351ab8.1557333295", "Access Denied"
    ),
    "imperva": page('<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>', ""),
    "imperva frame": page('<iframe src="/_Incapsula_Resource?CWUDNSAI=9"></iframe>', ""),
    "amazon": page('<form action="/errors/validateCaptcha"><h4>Type the characters</h4></form>'),
    "datadome": page(
        '<p>Please enable JS</p><script src="//ct.captcha-delivery.com/c.js"></script>'
    ),
    "perimeterx": page('<h1>Before we go on</h1><div id="px-captcha"></div>'),
    "vercel": Reply(page(), 429, {"x-vercel-mitigated": "challenge"}),
    "sucuri": Reply(page("<script>var sucuri_cloudproxy_js=''</script>"), 307),
    "google": Reply("", 302, {"Location": "/sorry/index?continue=https://a.example/"}),
    "stock title": page(
        "<div id='spinner'></div><script src='/solve.js'></script>", "Just a moment..."
    ),
    "stock sentence": page("<h1>a.example</h1><p>Verify you are human to go on.</p>", "a.example"),
}
ORDINARY = {
    "about checks": page(
        ARTICLE * 6 + "<p>Verify you are human</p><pre>_cf_chl_opt</pre>", "Just a moment..."
    ),
    "short note": page("<article><p>Cloudflare asks: verify you are human.</p></article>"),
    "code sample": page("<p>Look for this:</p><pre>window._cf_chl_opt, #px-captcha</pre>"),
    "contact form": page(
        "<h1>Write to us</h1><form><textarea></textarea><p>Please confirm you are not a robot.</p>"
        '<div class="g-recaptcha"></div></form>'
    ),
    "protected site": page(
        f'<p>{PROSE}</p><script src="/_Incapsula_Resource?SWJIYLWA=1"></script>'
        '<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>'
    ),
    "poem": page(
        "<h1>Just a moment</h1><p>The rain stops, and the gauge is full.</p>", "Just a moment"
    ),
}


@pytest.mark.parametrize("name", CHALLENGES)
async def test_a_bot_check_is_refused_at_once(server, reader, name):
    with pytest.raises(clipdown.BlockedError, match=r"bot check.*own browser") as raised:
        await reader.read(server.add("/", CHALLENGES[name]))
    assert raised.value.code == "blocked"
    assert server.paths == ["/robots.txt", "/"]  # no retry, and no browser


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_page_is_not(name):
    assert clipdown.convert(ORDINARY[name]).word_count > 3


def test_a_saved_bot_check_is_refused_too():
    with pytest.raises(clipdown.BlockedError):
        clipdown.convert(CHALLENGES["anubis"])


@pytest.mark.parametrize(
    ("status", "code"),
    [
        *((status, "blocked") for status in (401, 403, 429, 451)),
        *((status, "http_error") for status in (302, 400, 404, 410, 500, 599)),
    ],
)
async def test_an_error_page_is_never_content(server, reader, status, code):
    with pytest.raises(clipdown.ClipdownError, match=str(status)) as raised:
        await reader.read(server.add("/", Reply(page(ARTICLE), status, {"Retry-After": "0"})))
    assert (raised.value.code, raised.value.details["http_status"]) == (code, status)
    assert server.paths.count("/") == 1


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), ("Thu, 01 Jan 1970 00:00:00 GMT", 0), ("soon", None), ("²", None)],
)
def test_retry_after(value, seconds):
    assert retry_after({"retry-after": value}) == seconds
