"""Translates presentation MathML to TeX, for the formulas that do not carry their source."""

import re
import unicodedata

from clipdown.tree import Element, names, text_of

_DEEPEST = 100
_PAIRS = names(
    """±=pm ∓=mp ×=times ÷=div ·=cdot ⋅=cdot ∘=circ ∗=ast ≤=le ≥=ge ≠=ne ≈=approx ≡=equiv ∼=sim
    ≅=cong ∝=propto ≪=ll ≫=gg ∞=infty ∂=partial ∇=nabla ∑=sum ∏=prod ∫=int ∬=iint ∭=iiint ∮=oint
    ∈=in ∉=notin ∋=ni ⊂=subset ⊃=supset ⊆=subseteq ⊇=supseteq ∪=cup ∩=cap ⋃=bigcup ⋂=bigcap
    ∅=emptyset ∖=setminus ∀=forall ∃=exists ¬=neg ∧=wedge ∨=vee ⊕=oplus ⊗=otimes ⊥=perp ⊤=top
    ∥=parallel ∣=mid →=to ←=leftarrow ↔=leftrightarrow ⇒=Rightarrow ⇐=Leftarrow ⇔=Leftrightarrow
    ↦=mapsto ⟶=longrightarrow ⟹=implies ⟺=iff …=ldots ⋯=cdots ⋮=vdots ⋱=ddots ⟨=langle ⟩=rangle
    ⌊=lfloor ⌋=rfloor ⌈=lceil ⌉=rceil ℏ=hbar ℓ=ell ∠=angle †=dagger ϵ=epsilon ε=varepsilon ϕ=phi
    φ=varphi ϑ=vartheta ς=varsigma α=alpha β=beta γ=gamma δ=delta ζ=zeta η=eta θ=theta ι=iota
    κ=kappa λ=lambda μ=mu ν=nu ξ=xi π=pi ρ=rho σ=sigma τ=tau υ=upsilon χ=chi ψ=psi ω=omega Γ=Gamma
    Δ=Delta Θ=Theta Λ=Lambda Ξ=Xi Π=Pi Σ=Sigma Φ=Phi Ψ=Psi Ω=Omega
    \\=backslash ~=sim ≃=simeq"""
)
_SYMBOLS = {
    **{pair[0]: f"\\{pair[2:]} " for pair in _PAIRS},
    **{symbol: f"\\{symbol}" for symbol in "{}%#&$_"},
    **{letter: rf"\mathbb{{{unicodedata.normalize('NFKC', letter)}}}" for letter in "ℂℕℚℝℤ"},
    **dict.fromkeys("\u2061\u2062\u2063\u2064", ""),
    "−": "-",
    "′": "'",
    "″": "''",
    "‖": r"\|",
    "\xa0": r"\ ",
    "°": r"^\circ ",
    "ℎ": "h",
}
_FUNCTIONS = names(
    """sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln exp lim max min sup inf
    det dim gcd arg deg ker"""
)
_ACCENTS = {
    **dict.fromkeys("^ˆ\u0302", "hat"),
    **dict.fromkeys("¯‾―–_\u0304\u0305", "overline"),
    **dict.fromkeys("~˜\u0303", "tilde"),
    **dict.fromkeys("→\u20d7", "vec"),
    "˙": "dot",
    "¨": "ddot",
    "⏞": "overbrace",
}
_UNDER_ACCENTS = {"_": "underline", "¯": "underline", "―": "underline", "⏟": "underbrace"}
_FONTS = {
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
}
_TAKES_LIMITS = re.compile(r"\\(?:sum|prod|i+nt|oint|big\w+|lim|max|min|sup|inf|\w+brace\{.*)\s*")
_SPARE_SPACE = re.compile(r"(?<=[A-Za-z]) (?![A-Za-z0-9])")
_ONE_SYMBOL = re.compile(r"\\[A-Za-z]+ ?(?:\{\w*\})?|\\?.|\d+|.*[)\]|]")
_FENCED_MATRIX = re.compile(
    r"([(\[|]|\\\{)\\begin\{matrix\}((?:(?!\\begin).)*?)\\end\{matrix\}([)\]|]|\\\})?"
)
_MATRICES = {
    ("(", ")"): "pmatrix",
    ("[", "]"): "bmatrix",
    ("|", "|"): "vmatrix",
    (r"\{", r"\}"): "Bmatrix",
    (r"\{", ""): "cases",
}
_SILENT = names("annotation annotation-xml mphantom none mprescripts")


