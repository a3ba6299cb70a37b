"""Players and embedded documents become links."""

import re

from clipdown.tree import Element, first, make, rewrite

EMBED_TAGS = ("iframe", "video", "audio", "embed", "object", "lite-youtube", "lite-vimeo")
_PLAYERS = (
    (
        re.compile(r"youtube(?:-nocookie)?\.com/(?:embed|v)/(?!videoseries)([\w-]+)"),
        "https://www.youtube.com/watch?v={}",
    ),
    (re.compile(r"player\.vimeo\.com/video/(\d+)(?!\d|.*\bh=)"), "https://vimeo.com/{}"),
    (re.compile(r"dailymotion\.com/embed/video/(\w+)"), "https://www.dailymotion.com/video/{}"),
    (re.compile(r"loom\.com/embed/(\w+)"), "https://www.loom.com/share/{}"),
)
_VIDEO_HOST = re.compile(r"youtu|vimeo|wistia|twitch|bilibili|brightcove|vidyard|video|player")
_CONTENT_HOST = re.compile(
    r"codepen|codesandbox|jsfiddle|stackblitz|spotify|soundcloud|podcast|slideshare|speakerdeck"
    r"|docs\.google|google\.\w+/maps|datawrapper|flourish|figma|observablehq|embed|\.pdf\b"
)
_NOT_CONTENT = re.compile(
    r"(?i)googletagmanager|doubleclick|googlesyndication|recaptcha|adservice|amazon-adsystem"
    r"|/plugins/(?:like|share)|advert|\bads?\b"
)


def link_embeds(content: Element) -> None:
    for element in list(content.iter(*EMBED_TAGS)):
        source, kind = _source_of(element)
        title = element.get("title") or element.get("aria-label") or element.get("playlabel") or ""
        if not source or not (kind or title) or _NOT_CONTENT.search(f"{source} {title}"):
            if element.tag != "object":  # whose fallback is what a reader gets
                rewrite(element, "span")
            continue
        for player, watch_page in _PLAYERS:
            if match := player.search(source):
                source = watch_page.format(match[1])
        link = make("a", title.strip() or kind)
        link.set("href", source)
        rewrite(element, "div")
        element.append(link)


def _source_of(element: Element) -> tuple[str, str]:
    """The address, and a word for what is there if that is known."""
    if name := element.get("videoid"):
        site = "vimeo.com/" if element.tag == "lite-vimeo" else "www.youtube.com/watch?v="
        return f"https://{site}{name}", "Video"
    holders = [element] if (inner := first(element, "source")) is None else [element, inner]
    attributes = ("data-src", "data-lazy-src", "src", "data")
    source = next((value for e in holders for name in attributes if (value := e.get(name))), "")
    if source.startswith(("about:", "blob:", "data:", "javascript:")) or element.get("width") in (
        "0",
        "1",
    ):
        return "", ""
    if element.tag in ("video", "audio"):
        return source, str(element.tag).title()
    if _VIDEO_HOST.search(source.partition("?")[0]):
        return source, "Video"
    return source, "Embedded content" if _CONTENT_HOST.search(source) else ""
