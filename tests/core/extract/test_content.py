"""Every type of page keeps all its content, and none of the site around it."""

# ruff: noqa: E501  (a page reads best on one line)

import pytest

import clipdown
from tests.support.sites import FURNITURE, PARAGRAPHS, SITES, document

TITLE = "<h1>Siting a gauge</h1>"
OPENING, CLOSING = "".join(PARAGRAPHS[:3]), "".join(PARAGRAPHS[3:])
POSTS = [
    ("ada", "My gauge reads about a third lower than the station two streets away. Why is that?"),
    ("bert", "Measure the distance to your hedge, because it shelters more than you would think."),
    ("cleo", "Same here."),
    ("dirk", "+1"),
    ("ada", "It was the hedge. I moved the post and the totals agree now, so thank you all."),
]


def many(template, count):
    return "".join(template.format(n=n) for n in range(1, count + 1))


def posts(template):
    return "".join(template.format(name=name, text=text) for name, text in POSTS)


def amid_text(content):
    return f"<article>{TITLE}{OPENING}{content}{CLOSING}</article>"


CONTENT = {
    "one line": f"{TITLE}<p>Closed until Friday.</p>",
    "no heading": "<p>The weir path is closed.</p><p>Use the mill bridge.</p>",
    "loose text": f"{TITLE}Gauges need room.<br>Hedges take it.<div>So do sheds.</div>And walls.",
    "tiny docs": f"{TITLE}<p>Install it:</p><pre>pip install gauge</pre><h2>Use</h2><pre>gauge</pre>",
    "only code": f"{TITLE}<pre>" + many("rule{n}: term | factor{n}\n", 200) + "</pre>",
    "code last": f"{TITLE}{OPENING}<p>For example:</p><div class=highlight><pre>total()</pre></div>",
    "reference": f"{TITLE}<dl>{many('<dt>read{n}()</dt><dd><p>Reads tube {n}.</p></dd>', 12)}</dl>",
    "table of figures": f"{TITLE}<table><tr><th>Day<th>mm{many('<tr><td>Day {n}<td>{n}.5', 40)}</table>",
    "index of links": f"{TITLE}<ul>{many('<li><a href=/c/{n}>Chapter {n}</a></li>', 40)}</ul>",
    "front page": TITLE
    + many(
        "<div class=card><h2><a href=/s/{n}>Storm {n} passes</a></h2><p>It left {n} mm.</p></div>",
        9,
    ),
    "long list": f"{TITLE}<div class=rows>{many('<div class=row>Reading {n}</div>', 2000)}</div>",
    "thread": TITLE
    + posts(
        "<div class=post><div class=author><a href=/u/{name}>{name}</a></div>"
        "<div class=body><p>{text}</p></div></div>"
    ),
    "thread with no names": TITLE
    + posts(
        "<div class=x1q><div class=k9z><a href=/u/{name}>{name}</a></div><div>{text}</div></div>"
    ),
    "comments on a link": f"{TITLE}<div id=comments>"
    + posts("<div class=comment><span class=user>{name}</span><p>{text}</p></div>")
    + "</div>",
    "chat": posts("<article><h5>{name} said:</h5><div>{text}</div></article>"),
    "product": f"{TITLE}<div class=price>£24.99</div>{PARAGRAPHS[0]}<h2>Specifications</h2>"
    "<table class=specs><tr><th>Height<td>30 cm<tr><th>Weight<td>400 g</table>",
    "landing page": f"<div class=hero>{TITLE}<p>Know your rain.</p></div>"
    + many("<section><h2>Benefit {n}</h2><p>It saves you {n} hours.</p></section>", 4),
    "api explorer": TITLE
    + many(
        "<div class=opblock><button aria-expanded=false><span>GET</span> <span>/pets/{n}</span>"
        "<div>Find pet {n}</div></button></div>",
        6,
    ),
    "poem with a refrain": TITLE
    + many("<p>Verse {n} tells of the weather.</p><p>And the rain it raineth every day.</p>", 4),
    "chat with long answers": many(
        "<div class=user-turn><div class=bubble>And step {n}?</div></div>"
        f"<div class=assistant-turn><div class=markdown><h3>Step {{n}}</h3>{OPENING}</div></div>",
        5,
    ),
    "long thread": TITLE
    + many(
        "<div class=comment><a class=user href=/u/{n}>member{n}</a>"
        "<div class=text><p>I measured {n} mm here.</p></div></div>",
        120,
    ),
    "article with a byline": f"<article><header>{TITLE}<p>How far from a fence?</p></header>{OPENING}</article>",
    "recipe": f"{TITLE}{PARAGRAPHS[0]}<div class=cookie-recipe><h2>Cookie dough</h2>"
    "<ul><li>200 g oats<li>100 g butter</ul><ol><li>Rub.<li>Bake.</ol></div>",
    "plans": TITLE
    + many(
        "<div class=plan><h3>Plan {n}</h3><div>£{n}0 a month</div><ul><li>{n} gauges</ul></div>", 3
    ),
    "dashboard": f"{TITLE}<div class=tiles>{many('<div><span>Tube {n}</span><div>{n} mm</div></div>', 4)}</div>"
    "<div class=status>All systems work</div>",
    "shop shelf": TITLE
    + many(
        "<div class=product><a href=/p/{n}><img src=/p{n}.jpg alt=Gauge></a>"
        "<h3><a href=/p/{n}>Gauge {n}</a></h3><span class=price>£{n}.99</span></div>",
        12,
    ),
    "footnotes": f"<article>{TITLE}{OPENING}<p>So it is said.<sup><a href=#fn1 id=r1>1</a></sup></p>"
    "<footer class=footnotes><ol><li id=fn1>Symons, 1860. <a href=#r1>↩</a></ol></footer></article>",
    "one paragraph many times": TITLE + PARAGRAPHS[0] * 50,
    "one box many times": TITLE + f"<div>{OPENING}</div>" * 10,
    "the same text under each heading": TITLE + many(f"<h2>Part {{n}}</h2>{OPENING}", 2),
    "japanese": "<h1>雨量計</h1><p>雨量計は、建物や木から離れた場所に置きます。</p><p>毎朝読みます。</p>",
    "arabic": "<h1>مقياس المطر</h1><p>ضع المقياس في مكان مفتوح بعيدا عن الأشجار.</p><p>اقرأه صباحا.</p>",
    "thai": "<h1>มาตรวัดฝน</h1><p>วางมาตรวัดไว้ในที่โล่งห่างจากต้นไม้และอาคาร</p><p>อ่านค่าทุกเช้า</p>",
    "links amid text": amid_text(f"<ul>{many('<li><a href=/f/{n}.pdf>Sheet {n}</a>', 8)}</ul>"),
    "links after text": f"{TITLE}{OPENING}<h2>See also</h2><ul>{many('<li><a href=/t/{n}>Topic {n}</a>', 4)}</ul>",
    "aside amid text": amid_text("<aside><p>Tenants should ask first.</p></aside>"),
    "vague class": amid_text("<p class=aside>See the <a href=/map>map</a> before you go.</p>"),
    "figure": amid_text(
        "<figure><img src=/g.jpg alt=Gauge><figcaption>On a lawn</figcaption></figure>"
    ),
    "quotation": amid_text(
        "<blockquote><p>Rain is grace.</p><footer>An almanac</footer></blockquote>"
    ),
    "section about cookies": amid_text(
        "<section id=cookies><h2>Cookies</h2><p>See <a href=/jar>the jar</a> for them.</p></section>"
        "<section id=related-work><h2>Related work</h2><p>Symons did it all in 1860, as "
        "<a href=/s>his book</a> shows at length.</p></section>"
    ),
    "questions": amid_text(
        many(
            "<div><button aria-expanded=false>Why {n}?</button><div>Because of {n}.</div></div>", 3
        )
    ),
}


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("kind", CONTENT)
def test_the_content_comes_back_whole_and_alone(kind, site):
    whole = clipdown.convert(document(CONTENT[kind]), "https://club.example/a/page", scope="page")
    main = clipdown.convert(document(site(CONTENT[kind])), "https://club.example/a/page")
    assert not [phrase for phrase in FURNITURE if phrase in main.markdown]
    assert main.markdown == whole.markdown
