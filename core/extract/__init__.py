"""Chooses a page's main content.

menus       large menus, cut short before the page is normalised
survey      the page as arrays: blocks of text (layout), their words (text), boxes' names (names)
model       each block's chance of being content: its features and relatives, through a network
decision    chances to a decision: less furniture and copies, plus the guarantees
prune       the decision, applied to the tree; explain says what went
recover     what an empty shell declares in JSON-LD
"""

from clipdown.extract.decision import decide
from clipdown.extract.declared import read_declared
from clipdown.extract.explain import left_out
from clipdown.extract.menus import thin_menus
from clipdown.extract.model import shipped_model
from clipdown.extract.prune import prune_tree
from clipdown.extract.recover import recover_declared
from clipdown.extract.relatives import find_relatives
from clipdown.extract.survey import survey_page
from clipdown.models import LeftOut, Metadata
from clipdown.tree import Element

__all__ = ["keep_main", "thin_menus"]


def keep_main(
    body: Element, metadata: Metadata, url: str | None, *, explain: bool = False
) -> tuple[LeftOut, ...]:
    """Remove all but the main content from a prepared body; with `explain`, say what went."""
    declared = read_declared(body)
    rows: tuple[LeftOut, ...] = ()
    if page := survey_page(body, metadata, declared, url):
        relatives = find_relatives(page)
        chance = shipped_model().chances(page, relatives)
        decision = decide(page, relatives, chance)
        if explain:
            rows = left_out(page, decision, chance)
        prune_tree(page, decision.keep)
    recover_declared(body, declared)
    return rows
