"""Cutting Markdown into parts of a given size, between whole blocks wherever they fit."""

from collections.abc import Iterator
from typing import NamedTuple

from clipdown.views.blocks import QUOTE, Line, lines_after, scan
from clipdown.views.seams import SHORTEST_REST, Seam, break_within, closing, reopening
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
    seam = _seam_at(markdown, start)
    while seam:
        text, seam = _part(markdown, seam, stop, max_tokens)
        yield text


def next_part(markdown: str, start: Position, stop: int, max_tokens: int | None) -> Part:
    """The longest part from `start`. It is over `max_tokens` only if no valid part is within it."""
    if (seam := _seam_at(markdown, start)) is None:
        return Part("", None)
    if max_tokens is None:
        return Part(reopening(seam, stop) + markdown[seam.offset : stop], None)
    text, end = _part(markdown, seam, stop, max_tokens)
    return Part(text, Position(end.offset, end.line.context) if end else None)


def _seam_at(markdown: str, position: Position) -> Seam | None:
    offset, context = position
    line = next(scan(markdown, markdown.rfind("\n", 0, offset) + 1, context), None)
    return Seam(line, line.start).moved_to(markdown, line, offset) if line else None


def _part(markdown: str, start: Seam, stop: int, max_tokens: int) -> tuple[str, Seam | None]:
    prefix = reopening(start, max_tokens)
    room = max_tokens - estimate_tokens(prefix)
    if room < max_tokens * MIN_TEXT_SHARE:
        room, max_tokens = estimate_tokens(prefix), 2 * estimate_tokens(prefix)
    limit = fitting_end(markdown, start.offset, stop, room)
    if limit == stop:
        rest = prefix + markdown[start.offset : stop]
        if not prefix or estimate_tokens(rest) <= max_tokens:
            return rest, None
        limit -= 1

    cuts, lines = _cuts(markdown, start, limit, stop)
    within = [cut for cut in cuts if cut.offset <= limit]
    gentlest = min(within, key=lambda cut: (cut.harm, -cut.offset), default=None)
    if not (gentlest and _is_half_full(start.offset, gentlest, limit)):
        # One more part's worth of lines tells which of the blocks ahead would fit in a part.
        cuts, lines = _cuts(markdown, start, fitting_end(markdown, limit, stop, max_tokens), stop)
    while cut := _best_cut(markdown, cuts, lines, start.offset, limit, stop, max_tokens):
        end = start.moved_to(markdown, cut.line, cut.offset)
        suffix = closing(end)
        text = prefix + markdown[start.offset : end.offset] + suffix
        excess = estimate_tokens(text) - max_tokens if prefix or suffix else 0
        room -= excess
        if excess <= 0 or end.offset > limit or room <= 0:
            return text, end
        limit = min(end.offset - 1, fitting_end(markdown, start.offset, stop, room))
    return prefix + markdown[start.offset : stop], None


def _cuts(markdown: str, start: Seam, horizon: int, stop: int) -> tuple[list[_Cut], list[Line]]:
    """The cuts between lines, up to the first one past `horizon`, and the lines before that."""
    cuts: list[_Cut] = []
    previous = start.line  # the last line that is not blank
    lines = [previous]
    if previous.text_end - SHORTEST_REST > max(horizon, previous.content) and not previous.is_fence:
        return cuts, lines
    for line in lines_after(markdown, previous):
        if line.start >= stop or (cuts and cuts[-1].offset > horizon):
            break
        if (harm := _harm(previous, line)) is not None:
            cuts.append(_Cut(line.start, harm, line))
        lines.append(line)
        if line.leaf or line.inherited < len(line.containers):
            previous = line
    return cuts, lines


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


def _is_half_full(start: int, cut: _Cut, limit: int) -> bool:
    return 2 * (cut.offset - start) >= limit - start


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
        if _is_half_full(start, best, limit):
            return best
        if fitting_end(markdown, best.offset, block_end, max_tokens) == block_end:
            return best
    # No cut between lines will do, so one is cut: the line at the limit, or the one before it.
    last_lines = [line for line in lines if line.start <= limit][:-3:-1]
    breaks = [
        _Cut(offset, WITHIN_A_BLOCK, line)
        for line in last_lines[: 1 if best else 2]
        if (offset := break_within(markdown, line, start, limit))
    ]
    fitting = (cut for cut in breaks if cut.offset <= limit)
    return next(fitting, best) or next(iter(breaks + beyond), None)
