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
from clipdown.extract.layout import TAGS, tag_set
from clipdown.extract.relatives import Relatives
from clipdown.extract.roles import Role
from clipdown.extract.survey import Survey

Columns = dict[str, Any]  # a value for each block, or several rows of such

_PROSE_WORDS = 12  # a block this long is running text even with no full stop
_LONGEST_ADDRESS = 200
_BLOCK_KINDS = np.array(
    [
        tag_set(tags)
        for tags in [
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
        ]
    ]
)
_STRUCTURES = "nav,aside,footer,header,main,article,form,li,table,blockquote,figure,noscript"
_STRUCTURE_BITS = np.bitwise_or.reduce(
    [tag_set(tag) << np.int64(bit) for bit, tag in enumerate(_STRUCTURES.split(","), len(Role))]
)
_PATH_BITS = int(_STRUCTURE_BITS.max()).bit_length()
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
    table = np.concatenate([np.ravel(rows) for rows in columns.values()], dtype=np.float32)
    # Counts run from one to thousands, and it is their order of magnitude that matters.
    size = np.abs(table)
    size += 1
    return np.copysign(np.log(size, out=size), table, out=table).reshape(-1, len(prose)).T


def _own(page: Survey, scores: WordScores) -> Columns:
    text, layout = page.text, page.layout
    words, letters = np.maximum(text.words, 1), text.letters + 1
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
        "copies": np.bincount(text.first_copy)[text.first_copy],
        "repeat": text.first_copy != np.arange(len(layout)),
        "like_title": page.likeness,
        "in_description": text.share_among(page.metadata.description),
        "in_declared": text.share_among(page.declared.body),
        "text_score": scores.text,
        "kind": _BLOCK_KINDS.take(page.tag, axis=1),
    }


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
    totals = page.totals
    words, size = totals.words, totals.blocks
    in_prose, repeats, prices, wording = page.per_box(
        np.array([prose, repeat, text.prices, scores.text])
    )
    outermost = relatives.outermost
    chain_name = np.bincount(outermost, scores.name, len(size))[outermost]
    measures = {
        "blocks": size,
        "words": words / size,
        "share": words / (words[0] + 1),
        "prose": in_prose / (in_prose[0] + 1),
        "linked": totals.linked / (words + 1),
        "repeats": repeats / size,
        "headings": totals.headings / size,
        "prices": prices / size,
        "wording": wording / size,
        "pictures": totals.pictures / size,
        "fields": totals.fields / size,
        "alike": np.bincount(relatives.siblings)[relatives.siblings[outermost]],
        "name": chain_name,
    }
    table = np.array(list(measures.values()), np.float32)
    joint = boxes.depth[relatives.boxes["joint"]]
    return {
        "relatives": table.take(np.array(list(relatives.boxes.values())), axis=1),
        "joint_below": boxes.depth[layout.home] - joint,
        "joint_above": boxes.depth[layout.home[page.title or 0]] - joint,
        "home_name": chain_name[layout.home],
    }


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
        offset + boxes.start[box], offset + boxes.stop[box], _PATH_BITS * size, weight[box]
    )
    weighted = scores.name * weight
    names_for = spread(boxes.start, boxes.stop, size, np.maximum(weighted, 0))
    against = spread(boxes.start, boxes.stop, size, np.minimum(weighted, 0))
    return {"roles": rows, "names_for": names_for, "against": against, "names": names_for + against}


def _whole_page(page: Survey, prose: Floats) -> Columns:
    """Hints at the type of page: comments are content in a thread, cards in a listing."""
    text, address = page.text, (page.url or "")[:_LONGEST_ADDRESS].lower()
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
    facts |= {f"declared_{kind}": kind in page.declared.kinds for kind in KINDS}
    return {"page": np.array(list(facts.values()), np.float32).repeat(len(prose))}
