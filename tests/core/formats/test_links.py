import pytest

from clipdown.formats.links import rewrite_links


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ('[a](x) ![b](y "t)")', '[a](L/x) ![b](P/y "t)")'),
        ("[![a](x)](y)", "[![a](P/x)](L/y)"),
        ("[a [b] `]`](x_(y))", "[a [b] `]`](L/x_(y))"),
        (
            '<td><a href="x?a&amp;b"><img alt="" src="y">',
            '<td><a href="L/x?a&amp;b"><img alt="" src="P/y">',
        ),
        ("- a\n  ```\n  [b](x)\n  ```\n- [c](x)\n", "- a\n  ```\n  [b](x)\n  ```\n- [c](L/x)\n"),
        ("    a[i](x)\n\n[c](x)\n", "    a[i](x)\n\n[c](L/x)\n"),
        ("> ~~~\n> [b](x)\n> ~~~\n[c](x)\n", "> ~~~\n> [b](x)\n> ~~~\n[c](L/x)\n"),
        ("`[a](x)` ``[`](x)`` ` [b](x)", "`[a](x)` ``[`](x)`` ` [b](L/x)"),
        ("\\[a\\](x) [b\n\nc](x)", "\\[a\\](x) [b\n\nc](x)"),
    ],
)
def test_addresses_change_and_nothing_else(markdown, expected):
    assert (
        rewrite_links(markdown, lambda url, picture: f"{'P' if picture else 'L'}/{url}") == expected
    )


def test_the_function_sees_the_real_address():
    seen = []
    markdown = "[a](<x y>) [b](x\\)y) [c](x?a&amp;b)"
    assert rewrite_links(markdown, lambda url, _: seen.append(url) or url) == markdown
    assert seen == ["x y", "x)y", "x?a&b"]


def test_none_removes():
    assert rewrite_links("[*a* ![b](x)](y).", lambda *_: None) == "*a* ."
