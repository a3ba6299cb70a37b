"""What authors call their boxes: the words of tags, classes and ids."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Bools, Ints, firsts
from clipdown.extract.hashing import bucket, hash_runs, scramble
from clipdown.extract.layout import TAGS, Boxes
from clipdown.extract.roles import Role, role_of

NAME_BUCKETS = 1 << 17
_LONGEST_NAME = 200  # characters; utility classes run to thousands and say nothing more
_TAG_NAMES = list(TAGS)


@dataclass(frozen=True, slots=True)
class Names:
    """Boxes share few names, so each distinct name is read once."""

    name: Ints  # by box: which distinct name it has
    look: Ints  # by box: a hash of its tag and first class, equal for boxes of one kind
    roles: Ints  # by box: Role bits
    word_hash: Ints  # the words of all the distinct names, and their classes as wholes
    word_name: Ints  # the name that each is from

    def suggest(self, roles: Role) -> Bools:
        return (self.roles & roles.value).astype(bool)


def read_names(boxes: Boxes) -> Names:
    distinct: dict[tuple[object, str, str], int] = {}
    number = distinct.setdefault
    # lxml finds an attribute sooner by a name that it need not encode.
    name = np.array(
        [
            number(
                (
                    _TAG_NAMES[tag] if tag else f"x-{box.tag!s}",
                    box.get(b"class", ""),
                    box.get(b"id") or box.get(b"data-testid", ""),
                ),
                len(distinct),
            )
            for box, tag in zip(boxes.elements, boxes.tag.tolist(), strict=True)
        ]
    )
    # The tag comes first, so every name has a word; the dot stands in for a missing class.
    lines = [
        f"{tag} {classes[:_LONGEST_NAME] or '.'} {identifier[:_LONGEST_NAME]}"
        for tag, classes, identifier in distinct
    ]
    text = " ".join(lines).encode("ascii", "replace")
    line_starts = np.cumsum([0, *map(len, lines[:-1])]) + np.arange(len(lines))
    codes = np.frombuffer(text + b" ", np.uint8)

    starts, stops, hashes = _words(codes)
    word_name = line_starts.searchsorted(starts, "right") - 1
    same = firsts(hashes)
    first = (same == np.arange(len(same))).nonzero()[0]
    lower = text.lower().decode()
    spans = zip(starts[first].tolist(), stops[first].tolist(), strict=True)
    roles = np.zeros(len(same), np.int64)
    roles[first] = [role_of(lower[start:stop]) for start, stop in spans]

    # A class as a whole says more than its words: `entry-content`, `related-content`.
    blank = codes <= ord(" ")
    token_starts = np.append(0, (blank[:-1] & ~blank[1:]).nonzero()[0] + 1)
    word_token = token_starts.searchsorted(starts, "right") - 1
    tokens = np.bincount(word_token, hashes, len(token_starts)).astype(np.int64).astype(np.uint32)
    tag_token = token_starts.searchsorted(line_starts)
    looks = scramble(tokens[tag_token]) + tokens.take(tag_token + 1, mode="clip")
    compound = (np.bincount(word_token) > 1).nonzero()[0]
    return Names(
        name=name,
        look=looks.astype(np.int64)[name],
        roles=np.bitwise_or.reduceat(roles[same], starts.searchsorted(line_starts))[name],
        word_hash=bucket(np.concatenate((hashes, tokens[compound])), NAME_BUCKETS),
        word_name=np.concatenate((word_name, tag_token.searchsorted(compound, "right") - 1)),
    )


def _words(codes: Ints) -> tuple[Ints, Ints, Ints]:
    """The starts, stops and hashes of the runs of letters, with `camelCase` taken apart."""
    folded = codes | 0x20
    is_letter = (folded >= ord("a")) & (folded <= ord("z"))
    is_lower = is_letter & (codes == folded)
    opens = is_letter.copy()
    opens[1:] &= ~is_letter[:-1] | is_lower[:-1] & ~is_lower[1:]
    stops = (is_letter[:-1] & (opens[1:] | ~is_letter[1:])).nonzero()[0] + 1
    starts, hashes = hash_runs(folded.astype(np.uint32), is_letter, opens)
    return starts, stops, hashes
