"""Recognises a bot check, so that it can be refused.

Words mislead: a quarter of ordinary pages mention a captcha somewhere. So the evidence is, in
order: a header that only a challenge has; an element that only a challenge has, on a page with
little else; a stock title or sentence on a page with next to nothing else.
"""

import re
from collections.abc import Mapping
from itertools import islice
from urllib.parse import urlsplit

from lxml import etree

from clipdown.tree import Element

MAX_CHALLENGE_TEXT = 2500  # Anubis explains itself in about 1,200 characters
MAX_CHALLENGE_LINKS = 80  # some sites show theirs between their own menu and footer
MAX_STOCK_TEXT = 700
MAX_STOCK_LINKS = 8

_HEADERS = {
    "cf-mitigated": ("Cloudflare", ("challenge",)),
    "x-amzn-waf-action": ("AWS WAF", ("challenge", "captcha", "block")),
    "x-vercel-mitigated": ("Vercel", ("challenge", "deny")),
}
_IDS = {
    "anubis_challenge": "Anubis",
    "sec-if-cpt-container": "Akamai",
    "sec-cpt-if": "Akamai",
    "px-captcha": "PerimeterX",
    "cf-challenge-running": "Cloudflare",
    "cf-please-wait": "Cloudflare",
    "challenge-error-text": "Cloudflare",
    "ddg-captcha": "DDoS-Guard",
}
_FORM_ACTIONS = {"/errors/validateCaptcha": "Amazon", "__cf_chl_": "Cloudflare"}
_FRAMES = {"captcha-delivery.com": "DataDome", "_Incapsula_Resource": "Imperva"}
_SCRIPT_TEXTS = {"_cf_chl_opt": "Cloudflare", "sucuri_cloudproxy_js": "Sucuri"}
# Protected sites put these on ordinary pages too, so they count only where there is nothing else.
_BARE_SCRIPTS = {
    "captcha-delivery.com": "DataDome",
    "_Incapsula_Resource": "Imperva",
    "gokuProps": "AWS WAF",
    "/.well-known/ddos-guard/js-challenge": "DDoS-Guard",
    "/_fs-ch-": "Fastly",
}
_STOCK_TITLE = re.compile(
    r"(just a moment|one moment,? please|attention required|access denied|security check(point)?"
    r"|vercel security checkpoint|robot check|robot or human|are you (a )?(robot|human)"
    r"|(human|bot|browser) verification|verif(y|ying) (that )?you are (a )?human"
    r"|checking your browser( before accessing \S+)?|pardon our interruption|client challenge"
    r"|making sure you.re not a bot|access to this page has been denied|captcha( required)?"
    r"|ddos-guard|request rejected|you have been blocked|bot check)"
    r"\W*(\| cloudflare)?",
    re.IGNORECASE,
)
_STOCK_SENTENCE = re.compile(
    r"(verify|verifying|confirm|prove) (that )?you( a|.)re (a human|human|not a (ro)?bot)"
    r"|checking (your browser before|if the site connection is secure)"
    r"|enable javascript and cookies to continue|unusual traffic from your computer"
    r"|complete the security check to (access|continue)|incapsula incident id"
    r"|while your request is being verified|press (&|and) hold to confirm",
    re.IGNORECASE,
)
_CHALLENGE_WORDS = re.compile(
    r"reference (#|id)|ray id|support id|captcha|\b(ro)?bots?\b|human|browser|javascript|verif"
    r"|blocked|automat|security|permission to access",
    re.IGNORECASE,
)
_UNSEEN = frozenset({"script", "style", "template", "svg", "head"})
_ALL_IDS = etree.XPath("//@id", smart_strings=False)


def vendor_in_response(url: str | None, headers: Mapping[str, str]) -> str | None:
    """Whose bot check a response is, judged before its body."""
    for name, (vendor, values) in _HEADERS.items():
        if headers.get(name, "").strip().lower() in values:
            return vendor
    if url and "/sorry/" in url:
        parts = urlsplit(url)
        is_google = "google" in (parts.hostname or "").split(".")
        if parts.path.startswith("/sorry/") and (is_google or "continue=" in parts.query):
            return "Google"
    return None


def vendor_in_page(root: Element) -> str | None:
    """Whose bot check a page is; "the site's own" where only its wording tells."""
    links = len(list(islice(root.iter("a"), MAX_CHALLENGE_LINKS + 1)))
    text = _text_if_short(root, MAX_CHALLENGE_TEXT) if links <= MAX_CHALLENGE_LINKS else None
    if text is None:
        is_anubis = any(script.get("id") == "anubis_challenge" for script in root.iter("script"))
        return "Anubis" if is_anubis else None
    scripts = " ".join(f"{script.get('src')} {script.text}" for script in root.iter("script"))
    vendor = (
        next((_IDS[name] for name in _ALL_IDS(root) if name in _IDS), None)
        or _named_in(" ".join(form.get("action", "") for form in root.iter("form")), _FORM_ACTIONS)
        or _named_in(" ".join(frame.get("src", "") for frame in root.iter("iframe")), _FRAMES)
        or _named_in(scripts, _SCRIPT_TEXTS)
    )
    if vendor or len(text) > MAX_STOCK_TEXT or links > MAX_STOCK_LINKS:
        return vendor
    if _is_bare(root) and (vendor := _named_in(scripts, _BARE_SCRIPTS)):
        return vendor
    return "the site's own" if _has_stock_wording(root, text) else None


def _named_in(text: str, signs: Mapping[str, str]) -> str | None:
    return next((vendor for sign, vendor in signs.items() if sign in text), None)


def _is_bare(root: Element) -> bool:
    """Nothing to read, and no application of the site's own that could fill the page."""
    own_scripts = [
        source
        for script in root.iter("script")
        if (source := script.get("src")) and not _named_in(source, _BARE_SCRIPTS)
        if "awswaf.com" not in source
    ]
    return not own_scripts and not root.xpath(
        "//body//*[self::h1 or self::main or self::article][not(ancestor::noscript)]"
    )


def _has_stock_wording(root: Element, text: str) -> bool:
    title = " ".join((root.findtext("head/title") or "").split())
    if _STOCK_TITLE.fullmatch(title):
        rest = _STOCK_TITLE.sub("", text).strip()
        return not rest or bool(_CHALLENGE_WORDS.search(rest))
    # A form that asks for something else, or a note about bot checks, has its own structure.
    is_ordinary = root.xpath(
        "//article | //textarea | //input[@type='email' or @type='password'] | //pre | //q"
    )
    return not is_ordinary and bool(_STOCK_SENTENCE.search(text))


def _text_if_short(root: Element, limit: int) -> str | None:
    """The page's text, or None as soon as it passes `limit`, which ordinary pages soon do."""
    words: list[str] = []
    length = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "start" and element.tag in _UNSEEN:
            walk.skip_subtree()
        elif piece := ((element.text if event == "start" else element.tail) or "").strip():
            words.append(" ".join(piece.split()))
            length += len(words[-1])
            if length > limit:
                return None
    return " ".join(words)
