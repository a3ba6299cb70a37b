"""Chooses a page's main content.

survey      the page as arrays: blocks of text (layout), their words (text), boxes' names (names)
model       each block's chance of being content: its features and relatives, through a network
decision    chances to a decision: less furniture and copies, plus the guarantees
prune       the decision, applied to the tree; explain says what went
"""

from clipdown.extract.decision import decide
from clipdown.extract.explain import left_out
from clipdown.extract.model import shipped_model
from clipdown.extract.prune import doomed_nodes, prune_tree
from clipdown.extract.relatives import find_relatives
from clipdown.extract.survey import survey_page
from clipdown.models import LeftOut, Metadata
from clipdown.tree import Element


def keep_main(
    body: Element, metadata: Metadata, url: str | None, *, explain: bool = False
) -> tuple[LeftOut, ...]:
    """Remove all but the main content from a prepared body; with `explain`, say what went."""
    page = survey_page(body, metadata, url)
    if page is None:
        return ()
    relatives = find_relatives(page)
    chance = shipped_model().chances(page, relatives)
    decision = decide(page, relatives, chance)
    rows = left_out(page, decision, chance) if explain else ()
    prune_tree(page, decision, doomed_nodes(page, decision))
    return rows
