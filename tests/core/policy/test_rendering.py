import pytest

from clipdown.models import Capture
from clipdown.options import Options
from clipdown.pipeline import NeedsBrowser, examine

APP = "<script src=/app.js></script>"
ANALYTICS = "<script async src='https://www.googletagmanager.com/gtag/js'></script>"
SENTENCE = "The gauge is read each morning, and its height is written in the harbour's book. "
MENU = "<div class=top>" + "<a href=/section>A section of the site</a>" * 60 + "</div>"
FOOTER = f"<div class=site-footer><p>{SENTENCE * 40}</p></div>"

LACKING = {
    "an empty shell": f"<div id=root></div>{APP}",
    "nothing but a script": APP,
    "a plea": f"<noscript>Enable JavaScript to run this app.</noscript><x-y></x-y>{APP}",
    "menus around an empty main": f"{MENU}<main></main>{FOOTER}{APP}",
    "menus around a loading main": f"{MENU}<main><p>Loading…</p></main>{FOOTER}{APP}",
    "menus around a plain box": f"{MENU}<div><p>Loading, please wait.</p></div>{FOOTER}{APP}",
    "another language": f"<p>{SENTENCE}</p><div>Wird geladen…</div>{APP}",
    "a title alone": f"<main><h1>The tides of the year at the harbour</h1></main>{APP}",
    "a skeleton": f"<p>{SENTENCE * 3}</p><div class=skeleton><div></div></div>{APP}",
    "a spinning picture": f"{MENU}<main><img src=spinner.gif></main>{FOOTER}{APP}",
    "an empty table": f"<p>{SENTENCE}</p><table><tr><th>Port</tr><tbody></tbody></table>{APP}",
    "a template": f"<div><h2>{{{{ title }}}}</h2><p>{SENTENCE}</p></div>{APP}",
    "a component": f"<p>{SENTENCE}</p><tide-table></tide-table>{APP}",
    "a script that writes": f"<p>{SENTENCE}</p><script>document.write('More')</script>",
    "a bundle in the page": f"<p>{SENTENCE}</p><script>{'a();' * 5000}</script>",
    "a script that redirects": "<p>This page has moved.</p><script>location.replace('/a')</script>",
    "content in a frame": "<h1>Tides</h1><iframe src=/tides></iframe>",
}
COMPLETE = {
    "a short page": "<h1>Closed</h1><p>Back on Monday.</p>",
    "a short page with a script": f"<h1>Closed</h1><p>Back on Monday.</p>{APP}",
    "only analytics": f"<p>Closed.</p><div id=banner></div>{ANALYTICS}",
    "only data": "<p>Closed.</p><script type=application/ld+json>{}</script>",
    "no script to fill a box": f"<p>{SENTENCE}</p><div id=app></div>",
    "an app rendered on the server": f"<div id=root><p>{SENTENCE}</p></div>{APP}",
    "a year in the footer": f"<p>{SENTENCE}</p><footer><span id=y></span></footer>{APP}",
    "an article with late comments": f"<p>{SENTENCE * 10}</p><div>Loading comments…</div>{APP}",
    "an article beside a widget": f"<p>{SENTENCE * 30}</p><div id=app></div>{APP}",
    "words about loading": f"<p>Loading a ship takes most of a tide.</p>{APP}",
    "a thread kept in noscript": f"<div id=app></div><noscript>{SENTENCE * 30}</noscript>{APP}",
    "a video": f"<p>{SENTENCE}</p><iframe src=https://www.youtube.com/embed/a></iframe>",
}


def is_rendered(html):
    capture = Capture(html, "https://example.com/", "static", 200)
    return isinstance(examine(capture, Options(), links=False, may_move=True), NeedsBrowser)


@pytest.mark.parametrize("name", LACKING)
def test_a_page_that_lacks_its_content_is_rendered(name):
    assert is_rendered(LACKING[name])


@pytest.mark.parametrize("name", COMPLETE)
def test_a_page_that_holds_its_content_is_not(name):
    assert not is_rendered(COMPLETE[name])
