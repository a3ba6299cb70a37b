"""Small pages of every type, set in the kinds of site that wrap them."""

from collections.abc import Callable

SENTENCES = [
    "A rain gauge is only as good as the place where it stands, and most stand too near a fence.",
    "Wind speeds up over roofs and walls, so it carries the small drops straight past the funnel.",
    "Leave a gap of twice the height of the nearest obstacle, and keep the rim of the gauge level.",
    "Read it at the same hour each morning, and write the figure down before you empty the tube.",
    "After a full year you can compare your totals with those of the nearest official station.",
    "Snow has to be melted first, which is best done by adding a measured amount of warm water.",
]
PARAGRAPHS = [f"<p>{sentence}</p>" for sentence in SENTENCES]
# What no site's content says, and each site's furniture does.
FURNITURE = ("Station finder", "Membership", "All rights reserved", "Privacy policy", "Rubric")


def _links(labels: list[str], wrap: str = "{}") -> str:
    return " ".join(wrap.format(f'<a href="/{n}">{label}</a>') for n, label in enumerate(labels))


_MENU = ["Home", "Station finder", "Membership", "Shop", "Contact"]
_LEGAL = f"<p>© Valley Weather Club. All rights reserved.</p>{_links(['Privacy policy', 'Terms'])}"
_RUBRICS = [f"Rubric {n}" for n in range(30)]


def bare(content: str) -> str:
    return content


def with_landmarks(content: str) -> str:
    menu = f"<nav><ul>{_links(_MENU, '<li>{}</li>')}</ul></nav>"
    return f"<header>{menu}</header><main>{content}</main><footer>{_LEGAL}</footer>"


def with_classes(content: str) -> str:
    return (
        f'<div id="top"><div class="menu">{_links(_MENU)}</div></div><div class="wrap">'
        f'<div class="sidebar"><ul>{_links(_RUBRICS, "<li>{}</li>")}</ul></div>'
        f'<div id="content">{content}</div></div><div id="footer">{_LEGAL}</div>'
    )


def with_many_parts(content: str) -> str:
    """As many kinds of box as a real site has, so that the page does not count as plain."""
    kinds = [first + second for first in "abcdefg" for second in "uvwxyz"]
    menu = "".join(
        f'<div class="m{kind}"><a href="/{kind}">Rubric {kind}</a></div>' for kind in kinds
    )
    return (
        f'<header class="site-header"><nav>{_links(_MENU)}</nav>{menu}</header>'
        f'<div class="layout"><main id="main">{content}</main></div>'
        f'<footer class="site-footer">{_LEGAL}</footer>'
    )


SITES: tuple[Callable[[str], str], ...] = (bare, with_landmarks, with_classes, with_many_parts)


def document(body: str, title: str = "Siting a gauge", head: str = "") -> str:
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )
