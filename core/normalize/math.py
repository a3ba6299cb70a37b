"""Every kind of formula becomes `<math>` with its TeX as its text, and `display` if set apart."""

import re
from urllib.parse import unquote

from lxml import etree

from clipdown.markdown.characters import clean_text
from clipdown.normalize.drawings import mathml_of_katex, mathml_of_mathjax
from clipdown.normalize.mathml import tex_of
from clipdown.normalize.survey import Survey
from clipdown.tree import (
    Element,
    classes_of,
    drop,
    enclosing,
    first,
    is_blank,
    make,
    names,
    nearest,
    outermost,
    raw_text,
    rewrite,
)

_MATH_TAGS = ("math", "m:math", "mml:math")
# What holds both a formula's source and its drawing.
_WRAPPER_CLASSES = names(
    """katex katex-display mwe-math-element mathjax_display mathjax_chtml mathjax_svg
    mathjax_svg_display mjx-chtml mjxc-display"""
)
_SOURCE_CLASSES = names(
    "math arithmatex math-container math-tex math-inline math-display tex latex katex-eq mathjax"
)
_PICTURE_CLASSES = names("latex tex math ql-img-inline-formula ql-img-displayed-equation")
_DISPLAY = re.compile(r"(?i)display|block")
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
# The bounds keep a text full of openers that never close from taking quadratic time.
_BRACKETED = (
    r"\$\$(?P<dollars>[^$]{1,5000})\$\$|\\\[(?P<brackets>(?:(?!\\\[(?!\d)).){1,5000}?)\\\]"
    r"|\\\((?P<inline>(?:(?!\\\().){1,2000}?)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}"
    r"(?:(?!\\begin\{(?P=name)).){1,5000}?\\end\{(?P=name)\})"
)
_DELIMITED = re.compile(_BRACKETED, re.DOTALL)
_DELIMITED_OR_DOLLARS = re.compile(
    _BRACKETED + r"|(?<![\\\d])\$(?P<dollar>[^\s$](?:[^$]{0,1000}[^\s$\\])?)\$(?!\d)", re.DOTALL
)
_TEXT_WITH_DELIMITERS = etree.XPath("descendant::text()[contains(., '$') or contains(., '\\')]")
_FORMULA_SERVICE = re.compile(r"(?:https?:)?//latex\.codecogs\.com/\w+\.\w+\?(.+)")
_COMMAND = re.compile(
    r"\\(?:frac|sqrt|sum|int|alpha|beta|theta|pi|cdot|times|math\w+|text)(?![a-z])"
)
_TYPESETTER = re.compile(r"(?i)mathjax|auto-render|katex")
_LONGEST_CONFIGURATION = 10_000


def convert_typeset_math(body: Element) -> None:
    """Formulas whose source lies in a script, in MathML or in a drawing. Call before those go."""
    sources = ("script", "mjx-container", "math-renderer", *_MATH_TAGS)
    # MathJax 2's script replaces the MathML before it, and MathML the drawing around it.
    for element in sorted(outermost(body, *sources), key=lambda found: found.tag != "script"):
        if element.tag == "script":
            if (kind := element.get("type", "")).startswith("math/tex"):
                _drop_drawings_before(element)
                _become_formula(element, element.text or "", is_display="display" in kind)
        elif (math := next(element.iter(*_MATH_TAGS), None)) is not None:
            wrapper = _wrapper_of(math) if math is element else element
            is_display = math.get("display") == "block" or _is_display(wrapper)
            tex = wrapper.get("data-latex") or _source_of(math) or tex_of(math)
            _become_formula(wrapper, tex, is_display=is_display)
        else:
            is_github = element.tag == "math-renderer"
            tex = raw_text(element) if is_github else _tex_of_mathjax(element)
            _become_formula(element, tex, is_display=_is_display(element))


def typesetter_delimiters(root: Element) -> re.Pattern[str] | None:
    """What the page's MathJax or KaTeX would typeset in its text, or None if it loads neither."""
    pattern = None
    for script in root.iter("script"):
        if source := script.get("src"):
            if not pattern and _TYPESETTER.search(source):
                pattern = _DELIMITED
        elif len(code := script.text or "") < _LONGEST_CONFIGURATION and (
            "MathJax" in code or "renderMathInElement" in code
        ):
            if "'$'" in code or '"$"' in code:
                return _DELIMITED_OR_DOLLARS
            pattern = _DELIMITED
    return pattern


def convert_source_math(survey: Survey, delimiters: re.Pattern[str] | None) -> None:
    """Formulas whose TeX lies in an attribute or in the text."""
    for attribute in ("data-math", "data-latex", "data-tex"):
        for element in survey.having(attribute):
            tex = element.get(attribute, "")
            if tex.strip() and tex not in ("true", "false", "inline", "display"):
                inner = first(element, "math")
                is_display = _is_display(element) or (inner is not None and _is_display(inner))
                _become_formula(element, tex, is_display=is_display or element.tag == "div")
    for element in survey.classed(_SOURCE_CLASSES | _PICTURE_CLASSES):
        _convert_classed(element)
    for drawing in survey.classed(["katex"]):
        if drawing.tag == "span" and first(drawing, "math") is None and len(drawing):
            is_display = any("katex-display" in classes_of(box) for box in nearest(drawing, 1))
            _become_formula(drawing, tex_of(mathml_of_katex(drawing)), is_display=is_display)
    for image in list(survey.body.iter("img")):
        if match := _FORMULA_SERVICE.match(image.get("src", "")):
            _become_formula(image, clean_text(unquote(match[1])), is_display=False)
    if delimiters:
        _convert_delimited(survey.body, delimiters)


