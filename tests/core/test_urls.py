import pytest
from yarl import URL

from clipdown import InvalidRequestError
from clipdown.urls import parse_url, web_url


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("example.com", "https://example.com/"),
        ("  Example.COM/a b?q=x y#c d\n", "https://example.com/a%20b?q=x%20y#c%20d"),
        ("//example.com/a", "https://example.com/a"),
        ("bücher.example/größe", "https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe"),
        ("localhost:3000/x", "http://localhost:3000/x"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
        ("[::1]:8000/x", "http://[::1]:8000/x"),
        ("example.com:443", "https://example.com/"),
        ("HTTP://example.com:80/a/./b/../c/%2e%2E/d", "http://example.com/a/d"),
        ("https://example.com/a/..", "https://example.com/"),
        ("https://example.com\\a\\b?c=\\", "https://example.com/a/b?c=%5C"),
        ("https://example.com/%7Ea%2Fb?sig=a%3Ab%2B", "https://example.com/%7Ea%2Fb?sig=a%3Ab%2B"),
        ("example.com/@ann?to=https://b.example", "https://example.com/@ann?to=https://b.example"),
    ],
)
def test_urls_as_people_type_them(typed, expected):
    assert str(parse_url(typed)) == expected


@pytest.mark.parametrize(
    "typed",
    [
        *("", " ", None, 5, "file:///etc/hostname", "javascript:alert(1)", "data:text/html,a"),
        *("ftp://example.com/", "http://", "http://a b/", "http://a:99999/", "http://[::/"),
        "https://example.com/" + "a" * 40_000,
    ],
    ids=lambda typed: str(typed)[:30],
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(InvalidRequestError):
        parse_url(typed)


@pytest.mark.parametrize("scheme", ["https", "ftp"])
def test_a_password_is_refused_and_not_repeated(scheme):
    with pytest.raises(InvalidRequestError, match="clipdown auth") as raised:
        parse_url(f"{scheme}://ann:hunter2@example.com/")
    assert "hunter2" not in str(raised.value.to_dict())


def test_a_redirect_cannot_smuggle_credentials():
    assert str(web_url("//a:b@other.example/x", URL("https://example.com/"))) == (
        "https://other.example/x"
    )
