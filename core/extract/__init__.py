"""Chooses a page's main content.

survey      the page as arrays: blocks of text (layout), their words (text), boxes' names (names)
model       each block's chance of being content, from features, then context, through a forest
decide      chances to a decision, with furniture removed and the guarantees applied
prune       the decision, applied to the tree; explain says what went
"""

from clipdown.extract.decide import decide
from clipdown.extract.explain import left_out
from clipdown.extract.model import shipped_model
from clipdown.extract.prune import doomed_nodes, prune
from clipdown.extract.survey import survey
from clipdown.models import LeftOut, Metadata
from clipdown.tree import Element


def keep_main(
    body: Element, metadata: Metadata, url: str | None, *, explain: bool = False
) -> tuple[LeftOut, ...]:
    """Remove all but the main content from a prepared body; with `explain`, say what went."""
    page = survey(body, metadata, url)
    if page is None:
        return ()
    chance = shipped_model().chances(page)
    decision = decide(page, chance)
    rows = left_out(page, decision, chance) if explain else ()
    prune(page, decision, doomed_nodes(page, decision))
    return rows
