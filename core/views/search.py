"""The passages that best match a query, under their headings."""

from typing import NamedTuple

from clipdown.errors import EmptyError
from clipdown.views.blocks import lines_after
from clipdown.views.chunks import stretches
from clipdown.views.headings import Heading
from clipdown.views.ranking import Candidate, scores
from clipdown.views.size import estimate_tokens
from clipdown.views.splitter import Position, split

MIN_SHARE_OF_BEST = 0.3  # of the best score; below it a passage shares only common words
GAP = "[…]"


class Passage(NamedTuple):
    number: int  # in the document's order
    heading: Heading | None
    text: str


def best_passages(
    markdown: str, headings: list[Heading], start: Position, stop: int, query: str, size: int
) -> list[Passage]:
    """The passages of about `size` tokens that match, best first."""
    passages: list[Passage] = []
    for heading, first, last in stretches(headings, start, stop):
        if heading:
            below = next((line for line in lines_after(markdown, heading.line) if line.leaf), None)
            first = Position(below.start, below.context) if below else Position(last)
        texts = split(markdown, first, last, size) if first.offset < last else [""]
        for text in texts:
            passages.append(Passage(len(passages), heading, text.strip("\n")))
    totals = scores([_candidate(passage) for passage in passages], query)
    least = max(totals) * MIN_SHARE_OF_BEST
    if not least:
        raise EmptyError(
            f"Nothing in the document matches {query[:80]!r}. Try other words, in the "
            "document's language, or use outline to see its sections."
        )
    matches = (passage for passage in passages if totals[passage.number] >= least)
    return sorted(matches, key=lambda passage: -totals[passage.number])


def _candidate(passage: Passage) -> Candidate:
    *above, own = [step.title for step in passage.heading.path] if passage.heading else [""]
    return Candidate(passage.text, own, "\n".join(above))


def fill(ranked: list[Passage], max_tokens: int) -> tuple[str, int]:
    """As many of the first passages as fit, in the document's order, and how many those are."""
    shown: set[Heading] = set()
    used = count = 0
    for passage in ranked:
        # Counted with a gap, whether or not one will be needed.
        used += estimate_tokens(_write([passage], shown) + f"\n{GAP}\n\n")
        if used > max_tokens:
            break
        count += 1
    if count:
        return _write(sorted(ranked[:count]), set()), count
    # The budget is tight: the headings give way to the passage, outermost first.
    path = ranked[0].heading.path if ranked[0].heading else ()
    texts = [_write(ranked[:1], set(path[:hidden])) for hidden in range(len(path) + 1)]
    return next((text for text in texts if estimate_tokens(text) <= max_tokens), texts[-1]), 1


def _write(passages: list[Passage], shown: set[Heading]) -> str:
    """Adds the headings that it writes to `shown`."""
    blocks = []
    previous = None
    for passage in passages:
        path = passage.heading.path if passage.heading else ()
        new = [heading for heading in path if heading not in shown]
        shown.update(new)
        blocks += [f"{'#' * heading.level} {heading.source}" for heading in new]
        if previous and not new and previous.number + 1 < passage.number:
            blocks.append(GAP)
        blocks.append(passage.text)
        previous = passage
    return "\n\n".join(filter(None, blocks)) + "\n"
