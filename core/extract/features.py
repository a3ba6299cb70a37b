"""Describes each block to the model. Training and prediction both call this."""

import re
from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import (
    Floats,
    Ints,
    Numbers,
    earliest,
    follow,
    latest,
    nearest,
    running,
    spread,
)
from clipdown.extract.layout import HEADINGS, TAGS, tag_set
from clipdown.extract.names import Role
from clipdown.extract.survey import Survey

Columns = dict[str, Numbers]

_PROSE_WORDS = 12  # a block this long is running text even with no full stop
_FIELDS = tag_set("input select textarea")
_STRUCTURES = {
    "nav": "nav menu",
    "aside": "aside",
    "footer": "footer",
    "header": "header",
    "main": "main",
    "article": "article",
    "form": "form",
    "list": "li",
    "table": "table",
    "quote": "blockquote",
    "figure": "figure",
    "noscript": "noscript",
}
_STRUCTURE_BITS = np.bitwise_or.reduce(
    [tag_set(tags) << np.int64(bit) for bit, tags in enumerate(_STRUCTURES.values(), len(Role))]
)
_PATH_NAMES = [f"role_{role.name}" for role in Role] + [f"in_{name}" for name in _STRUCTURES]
_ADDRESSES = {
    "thread": re.compile(r"forum|thread|topic|discuss|communit|/t/|question|comments|item\?"),
    "shop": re.compile(r"product|/p/|/dp/|/itm/|shop|store"),
    "index": re.compile(r"collection|categor|/c/|/tags?/|search|browse|^\w+://[^/]+/?[\w-]{,9}/?$"),
    "article": re.compile(r"blog|news|article|/20\d\d/|(?:\w+-){5}"),
}


@dataclass(frozen=True, slots=True)
class WordScores:
    """What the words alone say for each block's being content, as log-odds."""

    text: Floats  # by block
    name: Floats  # by box


@dataclass(frozen=True, slots=True)
class Relatives:
    """For each block, the other blocks and the boxes that its fate is likely tied to."""

    boxes: dict[str, Ints]
    template: Ints  # a number shared by the blocks with the same path of tags and classes
    heading: Ints  # the heading that it falls under, or -1


def find_relatives(page: Survey) -> Relatives:
    boxes, home = page.layout.boxes, page.layout.home
    size = boxes.stop - boxes.start
    order = np.arange(len(size))
    # Wrappers around one child are skipped: a step up always takes in more blocks.
    outermost = nearest(boxes.parent, size[boxes.parent] > size)
    up = boxes.parent[outermost]
    first = np.where(size[home] > 1, home, up[home])
    share = page.per_box(page.text.words + 1)
    share /= share[0]
    title = page.title or 0
    holds_title = (boxes.start <= title) & (title < boxes.stop)
    related = {
        "up1": first,
        "up2": up[first],
        "up3": up[up[first]],
        "part": follow(np.where(share[boxes.parent] > 0.15, order, boxes.parent))[home],
        "region": follow(np.where(share[boxes.parent] > 0.5, order, boxes.parent))[home],
        "branch": follow(np.where(holds_title[boxes.parent], order, boxes.parent))[home],
        "joint": nearest(boxes.parent, holds_title)[home],
    }
    path = spread(boxes.start, boxes.stop, len(home), page.names.look)
    template = np.unique(path, return_inverse=True)[1]
    return Relatives(related, template, latest(HEADINGS[page.tag]))


def describe(page: Survey, relatives: Relatives, scores: WordScores) -> Columns:
    """The features of each block that need no opinion about the other blocks."""
    text = page.text
    prose = (text.words - text.linked) * (text.ends_sentence | (text.words >= _PROSE_WORDS))
    own = _own(page, scores)
    return (
        own
        | _neighbours(page, relatives, own)
        | _position(page, prose)
        | _surroundings(page, relatives, scores, prose, own["repeat"])
        | _path(page, scores)
        | _whole_page(page, prose)
    )


def _own(page: Survey, scores: WordScores) -> Columns:
    text, layout = page.text, page.layout
    words, letters = np.maximum(text.words, 1), text.letters + 1
    _, first, same, copies = np.unique(text.fingerprint, True, True, True)
    return {
        "words": text.words,
        "linked": text.linked / words,
        "pieces": np.bincount(layout.piece_block) / words,
        "capitals": text.capitals / letters,
        "digits": text.digits / letters,
        "stops": text.stops,
        "commas": text.commas / words,
        "prices": text.prices,
        "symbols": text.symbols / letters,
        "ending": text.ending,
        "tag": page.tag,
        "depth": layout.boxes.depth[layout.home],
        "copies": copies[same],
        "repeat": first[same] != np.arange(len(layout)),
        "like_title": page.likeness,
        "in_description": text.share_among(page.metadata.description),
        "text_score": scores.text,
    }


def _neighbours(page: Survey, relatives: Relatives, own: Columns) -> Columns:
    place = np.arange(len(page.layout))
    columns = {}
    for name in ("words", "linked", "tag", "text_score"):
        columns[f"before_{name}"] = own[name].take(place - 1, mode="clip")
        columns[f"after_{name}"] = own[name].take(place + 1, mode="clip")
    template, heading = relatives.template, relatives.heading
    members = np.bincount(template)
    words = np.bincount(template, page.text.words) + 1
    return columns | {
        "template_blocks": members[template],
        "template_share": (words / words.sum())[template],
        "template_words": (words / members)[template],
        "template_linked": (np.bincount(template, page.text.linked) / words)[template],
        "template_repeats": (np.bincount(template, own["repeat"]) / members)[template],
        "template_score": (np.bincount(template, own["text_score"]) / members)[template],
        "heading_score": np.where(heading < 0, 0, own["text_score"][heading]),
        "heading_tag": np.where(heading < 0, 0, page.tag[heading]),
        "heading_linked": np.where(heading < 0, 0, own["linked"][heading]),
        "heading_distance": place - heading,
    }


