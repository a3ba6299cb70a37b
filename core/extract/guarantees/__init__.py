"""What a reader is owed whatever the model thinks. A guarantee can only add blocks."""

from clipdown.extract.guarantees import flow, pages, series

# From the whole page down to single blocks: each builds on what those before it have kept.
GUARANTEES = (
    pages.keep_title,
    pages.keep_index,
    pages.keep_plain_page,
    pages.keep_manual,
    pages.keep_product,
    series.keep_series,
    flow.keep_exhibits,
    flow.fill_holes,
    flow.keep_structures_whole,
    flow.keep_questions,
    flow.keep_headings,
)
