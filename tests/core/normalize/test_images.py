from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "the largest of a set with commas": (
        '<img src="/s.jpg" srcset="/w_1,h_1/a.jpg 400w,/w_2,h_2/a.jpg 800w, /c.jpg 600w" alt="A">',
        "![A](https://site.example/w_2,h_2/a.jpg)",
    ),
    "densities": (
        '<img srcset="/a.jpg, /b.jpg 2x" alt="A">',
        "![A](https://site.example/b.jpg)",
    ),
    "a lazy set": (
        '<img src="data:," data-srcset="/a.jpg 1x" alt="A">',
        "![A](https://site.example/a.jpg)",
    ),
    "an unknown lazy attribute": (
        '<img src="/img/placeholder.png" data-real="/a.jpg" alt="A">',
        "![A](https://site.example/a.jpg)",
    ),
    "a lazy picture and its twin": (
        '<img data-src="/a.jpg" alt="A"><noscript><img src="/a.jpg" alt="A"></noscript>',
        "![A](https://site.example/a.jpg)",
    ),
    "a tracker for readers without scripts": (
        '<p>A</p><noscript><img src="https://t.example/p?id=1"></noscript>',
        "A",
    ),
    "full width is not a tracker": (
        '<img src="/a.jpg" width="100%" style="height:auto" alt="A">',
        "![A](https://site.example/a.jpg)",
    ),
    "emoji": (
        '<p>A <img class="emoji" src="/e.png" alt="🌧"></p>',
        "A 🌧",
    ),
    "a figure": (
        '<figure><img src="/a (1).jpg" alt="A"><figcaption>B <cite>C</cite></figcaption></figure>',
        "![A](https://site.example/a%20(1).jpg)\n\nB *C*",
    ),
    "youtube": (
        '<iframe src="//www.youtube-nocookie.com/embed/abc?rel=0" title="Rain"></iframe>'
        '<lite-youtube videoid="d"></lite-youtube>',
        "[Rain](https://www.youtube.com/watch?v=abc)\n\n[Video](https://www.youtube.com/watch?v=d)",
    ),
    "a video file": (
        '<video poster="/p.jpg"><source src="/v.mp4">Your browser is too old.</video>',
        "[Video](https://site.example/v.mp4)",
    ),
    "other frames": (
        '<iframe src="https://codepen.io/a/embed/b"></iframe><iframe '
        'src="https://www.googletagmanager.com/ns.html" title="t"></iframe><iframe '
        'src="javascript:video"></iframe>',
        "[Embedded content](https://codepen.io/a/embed/b)",
    ),
}


@examples(EXAMPLES)
def test_pictures_and_players_give_their_real_address(html, markdown):
    assert markdown_of(html) == markdown
