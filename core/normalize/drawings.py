"""Rebuilds MathML from a formula's drawing, for the pages that keep no source beside it."""

import re

from lxml import etree

from clipdown.normalize.css import declarations, pixels
from clipdown.tree import Element, classes_of, make, names, raw_text

_TOKENS = ("mi", "mn", "mo", "mtext")
_GLYPH = re.compile(r"(?:mjx-c)?([0-9A-F]{2,5})\b")
_STACKS = names("msupsub mfrac op-limits accent sqrt overline mtable")
_VARIANTS = {"mathbb": "double-struck", "mathbf": "bold", "mathcal": "script"}
_DEEPEST = 100


def mathml_of_mathjax(container: Element) -> Element:
    """MathJax 3 draws with an element for each MathML node, in SVG and in HTML alike."""
    math = make("math")
    rebuilt = {container: math}
    for element in container.iterdescendants():
        parent = rebuilt[next(element.iterancestors())]
        name = element.get("data-mml-node") or str(element.tag).removeprefix("mjx-")
        is_node = name.lower() == "texatom" or (name.startswith("m") and name != "mark")
        is_artefact = name == "munder" and parent.tag == "munderover" and _is_boxed(element)
        rebuilt[element] = parent
        if is_node and name.isascii() and name.isalpha() and not is_artefact:
            rebuilt[element] = etree.SubElement(parent, name)
        glyph = element.get("class", "") if name == "c" else element.get("data-c", "")
        if name.startswith("stretchy"):
            glyph = element.get("class", "")
        if (code := _GLYPH.match(glyph)) and parent.tag in _TOKENS:
            character = chr(int(code[1], 16))
            parent.text = (parent.text or "") + (character if character.isprintable() else " ")
    for element in list(math.iter("msubsup", "munderover", "mover", "mroot", "msqrt")):
        _restore_order(element, is_svg=container.get("jax") == "SVG")
    return math


def _is_boxed(element: Element) -> bool:
    return next(element.iterancestors()).tag == "mjx-box"


def _restore_order(element: Element, *, is_svg: bool) -> None:
    """What is drawn higher or further left may come first, and a root's sign is a child."""
    parts = [part for part in element if part.text != "√"]
    if element.tag == "msubsup":
        parts[1:] = reversed(parts[1:])
    elif not is_svg and element.tag != "msqrt":
        parts = [*parts[1:], *parts[:1]]
    element[:] = parts


def mathml_of_katex(drawing: Element, depth: int = 0) -> Element:
    """KaTeX stacks scripts, fractions and limits in a `vlist`, from the bottom up."""
    classes = [name.removeprefix("katex-") for name in classes_of(drawing)]
    kind = next((name for name in classes if name in _STACKS), "")
    if len(drawing) == 0 or depth > _DEEPEST:
        is_words = "text" in classes_of(next(drawing.iterancestors(), drawing))
        token = make("mtext" if is_words else "mi", raw_text(drawing).replace("\u200b", ""))
        token.set("mathvariant", next((_VARIANTS[c] for c in classes if c in _VARIANTS), ""))
        return token
    if kind == "sqrt":  # a root's index is stacked before the radicand
        stacks = [stack for part in drawing if (stack := _stack_in(part)) is not None]
        parts = [mathml_of_katex(level, depth + 1) for stack in stacks[::-1] for level in stack[:1]]
        return make("mroot" if len(parts) > 1 else "msqrt", children=parts)
    if kind and (stack := _stack_in(drawing)) is not None and kind != "mtable":
        return _stacked(kind, [mathml_of_katex(level, depth + 1) for level in stack], stack)
    if kind == "mtable":
        stacks = [stack for column in drawing if (stack := _stack_in(column)) is not None]
        rows = zip(*([mathml_of_katex(c, depth + 1) for c in s] for s in stacks), strict=False)
        return make("mtable", children=[make("mtr", children=row) for row in rows])
    row = make("mrow", drawing.text)
    for child in drawing:
        part = mathml_of_katex(child, depth + 1)
        if "msupsub" in classes_of(child):
            part.insert(0, make("mrow", row.text, list(row)))
            row.text = None
        row.append(part)
    return row


def _stack_in(drawing: Element) -> Element | None:
    return next((part for part in drawing.iter() if part.get("class") == "vlist"), None)


def _stacked(kind: str, levels: list[Element], stack: Element) -> Element:
    if kind == "mfrac":
        return make("mfrac", children=[*levels[-1:], *levels[:-1][:1]])
    if kind in ("accent", "overline"):
        mark = raw_text(stack[-1]).strip() if len(stack) else ""
        mark = "¯" if kind == "overline" else mark or "→"
        return make("mover", children=[*levels[:1], make("mo", mark)])
    is_first_below = len(stack) > 0 and _is_below_baseline(stack[0])
    if kind == "op-limits" and is_first_below:
        levels[:2] = reversed(levels[:2])
    return make("msubsup" if is_first_below else "msup", children=levels)


def _is_below_baseline(level: Element) -> bool:
    """A level is shifted up by its strut's height when it sits on the baseline."""
    top = pixels(declarations(level.get("style", "")).get("top")) or 0
    strut = next((pixels(declarations(s.get("style", "")).get("height")) for s in level), 0) or 0
    return -top < strut