def convert_evident_math(content: Element) -> None:
    """Delimiters around a TeX command are a formula, even where the typesetter is in a bundle."""
    text = raw_text(content)
    if "\\" in text and any(_COMMAND.search(match[0]) for match in _DELIMITED.finditer(text)):
        _convert_delimited(content, _DELIMITED)


def _convert_classed(element: Element) -> None:
    if element.tag == "img":
        if alt := element.get("alt"):
            parent = element.getparent()
            stands_alone = parent is not None and is_blank(parent.text) and is_blank(element.tail)
            _become_formula(element, alt, is_display=stands_alone and alt.startswith("\\["))
    elif element.tag in ("span", "div", "p") and first(element, "math") is None:
        classes = classes_of(element)
        is_marked = "math" in classes and ("inline" in classes or "display" in classes)
        is_bare = "math-inline" in classes or "math-display" in classes or "katex-eq" in classes
        text = raw_text(element).strip()
        if (
            len(element) == 0
            and (is_marked or is_bare)
            and not text.startswith(("\\(", "\\[", "$"))
        ):
            _become_formula(element, text, is_display=_is_display(element))
        else:
            _convert_delimited(element, _DELIMITED_OR_DOLLARS)


def _convert_delimited(root: Element, delimiters: re.Pattern[str]) -> None:
    for text in _TEXT_WITH_DELIMITERS(root):
        owner = text.getparent()
        holder = owner.getparent() if text.is_tail else owner
        literal = ("pre", "code", "kbd", "samp", "tt", "math")
        if holder.tag in literal or enclosing(holder, *literal) is not None:
            continue
        whole = (owner.tail if text.is_tail else owner.text) or ""
        matches = list(delimiters.finditer(whole))
        if not matches:
            continue
        formulas = [make("math") for _ in matches]
        ends = [*(match.start() for match in matches[1:]), len(whole)]
        for formula, match, end in zip(formulas, matches, ends, strict=True):
            _become_formula(formula, match[0], is_display=match.lastgroup == "environment")
            formula.tail = whole[match.end() : end]
        if text.is_tail:
            owner.tail = whole[: matches[0].start()]
            for formula in reversed(formulas):
                owner.addnext(formula)
        else:
            owner.text = whole[: matches[0].start()]
            owner[:0] = formulas


def _become_formula(element: Element, tex: str, *, is_display: bool) -> None:
    tex = tex.strip().removeprefix("% <![CDATA[").removesuffix("%]]>").strip()
    for opener, closer in (("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("$", "$")):
        if tex.startswith(opener) and tex.endswith(closer) and len(tex) > 2 * len(opener):
            tex = tex[len(opener) : -len(closer)].strip()
            is_display |= opener in ("$$", "\\[")
            break
    if match := _STYLE_WRAPPER.fullmatch(tex):
        tex = match[1].strip()
    if not tex:
        drop(element)
        return
    name = element.get("id")
    element.attrib.clear()
    rewrite(element, "math", tex)
    if name:
        element.set("id", name)
    if is_display:
        element.set("display", "block")


def _source_of(math: Element) -> str | None:
    for annotation in math.iter("annotation", "m:annotation", "mml:annotation"):
        if "tex" in annotation.get("encoding", "").lower().replace("text", ""):
            return annotation.text
    alt = math.get("alttext", "")
    # Some publishers put speech there, or a placeholder.
    is_prose = "\\" not in alt and re.search(r"[A-Za-z]{4,} [A-Za-z]{2,}|^[A-Za-z]{4,}$", alt)
    return math.get("data-latex") or (None if is_prose else alt)


def _wrapper_of(math: Element) -> Element:
    wrapper = math
    for box in nearest(math, 5):
        if box.tag in ("span", "div") and not _WRAPPER_CLASSES.isdisjoint(classes_of(box)):
            if len(box) > 3 or not is_blank(box.text) or not is_blank(wrapper.tail):
                break
            wrapper = box
        elif wrapper is not math or box.tag not in ("span", "div"):
            break
    return wrapper


def _is_display(element: Element) -> bool:
    return element.get("display") in ("true", "block") or bool(
        _DISPLAY.search(element.get("class", "")) or element.get("data-math-style") == "display"
    )


def _drop_drawings_before(script: Element) -> None:
    """MathJax 2 puts a preview and the typeset formula before each source."""
    while (drawing := script.getprevious()) is not None and is_blank(drawing.tail):
        if not any(name.startswith(("mathjax", "mjx")) for name in classes_of(drawing)):
            break
        drop(drawing)


def _tex_of_mathjax(container: Element) -> str:
    sources = (element.get("data-latex") for element in container.iter())
    return next(filter(None, sources), None) or tex_of(mathml_of_mathjax(container))
