"""Whether a static page lacks its content, so that a browser has to run its scripts.

Being short is no reason: the evidence is a place that is waiting to be filled, and a script
that could fill it. The more the page already says, the stronger that evidence has to be.
"""

import re
from dataclasses import dataclass
from enum import IntEnum

from lxml import etree

from clipdown.models import Document
from clipdown.parse import LONGEST_SCRIPT
from clipdown.tree import Element, text_of


class Vacancy(IntEnum):
    """How plainly a page is waiting for content. The value is the most prose it may then have."""

    NONE = 0
    BOX = 200  # an empty named box, an undefined component, a script that writes or redirects
    SIGN = 500  # "Loading", a skeleton, a template's braces, a plea to enable JavaScript
    MAIN = 1500  # the main area itself, or an application's mount point, is empty


@dataclass(frozen=True, slots=True)
class ScriptHints:
    can_change: bool = False  # it has scripts of its own, or frames
    vacancy: Vacancy = Vacancy.NONE
    prose: int = 0  # characters outside menus, links and waiting signs, up to Vacancy.MAIN


LISTING_WORDS = 400
MAX_SIGN_LENGTH = 60
MIN_PROSE = 12  # less than this says nothing, whatever else the page has

_NOT_PROSE = frozenset({"script", "style", "svg", "select", "button", "dialog", "a"})
_MENUS = frozenset({"nav", "header", "footer", "aside"})
_BOXES = frozenset({"div", "section", "article", "main", "ul", "ol", "table", "tbody", "p", "pre"})
_MEDIA = ("img", "video", "iframe", "input", "textarea", "canvas", "object", "embed")
_MENU_NAME = re.compile(
    r"(?:^|\s)(?:(?:site|page|global|main)[-_])?"
    r"(?:footer|header|nav|navbar|navigation|menu|sidebar|banner|contentinfo|cookie\S*)(?:\s|$)",
    re.IGNORECASE,
)
_MOUNT_ID = re.compile(
    r"_*(?:root|app|application|next|nuxt|gatsby|svelte|mount|main|content|swagger-ui|redoc"
    r"|(?:react|vue|q|ember|main|page|app|redoc)[-_]?(?:root|app|content|container|outlet))",
    re.IGNORECASE,
)
_MOUNT_TAG = re.compile(r"redoc|rapi-doc|elements-api|router-(?:view|outlet)|app-\w+|[\w-]+-app")
_NOT_CONTENT_ID = re.compile(
    r"\bads?\b|gpt|modal|portal|toast|overlay|fb-root|captcha|consent|cookie|top|year|map",
    re.IGNORECASE,
)
_LOADING_NAME = re.compile(r"spinner|skeleton|shimmer|(?<![a-z])load(?:er|ing)|animate-pulse", re.I)
_WAITING_TEXT = re.compile(
    r"\W*(?:loading|please wait|one moment|fetching|redirecting|initiali[sz]ing|wird geladen|lädt"
    r"|laden|chargement|cargando|carregando|caricamento|загрузка|加载中|正在加载|読み込み中|로딩)"
    r"(?:\W*|.*(?:\.\.\.|…)\W*|(?: \w+){1,2}\W*|\W+please wait\W*)|\w+ing\b.{0,30}(?:\.\.\.|…)",
    re.IGNORECASE,
)
_PLEA = re.compile(
    r"(?:enable|turn on|activate|requires?|needs?|without) javascript"
    r"|javascript (?:is |must be |to be )?(?:required|disabled|enabled|aktivieren)",
    re.IGNORECASE,
)
_BRACES = re.compile(r"\{\{\s*[\w.$]+[^{}]*\}\}")
_ANALYTICS = re.compile(
    r"analytics|googletagmanager|gtag|adsbygoogle|plausible|matomo|piwik|hotjar|fbevents|umami"
    r"|cloudflareinsights|goatcounter",
    re.IGNORECASE,
)
_WRITES = re.compile(
    r"document\.write|\.innerHTML\s*\+?=|insertAdjacent|attachShadow|replaceChildren"
    r"|\.append(?:Child)?\(|location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)\("
)
_JAVASCRIPT = re.compile(r"|module|.*(?:script|babel|jsx).*", re.IGNORECASE)
_PLAYER = re.compile(r"youtube|vimeo|/embed|player|maps|googletagmanager|captcha", re.IGNORECASE)


def script_hints(root: Element) -> ScriptHints:
    """Read the tree as it was served. An ordinary page is left after its first paragraphs."""
    prose, vacancy = _survey(root.find("body"))
    if prose >= Vacancy.MAIN:
        return ScriptHints(root.find(".//script") is not None, Vacancy.NONE, prose)
    scripts = [script for script in root.iter("script") if _is_own_code(script)]
    if not scripts:
        vacancy = Vacancy.NONE
    elif any(_PLEA.search(text_of(plea)) for plea in root.iter("noscript")) and vacancy:
        vacancy = max(vacancy, Vacancy.SIGN)
    has_frame = any(map(_may_hold_content, root.iter("iframe", "frame")))
    if has_frame or any(map(_may_write, scripts)):
        vacancy = max(vacancy, Vacancy.BOX)
    return ScriptHints(bool(scripts) or has_frame, vacancy, prose)