def tex_of(math: Element) -> str:
    tex = _SPARE_SPACE.sub("", _tex(math, 0))
    return _FENCED_MATRIX.sub(_named_matrix, tex).replace("\xa0", " ").strip()


def _named_matrix(match: re.Match[str]) -> str:
    name = _MATRICES.get((match[1], match[3] or ""))
    return rf"\begin{{{name}}}{match[2]}\end{{{name}}}" if name else match[0]


def _tex(element: Element, depth: int) -> str:
    tag = str(element.tag).rpartition(":")[2]
    if tag in _SILENT:
        return ""
    if tag in ("mi", "mn", "mo", "mtext", "ms") or depth > _DEEPEST:
        return _token(tag, element)
    parts = [_tex(child, depth + 1) for child in element]
    if tag.startswith(("msub", "msup", "munder", "mover", "mmulti")):
        return _scripted(tag, element, [*parts, "", "", ""])
    return _layout(tag, element, parts)


def _layout(tag: str, element: Element, parts: list[str]) -> str:
    one, two, *_ = [*parts, "", ""]
    match tag:
        case "mfrac" if element.get("linethickness", "").rstrip("pxtem") == "0":
            return rf"{{{one} \atop {two}}}"
        case "mfrac":
            return rf"\frac{{{one}}}{{{two}}}"
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mroot":
            return rf"\sqrt[{two}]{{{one}}}"
        case "mfenced":
            inside = element.get("separators", ",")[:1].join(parts)
            return _symbols(element.get("open", "(")) + inside + _symbols(element.get("close", ")"))
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr" | "mlabeledtr":
            return "&".join(parts)
        case "menclose" if "box" in element.get("notation", ""):
            return rf"\boxed{{{''.join(parts)}}}"
        case "mspace":
            return r"\,"
        case "semantics" | "maction":
            return one
    return _symbols((element.text or "").strip()) + "".join(parts)


def _scripted(tag: str, element: Element, parts: list[str]) -> str:
    base, one, two = parts[:3]
    mark = text_of(element[1]) if len(element) > 1 else ""
    accents = {"mover": _ACCENTS, "munder": _UNDER_ACCENTS}.get(tag, {})
    if mark in accents:
        return rf"\{accents[mark]}{{{base}}}"
    below, above = ("", one) if tag in ("msup", "mover") else (one, two)
    if tag.startswith(("munder", "mover")) and not _TAKES_LIMITS.fullmatch(base):
        base = rf"\underset{{{below}}}{{{base}}}" if below else base
        return rf"\overset{{{above}}}{{{base}}}" if above else base
    before = ""
    for index, child in enumerate(element):
        if str(child.tag).endswith("mprescripts"):
            before = "{}" + _scripts(*parts[index + 1 : index + 3])
            below, above = (below, above) if index > 1 else ("", "")
    if not _ONE_SYMBOL.fullmatch(base) and not _TAKES_LIMITS.fullmatch(base):
        base = f"{{{base}}}"
    return before + base + _scripts(below, above)


def _scripts(below: str, above: str) -> str:
    if above and not above.strip("'"):
        return above + (below and f"_{{{below}}}")
    return (below and f"_{{{below}}}") + (above and f"^{{{above}}}")


def _token(tag: str, element: Element) -> str:
    text = text_of(element)
    if text in _FUNCTIONS:
        return f"\\{text} "
    if tag in ("mtext", "ms"):
        words = re.sub(r"[{}%#&$_]", r"\\\g<0>", "".join(element.itertext()).replace("\xa0", " "))
        # No-break spaces until the end, so that they are not taken for spare ones.
        return rf"\text{{{words.replace(' ', chr(0xA0))}}}" if text else words and r"\,"
    if font := _FONTS.get(element.get("mathvariant", "")):
        return rf"\{font}{{{_symbols(text)}}}"
    if len(text) > 1 and text.isalpha():
        return rf"\mathrm{{{_symbols(text)}}}"
    return _symbols(text)


def _symbols(text: str) -> str:
    return "".join(_SYMBOLS.get(character) or _letter(character) for character in text)


def _letter(character: str) -> str:
    """Typesetters use the block of styled letters, such as 𝑥 and 𝐯."""
    if character in _SYMBOLS:
        return ""
    name = unicodedata.name(character, "")
    if not name.startswith("MATHEMATICAL"):
        return character
    plain = unicodedata.normalize("NFKC", character)
    font = _FONTS.get(name.split()[1].lower())
    plain = _SYMBOLS.get(plain, plain)
    return rf"\{font}{{{plain}}}" if font else plain
