"""Describes each block to the model. Training and prediction both call this."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from clipdown.extract.arrays import (
    Floats,
    Numbers,
    earliest,
    latest,
    running,
    spread,
)
from clipdown.extract.declared import KINDS
from clipdown.extract.layout import HEADINGS, TAGS, tag_set
from clipdown.extract.names import Role
from clipdown.extract.relatives import Relatives
from clipdown.extract.survey import Survey

Columns = dict[str, Any]  # a value for each block, or one for all

_PROSE_WORDS = 12  # a block this long is running text even with no full stop
_FIELDS = tag_set("input select textarea")
_BLOCK_KINDS = (
    "p",
    "h1",
    "h2",
    "h3",
    "h4 h5 h6",
    "li",
    "dt dd",
    "td th",
    "pre",
    "figcaption",
    "button",
)
_BLOCK_KIND_TABLE = np.array([tag_set(tags) for tags in _BLOCK_KINDS])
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


def describe(page: Survey, relatives: Relatives, scores: WordScores) -> Floats:
    """A row of features for each block."""
    text = page.text
    prose = (text.words - text.linked) * (text.ends_sentence | (text.words >= _PROSE_WORDS))
    own = _own(page, scores)
    columns = (
        own
        | _neighbours(page, relatives, own)
        | _position(page, prose)
        | _surroundings(page, relatives, scores, prose, own["repeat"])
        | _path(page, scores)
        | _whole_page(page, prose)
    )
    table = np.empty((len(columns), len(prose)), np.float32)
    for place, column in enumerate(columns.values()):
        table[place] = column
    # Counts run from one to thousands, and it is their order of magnitude that matters.
    size = np.abs(table)
    size += 1
    return np.copysign(np.log(size, out=size), table, out=table).T.copy()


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
        "sentence": text.ends_sentence,
        "links": text.links,
        "lead_in": text.ends_in_colon,
        "jumps": text.jumps / words,
        "leaves_site": text.outward / words,
        "depth": layout.boxes.depth[layout.home],
        "copies": copies[same],
        "repeat": first[same] != np.arange(len(layout)),
        "like_title": page.likeness,
        "in_description": text.share_among(page.metadata.description),
        "in_declared": text.share_among(page.declared.body),
        "text_score": scores.text,
    } | dict(zip(_BLOCK_KINDS, _BLOCK_KIND_TABLE.take(page.tag, axis=1), strict=True))


def _neighbours(page: Survey, relatives: Relatives, own: Columns) -> Columns:
    place = np.arange(len(page.layout))
    template, heading = relatives.template, relatives.heading
    members = np.bincount(template)
    words = np.bincount(template, page.text.words) + 1
    return {
        "template_blocks": members[template],
        "template_share": (words / words.sum())[template],
        "template_words": (words / members)[template],
        "template_linked": (np.bincount(template, page.text.linked) / words)[template],
        "template_repeats": (np.bincount(template, own["repeat"]) / members)[template],
        "template_score": (np.bincount(template, own["text_score"]) / members)[template],
        "heading_score": np.where(heading < 0, 0, own["text_score"][heading]),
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
    outermost = relatives.outermost
    chain_name = np.bincount(outermost, scores.name, len(size))[outermost]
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
        "alike": relatives.alike[outermost],
        "name": chain_name,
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


def name_weights(page: Survey) -> Floats:
    """A name counts for less the more of the page its box holds: `has-sidebar` wraps everything."""
    return 1.05 - page.share


def _path(page: Survey, scores: WordScores) -> Columns:
    """What the boxes around each block are called."""
    boxes, size = page.layout.boxes, len(page.layout)
    weight = name_weights(page)
    bits = page.names.roles | _STRUCTURE_BITS[boxes.tag]
    bits[0] = 0
    named = bits.nonzero()[0]
    flags = np.unpackbits(bits[named].astype("<i8").view(np.uint8), bitorder="little")
    places = flags.view(bool).nonzero()[0]
    box, role = named[places >> 6], places & 63
    offset = role * size
    rows = spread(
        offset + boxes.start[box], offset + boxes.stop[box], len(_PATH_NAMES) * size, weight[box]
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
    return facts | {f"declared_{kind}": kind in page.declared.kinds for kind in KINDS}