def _position(page: Survey, prose: Floats) -> Columns:
    size = len(page.layout)
    place = np.arange(size)
    title = page.title or 0
    so_far = running(prose)
    is_prose = prose >= _PROSE_WORDS
    near = so_far.take(place + 6, mode="clip") - so_far.take(place - 5, mode="clip")
    return {
        "place": place / size,
        "prose_before": so_far[:-1] / (so_far[-1] + 1),
        "prose_after": (so_far[-1] - so_far[1:]) / (so_far[-1] + 1),
        "prose_near": near,
        "title_distance": place - title,
        "title_prose": so_far[:-1] - so_far[title],
        "since_prose": place - latest(is_prose),
        "until_prose": earliest(is_prose) - place,
    }


def _surroundings(
    page: Survey, relatives: Relatives, scores: WordScores, prose: Floats, repeat: Numbers
) -> Columns:
    """The same few measures of each related box."""
    layout, text = page.layout, page.text
    boxes = layout.boxes
    words, linked, in_prose, repeats, headings, prices, wording = page.per_box(
        np.array(
            [text.words, text.linked, prose, repeat, HEADINGS[page.tag], text.prices, scores.text]
        )
    )
    size = boxes.stop - boxes.start
    _, kind, alike = np.unique(boxes.parent << 32 | page.names.look, False, True, True)
    outermost = nearest(boxes.parent, size[boxes.parent] > size)
    names_above = _down(boxes.parent, scores.name)
    measures = {
        "blocks": size,
        "words": words / size,
        "share": words / (words[0] + 1),
        "prose": in_prose / (in_prose[0] + 1),
        "linked": linked / (words + 1),
        "repeats": repeats / size,
        "headings": headings / size,
        "prices": prices / size,
        "wording": wording / size,
        "pictures": layout.count(layout.tour.tag == TAGS["img"]) / size,
        "fields": layout.count(_FIELDS[layout.tour.tag]) / size,
        "alike": alike[kind][outermost],
        "name": names_above - names_above[boxes.parent[outermost]],
    }
    table = np.array(list(measures.values()), np.float32)
    columns: Columns = {}
    for relation, box in relatives.boxes.items():
        names = [f"{relation}_{name}" for name in measures]
        columns.update(zip(names, table.take(box, axis=1), strict=True))
    joint = relatives.boxes["joint"]
    columns["joint_below"] = boxes.depth[layout.home] - boxes.depth[joint]
    columns["joint_above"] = boxes.depth[layout.home[page.title or 0]] - boxes.depth[joint]
    columns["home_name"] = measures["name"][layout.home]
    return columns


def _down(parent: Ints, values: Floats) -> Floats:
    """Each box's value plus those of all the boxes around it but the root."""
    totals = values.copy()
    totals[0] = 0
    while parent.any():
        totals, parent = totals + totals[parent], parent[parent]
    return totals


def _path(page: Survey, scores: WordScores) -> Columns:
    """What the boxes around each block are called.

    A name counts for less the more of the page its box holds: `has-sidebar` wraps everything.
    """
    boxes, size = page.layout.boxes, len(page.layout)
    words = page.per_box(page.text.words + 1)
    weight = 1.05 - words / words[0]
    bits = page.names.roles | _STRUCTURE_BITS[boxes.tag]
    bits[0] = 0
    named = bits.nonzero()[0]
    flags = np.unpackbits(bits[named].astype("<i8").view(np.uint8), bitorder="little")
    places = flags.view(bool).nonzero()[0]
    box, role = named[places >> 6], places & 63
    offset = role * size
    rows = spread(
        offset + boxes.start[box],
        offset + boxes.stop[box],
        len(_PATH_NAMES) * size,
        np.rint(weight[box] * 100),  # whole numbers, so that what is added is exactly taken away
    )
    columns: Columns = dict(zip(_PATH_NAMES, rows.reshape(-1, size), strict=True))
    weighted = scores.name * weight
    columns["names_for"] = spread(boxes.start, boxes.stop, size, np.maximum(weighted, 0))
    columns["names_against"] = spread(boxes.start, boxes.stop, size, np.minimum(weighted, 0))
    columns["names"] = columns["names_for"] + columns["names_against"]
    return columns


def _whole_page(page: Survey, prose: Floats) -> Columns:
    """Hints at the type of page: comments are content in a thread, cards in a listing."""
    text, address = page.text, (page.url or "").lower()
    words = text.words.sum() + 1
    tags = page.layout.boxes.tag
    facts = {
        "page_prose": prose.sum(),
        "page_prose_share": prose.sum() / words,
        "page_prices": np.count_nonzero(text.prices) / len(prose),
        "page_has_main": TAGS["main"] in tags,
        "page_articles": np.count_nonzero(tags == TAGS["article"]),
        "page_has_title": page.title is not None,
    }
    facts |= {f"url_{name}": bool(shape.search(address)) for name, shape in _ADDRESSES.items()}
    return {name: np.full(len(prose), fact, np.float32) for name, fact in facts.items()}
