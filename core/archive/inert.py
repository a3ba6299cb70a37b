"""Which markup can run code or make a request, in HTML and SVG alike.

Names are judged without their namespace, so the verdict holds however a parser nests them.
"""

import re

_ACTIVE_ELEMENTS = frozenset(
    "script handler listener base link embed applet param portal fencedframe "  # noqa: SIM905
    "model noembed noframes track bgsound".split()
)
_ANIMATIONS = frozenset(["set", "animate", "animatetransform", "animatemotion", "animatecolor"])
_URL_ATTRIBUTES = frozenset(
    "href src srcset srcdoc imagesrcset lowsrc dynsrc poster background data "  # noqa: SIM905
    "action formaction ping manifest archive code codebase classid attributionsrc "
    "base longdesc profile icon http-equiv".split()
)
_SCRIPT_URL = re.compile(r"(?:java|vb)script:", re.I)
_IGNORED_IN_URLS = re.compile(r"[\x00-\x20]+")
_FOLLOWABLE = re.compile(r"#|(?:https?|mailto|tel|ftp):", re.I)


def local_name(name: str) -> str:
    """`href` for `xlink:href` and for `{namespace}href`."""
    return name.rpartition("}")[2].rpartition(":")[2].lower()


def is_active_element(name: str, animated: str | None) -> bool:
    """`animated` is the element's `attributeName`: an animation can set a link or a handler."""
    if name in _ANIMATIONS:
        return is_active_attribute(animated or "", "")
    return name in _ACTIVE_ELEMENTS


def is_active_attribute(name: str, value: str) -> bool:
    """True for handlers and for anything that names a URL; the caller puts back the safe ones."""
    name = local_name(name.strip())
    return (
        name.startswith("on")
        or name in _URL_ATTRIBUTES
        or (":" in value and bool(_SCRIPT_URL.search(_IGNORED_IN_URLS.sub("", value))))
    )


def is_followable(url: str) -> bool:
    """Whether a link with this absolute URL, or bare fragment, only leads somewhere on a click."""
    return bool(_FOLLOWABLE.match(url))
