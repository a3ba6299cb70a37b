"""The part of a Document that a caller asked for."""

from dataclasses import replace

from clipdown.errors import InvalidRequestError
from clipdown.models import Document, Page
from clipdown.options import Options
from clipdown.views.front_matter import front_matter
from clipdown.views.size import estimate_tokens


def present(page: Page, options: Options, fragment: str = "") -> Document:
    """Apply the views and front matter to a whole page.

    `fragment` is that of the URL that was asked for. It narrows the page if it names a section.
    """
    document = page.document
    # Front matter opens the first part only, so that the parts add up.
    header = front_matter(document) if options.front_matter and not options.cursor else ""
    if header and options.max_tokens and estimate_tokens(header) >= options.max_tokens:
        raise InvalidRequestError(
            f"The front matter alone is {estimate_tokens(header)} tokens. "
            "Raise max_tokens, or leave front_matter off."
        )
    is_over = options.max_tokens and document.tokens + estimate_tokens(header) > options.max_tokens
    if is_over or fragment or asks_for_a_view(options):
        from clipdown.views.paging import view_of

        document = view_of(page, options, fragment, estimate_tokens(header))
    if header:
        markdown = header + document.markdown
        document = replace(document, markdown=markdown, tokens=estimate_tokens(markdown))
    return document


def asks_for_a_view(options: Options) -> bool:
    """Whether a read looks into a document, as opposed to reading it from its start."""
    return bool(options.cursor or options.outline or options.section or options.query)
