"""Which heading each of a page's own ids leads to, so that a URL's fragment can name a section."""

from itertools import islice

from clipdown.tree import HEADING_TAGS, Element, enclosing, is_blank, text_of
from clipdown.views.slugs import slugs

MAX_NEIGHBOURS = 8  # elements in or before a heading that may carry its id


def heading_ids(body: Element) -> dict[str, Element]:
    """The ids that stand for a heading. Read first: tidying removes permalinks and wrappers."""
    ids: dict[str, Element] = {}
    for heading in body.iter(*HEADING_TAGS):
        own = [_name(element) for element in islice(heading.iter(), MAX_NEIGHBOURS)]
        for name in filter(None, own + _ids_just_before(heading)):
            ids.setdefault(name, heading)  # of two with one id, a browser goes to the first
    return ids


def _name(element: Element) -> str | None:
    return element.get("id") or (element.get("name") if element.tag == "a" else None)


def _ids_just_before(heading: Element) -> list[str]:
    """Of the empty elements before a heading, and the wrappers of its section."""
    names = []
    node = heading
    for _ in range(MAX_NEIGHBOURS):
        previous = node.getprevious()
        if previous is not None:
            if len(previous) or not (is_blank(previous.text) and is_blank(previous.tail)):
                break
            node = previous
        else:
            parent = node.getparent()
            if parent is None or parent.tag == "body" or not is_blank(parent.text):
                break
            node = parent
        if name := _name(node):
            if previous is None and _has_peer(node, heading):
                break
            names.append(name)
    return names


def _has_peer(wrapper: Element, heading: Element) -> bool:
    """Whether a wrapper holds more than the heading's section, as `#content` does."""
    peers = wrapper.iter(*(tag for tag in HEADING_TAGS if tag <= str(heading.tag)))
    return any(peer is not heading for peer in peers)


def anchors_of(body: Element, ids: dict[str, Element]) -> dict[str, str]:
    """For the finished tree: from each id to the slug of the heading that it falls under."""
    titles = {
        heading: title
        for heading in body.iter(*HEADING_TAGS)
        if (title := text_of(heading)) and enclosing(heading, "td", "th") is None
    }
    slug_by_heading = dict(zip(titles, slugs(titles.values()), strict=True))
    anchors: dict[str, str] = {}
    if titles:
        # An element that holds no heading, such as an API's entry, is in the section around it.
        holders = {holder for heading in titles for holder in heading.iterancestors()}
        slug = None
        for element in body.iter():
            slug = slug_by_heading.get(element, slug)
            if slug and (name := element.get("id")) and element not in holders:
                anchors.setdefault(name, slug)
    return anchors | {
        name: slug_by_heading[heading]
        for name, heading in ids.items()
        if heading in slug_by_heading
    }
