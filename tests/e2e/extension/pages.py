"""Pages for the extension's tests, and marks for the tests that need one kind of browser."""

import io

import pytest
from PIL import Image

from tests.support.extension import Chromium
from tests.support.server import Reply

UNTOUCHED = "what was on the clipboard before"
BOT_CHECK = """<title>Making sure you're not a bot!</title><h1>One moment</h1>
<p id=words>This site is checking your browser.</p>
<script id="anubis_challenge" type="application/json">{"rules": {}}</script>"""

chromium_only = pytest.mark.parametrize(
    "running_browser", [Chromium], ids=["chromium"], indirect=True, scope="session"
)


def article(title="How tides work", extra=""):
    return f"""<!doctype html><html lang=en><title>{title}</title>
<nav><a href=/>Home</a> <a href=/shop>Shop</a> <a href=/about>About us</a></nav>
<main><article><h1>{title}</h1>
<p id=first>The Moon pulls on the whole Earth, but it pulls hardest on the side that faces it, and
so the oceans are stretched into <a href=/bulges>two bulges</a> that follow it around.</p>
<p>A coast passes through both bulges in a little over a day, which is why most harbours see two
high tides and two low tides between one moonrise and the next.</p>{extra}
<p>When the Sun and the Moon are in line their pulls add up, and the range between high and low
water is at its greatest. Sailors call these spring tides, whatever the season.</p>
</article></main><footer><a href=/privacy>Privacy policy</a></footer>"""


def picture(color):
    buffer = io.BytesIO()
    Image.new("RGB", (320, 200), color).save(buffer, "PNG")
    return buffer.getvalue()


def signed_in(reply):
    """A route that answers only a browser that has been to `sign_in`."""

    def route(handler):
        cookie = f"session{handler.server.server_address[1]}=1"
        if cookie not in handler.headers.get("Cookie", ""):
            return Reply("Sign in", 401)
        return reply(handler) if callable(reply) else reply

    return route


def sign_in(browser, site):
    cookie = {"Set-Cookie": f"session{site.port}=1; HttpOnly; SameSite=Lax"}
    browser.open(site.add("/sign-in", Reply("Welcome", headers=cookie))).close()