def needs_browser(hints: ScriptHints, document: Document | None) -> bool:
    """`document` is what the static page gave, or None if it came out empty."""
    if not hints.can_change:
        return False
    if document is None:
        return True
    # A listing's text is in its links. But around an empty main area, any text is furniture.
    is_only_a_sign = hints.vacancy == Vacancy.SIGN and hints.prose < Vacancy.BOX
    is_hollow = hints.vacancy == Vacancy.MAIN or is_only_a_sign
    if not is_hollow and document.word_count >= LISTING_WORDS:
        return False
    return hints.prose < max(hints.vacancy, MIN_PROSE)


def _survey(body: Element | None) -> tuple[int, Vacancy]:
    """How much prose lies outside the menus, and the plainest vacancy among it."""
    prose, vacancy = 0, Vacancy.NONE
    if body is None:
        return prose, vacancy
    walk = etree.iterwalk(body, events=("start", "end"))
    for event, element in walk:
        if event == "start" and element is not body and _is_beside_content(element):
            walk.skip_subtree()
            continue
        if event == "start":
            vacancy = max(vacancy, _vacancy_of(element))
        text = " ".join(((element.text if event == "start" else element.tail) or "").split())
        if _is_waiting_sign(text) or (_BRACES.search(text) and element.tag not in ("code", "pre")):
            vacancy = max(vacancy, Vacancy.SIGN)
        elif event == "end" or element.tag != "h1":  # a shell may well know its title
            prose += len(text)
        if prose >= Vacancy.MAIN:
            break
    return prose, vacancy


def _is_beside_content(element: Element) -> bool:
    tag = element.tag
    if tag == "template":
        return element.get("shadowrootmode") is None
    if tag == "noscript":  # forums keep the whole thread there
        return len(text_of(element)) < Vacancy.SIGN
    if tag in _NOT_PROSE:
        return True
    is_menu = tag in _MENUS or (tag == "div" and _MENU_NAME.search(_names(element)) is not None)
    return is_menu and next(element.iter("main", "article"), None) is None


def _vacancy_of(element: Element) -> Vacancy:
    tag, name = str(element.tag), element.get("id", "")
    is_main = tag == "main" or element.get("role") == "main"
    if is_main or _MOUNT_ID.fullmatch(name) or _MOUNT_TAG.fullmatch(tag):
        if _is_blank(element):
            return Vacancy.MAIN
    elif tag not in _BOXES and "-" not in tag:
        return Vacancy.NONE
    is_sign = element.get("aria-busy") == "true" or _LOADING_NAME.search(_names(element))
    if is_sign and _is_blank(element):
        return Vacancy.SIGN
    is_named = name or "-" in tag or tag in ("article", "tbody")
    is_bare = len(element) == 0 and not (element.text or "").strip()
    is_box = is_bare and is_named and not _NOT_CONTENT_ID.search(_names(element))
    return Vacancy.BOX if is_box else Vacancy.NONE


def _is_blank(element: Element) -> bool:
    """Whether it shows nothing but, perhaps, a waiting sign."""
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, part in walk:
        if event == "start" and part.tag in ("script", "style", "svg", "noscript"):
            walk.skip_subtree()
            continue
        text = (part.text if event == "start" else None if part is element else part.tail) or ""
        if text.strip() and not _is_waiting_sign(" ".join(text.split())):
            return False
        if part.tag in _MEDIA and not _LOADING_NAME.search(f"{part.attrib}"):
            return False
    return True


def _is_waiting_sign(text: str) -> bool:
    if len(text) <= MAX_SIGN_LENGTH and _WAITING_TEXT.fullmatch(text):
        return True
    return len(text) <= 3 * MAX_SIGN_LENGTH and _PLEA.search(text) is not None


def _is_own_code(script: Element) -> bool:
    if not _JAVASCRIPT.fullmatch(script.get("type", "").strip()):
        return False
    code = script.get("src") or script.text or ""
    is_snippet = len(code) < Vacancy.MAIN and _ANALYTICS.search(code)
    return bool(code.strip()) and not (is_snippet and "getElementById" not in code)


def _may_write(script: Element) -> bool:
    code = script.text or ""
    return len(code) >= LONGEST_SCRIPT or _WRITES.search(code) is not None  # a long one is cut


def _may_hold_content(frame: Element) -> bool:
    source = frame.get("src", "")
    is_unseen = frame.get("hidden") is not None or frame.get("width") in ("0", "1")
    return bool(source or frame.get("srcdoc")) and not is_unseen and not _PLAYER.search(source)


def _names(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')} {element.get('role', '')}"
