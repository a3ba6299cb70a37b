"""Finds a sample's language, in the attributes of the highlighters and in their labels."""

import re
from functools import lru_cache
from itertools import islice

from clipdown.tree import Element, first, names, nearest

# Only these count when a bare class or a toolbar's word is all there is to go by.
_KNOWN = names(
    """abap ada apache applescript asm astro awk bash bat batch c clojure cmake cmd cobol
    coffeescript console cpp crystal csharp css csv cuda dart diff docker dockerfile elixir elm
    erlang fish fortran fsharp gdscript glsl go golang gradle graphql groovy haml handlebars haskell
    hcl html http ini java javascript jinja js json json5 jsonc jsx julia kotlin latex less lisp lua
    makefile markdown matlab md mdx mermaid nginx nim nix objc objectivec ocaml pascal perl php
    powershell prisma prolog properties protobuf ps1 py python r racket rb regex rs rst ruby rust
    sass scala scheme scss sh shell solidity sql svelte swift tcl terraform tex toml ts tsx
    typescript vb vba vbnet verilog vhdl vim vue wasm xml yaml yml zig zsh"""
)
_PLAIN = names("text plain plaintext txt none default nohighlight undefined null auto generic code")
_ALIASES = {
    "c++": "cpp",
    "c#": "csharp",
    "f#": "fsharp",
    "objective-c": "objectivec",
    "python3": "python",
    "ipython": "python",
    "ipython2": "python",
    "ipython3": "python",
    "jscript": "javascript",
    "markup": "html",
}
_ATTRIBUTES = (
    *("data-language", "data-lang", "data-code-language", "data-enlighter-language", "language"),
    *("data-tagsearch-lang", "data-mode-id", "data-syntax", "syntax", "data-canonical-lang"),
)
_NAME = r"([a-z][\w+#.-]{0,30})"
_EXPLICIT = re.compile(
    rf"(?:^|\s)(?:language-|highlight-(?:source|text)-|mw-highlight-lang-|brush: ?){_NAME}"
)
_PREFIXED = re.compile(
    rf"(?:^|\s)(?:lang[-:_]|highlight-|hl-|sp-|gatsby-code-|enlighter-l-|src-|sh_|code-|cm-s-|type-){_NAME}"
)
_SPHINX = re.compile(rf"highlight-{_NAME} notranslate")
_CODE_WRAPPER = re.compile(r"(?i)code|highlight|syntax|source")
_LEVELS = 7


def language_of(sample: Element) -> str | None:
    """The language, "" if the page says that it is plain text, or None if the page is silent."""
    code = sample if sample.tag == "code" else first(sample, "code")
    # GitLab names the language on each line.
    inner = [] if code is None else [code, *(line for line in code[:1] if line.get("lang"))]
    # A sample inside a `pre` may leave its language to the `pre`.
    outer = [] if sample.tag == "pre" else list(islice(sample.iterancestors("pre"), 1))
    for element in (*inner, sample, *outer):
        if (language := _declared(element, is_sample=True)) is not None:
            return language
    for wrapper in nearest(sample, _LEVELS):
        if wrapper.tag == "body" or len(list(islice(wrapper.iter("p", "h1", "h2"), 2))) > 1:
            break
        if (language := _declared(wrapper, is_sample=False)) is not None:
            return language
    return None


def language_named(label: str) -> str | None:
    """The language that a toolbar's word names, "" for plain text, or None for any other word."""
    name = _canonical(label.replace(" ", ""))
    return name if name in _KNOWN or (label and not name) else None


def _declared(element: Element, *, is_sample: bool) -> str | None:
    for attribute in _ATTRIBUTES:
        value = element.get(attribute, "").strip()
        # On a wrapper, two letters may as well be the page's human language.
        if (
            value
            and (len(value) > 2 or is_sample or language_named(value))
            and "-" not in value[:3]
        ):
            return _canonical(value.split()[0])
    if is_sample and (language := language_named(element.get("lang", ""))):
        return language
    parameters = element.get("data-syntaxhighlighter-params", "")
    return _in_classes(f"{element.get('class', '')} {parameters}".lower(), is_sample)


@lru_cache(maxsize=512)
def _in_classes(class_list: str, is_sample: bool) -> str | None:
    if match := _EXPLICIT.search(class_list) or _SPHINX.search(class_list):
        # GitHub's scopes go on, as in `highlight-text-html-basic`.
        name = match[1].partition("-")[0] if "highlight-" in match[0] else match[1]
        if is_sample or len(name) > 2 or name in _KNOWN:
            return _canonical(name)
    candidates = _PREFIXED.findall(class_list)
    if is_sample or _CODE_WRAPPER.search(class_list):
        candidates += class_list.split()
    return next((name for name in map(_canonical, candidates) if name in _KNOWN), None)


def _canonical(name: str) -> str:
    name = name.lower().rstrip(";.")
    return "" if name in _PLAIN else _ALIASES.get(name, name)
