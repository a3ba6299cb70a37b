"""CSS with its imports folded in and every URL replaced, so that it makes no request."""

import re
from typing import Any, Protocol

import tinycss2
from tinycss2 import ast
from tinycss2.serializer import serialize_string_value

from clipdown.archive.addresses import absolute

MAX_IMPORT_DEPTH = 8
MAX_NESTING = 64  # of brackets; real sheets stay under ten
# No script defines a kept page's custom elements, so the snapshot marks those that were not.
UNDEFINED = "data-clipdown-undefined"

_NOTHING = "data:,"
_TAKES_URL_STRINGS = frozenset(["image-set", "-webkit-image-set", "image"])
_MAY_HOLD_URL = re.compile(r"(?:url|src|image|image-set)\(|@import|\\", re.I)
_TAG_OPENING = re.compile(r"<(?=[A-Za-z/!?])")

Token = Any  # tinycss2 has no types


class Sources(Protocol):
    def sheet(self, url: str) -> str | None:
        """The text of an imported stylesheet."""

    def locate(self, url: str, *, masks: bool) -> str | None:
        """What to write for a picture or a font. Browsers load no mask from a local file."""


class SelfContained:
    """The sources of a file that may use only what it holds itself."""

    def sheet(self, url: str) -> str | None:
        return None

    def locate(self, url: str, *, masks: bool) -> str | None:
        return url if url[:5].lower() == "data:" else None


def may_hold_url(css: str) -> bool:
    return bool(_MAY_HOLD_URL.search(css))


def rewrite_sheet(css: str, base: str, sources: Sources) -> str:
    """The text for a `style` element: it holds nothing that a parser could take for a tag."""
    return _TAG_OPENING.sub(r"\\3c ", _sheet(css, (base,), sources))


def rewrite_declarations(css: str, base: str, sources: Sources) -> str:
    """A `style` attribute, or an SVG attribute such as `fill`."""
    return _serialized(tinycss2.parse_component_value_list(css, True), base, sources)


def _sheet(css: str, chain: tuple[str, ...], sources: Sources) -> str:
    """`chain` has the URLs of the importing sheets, and last this one's."""
    base = chain[-1]
    namespaces, parts = [], []
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "error":
            continue
        keyword = rule.lower_at_keyword if rule.type == "at-rule" else None
        if keyword == "import":
            parts.append(_imported(rule.prelude, chain, sources))
        elif keyword == "namespace":
            namespaces.append(_namespace(rule.prelude))
        elif keyword != "charset":
            start = [ast.AtKeywordToken(0, 0, rule.at_keyword)] if keyword else []
            end = ";" if rule.content is None else f"{{{_serialized(rule.content, base, sources)}}}"
            parts.append(_serialized(start + rule.prelude, base, sources) + end)
    return "\n".join(filter(None, namespaces + parts))


def _namespace(prelude: list[Token]) -> str:
    prefix = "".join(token.serialize() for token in prelude if token.type == "ident")
    name = next(filter(None, map(_url_in, prelude)), "")
    return f'@namespace {prefix} "{serialize_string_value(name)}";'


def _imported(prelude: list[Token], chain: tuple[str, ...], sources: Sources) -> str:
    tokens = [token for token in prelude if token.type != "whitespace"]
    url = absolute(_url_in(tokens[0]) or "", chain[-1]) if tokens else None
    if not url or url in chain or len(chain) > MAX_IMPORT_DEPTH:
        return ""
    css = _sheet(sources.sheet(url) or "", (*chain, url), sources)
    wrappers = []
    conditions = prelude[prelude.index(tokens[0]) + 1 :]
    for token in tokens[1:3]:
        name = getattr(token, "lower_name", None) or getattr(token, "lower_value", None)
        if name in ("layer", "supports"):
            inside = _serialized(getattr(token, "arguments", []), "", SelfContained())
            wrappers.append(f"@layer {inside}" if name == "layer" else f"@supports ({inside})")
            conditions.remove(token)
    if media := _serialized(conditions, "", SelfContained()).strip():
        wrappers.append(f"@media {media}")
    return "".join(f"{wrapper}{{" for wrapper in wrappers) + css + "}" * len(wrappers)


def _url_in(token: Token) -> str | None:
    if token.type in ("url", "string"):
        return str(token.value)
    if token.type == "function" and token.lower_name in ("url", "src"):
        return next((str(part.value) for part in token.arguments if part.type == "string"), "")
    return None


def _serialized(tokens: list[Token], base: str, sources: Sources) -> str:
    return str(tinycss2.serialize(_rewritten(tokens, base, sources)))


def _rewritten(
    tokens: list[Token],
    base: str,
    sources: Sources,
    depth: int = 0,
    within: str = "",
    masks: bool = False,
) -> list[Token]:
    """`within` names the function that the tokens are the arguments of."""
    if depth > MAX_NESTING:
        return []
    kept: list[Token] = []
    name = ""  # the last identifier: before a colon, a property
    for token in tokens:
        after = kept[-1].value if kept and kept[-1].type == "literal" else None
        url = _url_in(token) if token.type != "string" or within in _TAKES_URL_STRINGS else None
        if url is not None:
            token = _replacement(url, base, sources, masks)
        elif token.type == "error" or (
            token.type == "at-keyword" and token.lower_value == "import"
        ):
            continue
        elif token.type == "function":
            if within in _TAKES_URL_STRINGS and token.lower_name in ("var", "env", "attr", "if"):
                continue  # it could stand for a string, which here is a URL
            token.arguments = _rewritten(
                token.arguments, base, sources, depth + 1, token.lower_name, masks
            )
        elif token.type.endswith("block"):
            token.content = _rewritten(token.content, base, sources, depth + 1)
        elif token.type == "ident":
            name = token.lower_value
            if after == ":" and name == "defined":
                token = tinycss2.parse_one_component_value(f"not([{UNDEFINED}])")
        elif token == ":":
            masks = "mask" in name or name.startswith("--")
        if after == "<" and token != "=":
            kept.append(ast.WhitespaceToken(0, 0, " "))  # as in `(40em<width)`
        kept.append(token)
    return kept


def _replacement(url: str, base: str, sources: Sources, masks: bool) -> Token:
    if not url.startswith("#"):
        target = absolute(url, base)
        url = (target and sources.locate(target, masks=masks)) or _NOTHING
    return ast.URLToken(0, 0, url, f'url("{serialize_string_value(url)}")')
