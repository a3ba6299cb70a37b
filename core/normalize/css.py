"""Reads the little CSS that changes what a page says: inline styles, and small style sheets."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from clipdown.normalize.survey import Survey
from clipdown.tree import HEADING_TAGS, Element, holds, names, short_text

# Larger sheets are a theme's, whose rules depend on states and on sheets that we cannot see.
_LARGEST_SHEET = 20_000
_MOST_RULES = 200
_LONGEST_PASSAGE = 1000
_FAR_OFF_PIXELS = 999
_TINY_PIXELS = 2
_PIXELS_PER = {"em": 16, "rem": 16, "pt": 4 / 3, "%": 10, "vw": 10, "vh": 10, "in": 96, "cm": 38}
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)", re.ASCII)
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
# What a style sheet's rule must say to be worth reading.
_TELLING = re.compile(
    r"display: ?none|hidden|-999|size: ?[01]\b|transparent|clip|pre"
    r"|bold|[67]00|italic|through|super"
)
_SIMPLE_SELECTOR = re.compile(r"(?:div|span|p)?([.#])([\w-]+)")
_MONOSPACE = re.compile(r"mono|courier|consolas|menlo|monaco")
_CLIPPED_AWAY = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)|circle\(0\w*\)")
_SCALED_AWAY = re.compile(r"scale\(0\)|translate[xy]?\(-\d{4,}px")
_WHITE = re.compile(r"white|#fff(?:fff)?|#fefefe|rgb\(255, ?255, ?255\)")
_CLEAR = re.compile(r"transparent|rgba\(.*, ?0\)|#[0-9a-f]{6}00")
_PROPERTIES = names(
    """display visibility opacity overflow position clip clip-path transform text-indent margin-left
    color font font-size font-weight font-style text-decoration text-decoration-line vertical-align
    white-space user-select -webkit-user-select"""
)
_ANIMATED = ("transform", "-webkit-transform", "transition", "animation", "will-change", "filter")


class Look(NamedTuple):
    """What a style attribute does to an element."""

    display: str
    is_hidden: bool  # with all that it holds
    is_folded: bool  # to no height, as closed panels are
    is_faded: bool  # invisible, unless a script fades it in
    is_inkless: bool  # its own text is invisible, but a child's style could undo that
    is_white: bool
    has_background: bool
    is_column: bool
    keeps_newlines: bool
    is_monospace: bool
    is_unselectable: bool
    is_light: bool  # explicitly not bold
    marks: tuple[str, ...]  # the tags that would have the same effect


def look_of(element: Element) -> Look:
    return _look(element.get("style", ""))


def declarations(style: str) -> dict[str, str]:
    pairs = (part.partition(":") for part in _uncommented(style).lower().split(";"))
    return {name.strip(): value.partition("!")[0].strip() for name, _, value in pairs}


def _uncommented(css: str) -> str:
    return _COMMENT.sub("", css) if "/*" in css else css


def pixels(length: str | None) -> float | None:
    match = _LENGTH.fullmatch(length) if length else None
    return float(match[1]) * _PIXELS_PER.get(match[2], 1) if match else None


@lru_cache(maxsize=1024)
def _look(style: str) -> Look:
    rules = declarations(style)
    if style and _PROPERTIES.isdisjoint(rules) and "background" not in style:
        return _look("")
    get = rules.get
    color, background = get("color", ""), get("background-color") or get("background", "")
    font_size = get("font-size") or get("font", "").partition("/")[0]
    is_tiny = _at_most(font_size, 0 if font_size.endswith("%") else _TINY_PIXELS)
    is_white = bool(_WHITE.fullmatch(color))
    blends_in = color == background or (is_white and bool(_WHITE.fullmatch(background)))
    shows_background = any("background" in name for name in rules)
    is_clear = bool(_CLEAR.fullmatch(color)) and not shows_background
    is_animated = any(name in rules for name in _ANIMATED)
    weight = get("font-weight", "")
    marks = {
        "strong": weight in ("bold", "bolder", "600", "700", "800", "900"),
        "em": get("font-style") in ("italic", "oblique"),
        "del": "line-through" in get("text-decoration", "") + get("text-decoration-line", ""),
        "sup": get("vertical-align") == "super",
        "sub": get("vertical-align") == "sub",
    }
    return Look(
        display=get("display", ""),
        is_hidden=_is_hidden(rules, is_animated),
        is_folded=_is_folded(rules),
        is_faded=_at_most(get("opacity"), 0.02) and not is_animated,
        is_inkless=is_tiny or is_clear or (color.startswith(("#", "rgb", "white")) and blends_in),
        is_white=is_white,
        has_background=shows_background and not _WHITE.fullmatch(background),
        is_column=get("flex-direction", "").startswith("column"),
        keeps_newlines=get("white-space", "").startswith(("pre", "break-spaces")),
        is_monospace=bool(_MONOSPACE.search(get("font-family", ""))),
        is_unselectable="none" in (get("user-select"), get("-webkit-user-select")),
        is_light=weight in ("normal", "400"),
        marks=tuple(tag for tag, applies in marks.items() if applies),
    )


def _is_hidden(rules: dict[str, str], is_animated: bool) -> bool:
    get = rules.get
    is_placed = get("position") in ("absolute", "fixed")
    offsets = ("text-indent", "margin-left", *(("left", "top", "right") if is_placed else ()))
    return (
        get("display") == "none"
        or (
            get("visibility") in ("hidden", "collapse") and not is_animated and not _fades_in(rules)
        )
        or any(_at_most(rules[name], -_FAR_OFF_PIXELS) for name in rules.keys() & offsets)
        or bool(_CLIPPED_AWAY.fullmatch(get("clip") or get("clip-path", "")))
        or bool(_SCALED_AWAY.match(get("transform", "")) and "opacity" not in rules)
    )


def _fades_in(rules: dict[str, str]) -> bool:
    return any(name.startswith(("animation-", "-webkit-animation")) for name in rules)


def _is_folded(rules: dict[str, str]) -> bool:
    if rules.get("overflow") not in ("hidden", "clip"):
        return False
    is_flat = any(_at_most(rules.get(name), 1) for name in ("height", "max-height", "width"))
    # No height and some padding is the old way to keep a player's proportions.
    is_padded = any(name.startswith("padding-") for name in rules)
    return is_flat and not is_padded


def _at_most(length: str | None, limit: float) -> bool:
    value = pixels(length)
    return value is not None and value <= limit


def styled_by_sheets(sheets: list[str], survey: Survey) -> Iterator[tuple[Element, str]]:
    """Elements with the declarations of a rule that is the only one to name their class or id.

    Any second mention could be a state or a screen size that undoes the rule.
    """
    rules = (
        (sign, name, style)
        for sheet in sheets
        if len(sheet) <= _LARGEST_SHEET
        for sign, name, style in _simple_rules(sheet)
        if (name.lower() in survey.classes if sign == "." else "hid" in style or "none" in style)
        and _matters(_look(style))
    )
    for sign, name, style in islice(rules, _MOST_RULES):
        if sum(_mentions(sign + name, sheet) for sheet in sheets) == 1:
            found = survey.classed([name.lower()]) if sign == "." else [survey.by_id.get(name)]
            for element in found:
                if element is not None and not _is_section(element):
                    yield element, style


def _mentions(selector: str, sheet: str) -> int:
    count, at = 0, sheet.find(selector)
    while at >= 0 and count < 2:
        following = sheet[at + len(selector) : at + len(selector) + 1]
        count += not (following.isalnum() or following in ("-", "_"))
        at = sheet.find(selector, at + 1)
    return count


def _is_section(element: Element) -> bool:
    """A sheet hides a whole section only until a script shows it."""
    return holds(element, "img", *HEADING_TAGS) or short_text(element, _LONGEST_PASSAGE) is None


def _matters(look: Look) -> bool:
    return look.is_hidden or look.is_inkless or look.keeps_newlines or bool(look.marks)


def _simple_rules(sheet: str) -> Iterator[tuple[str, str, str]]:
    """The top-level rules for one class or one id: `.` or `#`, the name, the declarations."""
    depth = 0
    for rule in _uncommented(sheet).split("}"):
        opened = rule.count("{")
        if depth == 0 and opened == 1 and _TELLING.search(rule):
            selectors, _, style = rule.partition("{")
            for selector in selectors.rpartition(";")[2].split(","):
                if match := _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                    yield match[1], match[2], style
        depth = max(0, depth + opened - 1)
