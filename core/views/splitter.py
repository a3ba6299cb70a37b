"""Cutting Markdown into parts of a given size, between whole blocks wherever they fit."""

from collections.abc import Iterator
from typing import NamedTuple

from clipdown.views.blocks import QUOTE, Line, scan
from clipdown.views.seams import break_within, closing, reopening
from clipdown.views.size import estimate_tokens, fitting_end

# The harm of a cut before a line. Each container around the cut adds NESTED.
BETWEEN_BLOCKS, AFTER_A_HEADING, WITHIN_A_BLOCK, NESTED = range(4)
BEFORE_A_BLANK = 10_000
MIN_TEXT_SHARE = 0.2  # of a part; less room than this beside a repeated header is not worth a part


class Position(NamedTuple):
    offset: int = 0
    context: tuple[int, ...] = ()  # see `blocks.scan`


class Part(NamedTuple):
    text: str
    next: Position | None


class _Cut(NamedTuple):
    offset: int
    harm: int
    line: Line


def split(markdown: str, start: Position, stop: int, max_tokens: int) -> Iterator[str]:
    """The text from `start` to `stop` in parts. They add up to it, but for their seams."""
    position: Position | None = start
    while position:
        text, position = next_part(markdown, position, stop, max_tokens)
        yield text


def next_part(markdown: str, start: Position, stop: int, max_tokens: int | None) -> Part:
    """The longest part from `start`. It is over `max_tokens` only if no valid part is within it."""
    offset = start.offset
    lines = scan(markdown, markdown.rfind("\n", 0, offset) + 1, start.context)
    if (first := next(lines, None)) is None:
        return Part("", None)
    if max_tokens is None:
        return Part(reopening(markdown, first, offset, stop) + markdown[offset:stop], None)
    prefix = reopening(markdown, first, offset, max_tokens)
    room = max_tokens - estimate_tokens(prefix)
    if room < max_tokens * MIN_TEXT_SHARE:
        room, max_tokens = estimate_tokens(prefix), 2 * estimate_tokens(prefix)
    limit = fitting_end(markdown, offset, stop, room)
    if limit == stop:
        rest = prefix + markdown[offset:stop]
        if not prefix or estimate_tokens(rest) <= max_tokens:
            return Part(rest, None)
        limit -= 1

    # One more part's worth of lines tells which of the blocks ahead would fit in a part.
    horizon = fitting_end(markdown, limit, stop, max_tokens)
    cuts, seen = _cuts(first, lines, horizon, stop)
    while True:
        cut = _best_cut(markdown, cuts, seen, offset, limit, stop, max_tokens)
        if cut is None:
            return Part(prefix + markdown[offset:stop], None)
        text = prefix + markdown[offset : cut.offset] + closing(markdown, cut.line, cut.offset)
        excess = estimate_tokens(text) - max_tokens
        room -= excess
        if excess <= 0 or cut.offset > limit or room < max_tokens * MIN_TEXT_SHARE:
            return Part(text, Position(cut.offset, cut.line.context))
        limit = min(cut.offset - 1, fitting_end(markdown, offset, stop, room))


def _cuts(
    first: Line, rest: Iterator[Line], horizon: int, stop: int
) -> tuple[list[_Cut], list[Line]]:
    """The cuts between lines, up to the first one past `horizon`, and the lines before that."""
    cuts: list[_Cut] = []
    seen = [first]
    previous = first  # the last line that is not blank
    for line in rest:
        if line.start >= stop or (cuts and cuts[-1].offset > horizon):
            break
        if (harm := _harm(previous, line)) is not None:
            cuts.append(_Cut(line.start, harm, line))
        seen.append(line)
        if line.leaf or line.inherited < len(line.containers):
            previous = line
    return cuts, seen


def _harm(previous: Line, line: Line) -> int | None:
    """None where a cut would leave a table or a code block with nothing in it."""
    depth = line.inherited
    opens_container = depth < len(line.containers)
    if line.leaf is None and not opens_container:
        return BEFORE_A_BLANK
    if line.leaf and line.leaf.line != line.start:
        is_after_head = line.leaf.line == previous.start and line.leaf.kind in ("fence", "table")
        return None if line.is_fence or is_after_head else depth * NESTED + WITHIN_A_BLOCK
    siblings = previous.containers[depth : depth + 1] + line.containers[depth : depth + 1]
    if len(siblings) == 2 and all(container.marker != QUOTE for container in siblings):
        return depth * NESTED + WITHIN_A_BLOCK
    is_after_heading = previous.leaf and previous.leaf.kind == "heading"
    return depth * NESTED + (AFTER_A_HEADING if is_after_heading else BETWEEN_BLOCKS)


def _best_cut(
    markdown: str,
    cuts: list[_Cut],
    lines: list[Line],
    start: int,
    limit: int,
    stop: int,
    max_tokens: int,
) -> _Cut | None:
    """The least harmful cut up to `limit`; failing any, the first after it."""
    within = [cut for cut in cuts if cut.offset <= limit]
    beyond = cuts[len(within) :]
    last_by_harm = {cut.harm: cut for cut in within}
    best = None
    for harm in sorted(last_by_harm.keys() | {cut.harm for cut in beyond}):
        if (cut := last_by_harm.get(harm)) and (best is None or cut.offset > best.offset):
            best = cut
        if best is None:
            continue
        # What follows is kept whole if it can be. If it cannot, it may as well begin here.
        block_end = next((cut.offset for cut in beyond if cut.harm <= harm), stop)
        is_half_full = best.offset - start >= (limit - start) / 2
        if is_half_full or fitting_end(markdown, best.offset, block_end, max_tokens) == block_end:
            return best
    line = next(line for line in reversed(lines) if line.start <= limit)
    if offset := break_within(markdown, line, start, limit):
        return _Cut(offset, WITHIN_A_BLOCK, line)
    return best or next((cut for cut in beyond), None)
