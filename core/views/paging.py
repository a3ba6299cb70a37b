"""One answer's worth of a view: the text, a section, the outline or a query's passages."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from clipdown.errors import InvalidRequestError
from clipdown.models import Document, Page
from clipdown.options import Options
from clipdown.views.blocks import scan
from clipdown.views.cursor import Cursor, fingerprint
from clipdown.views.headings import Heading, find_headings
from clipdown.views.sections import find_fragment, find_section, outline
from clipdown.views.size import measured
from clipdown.views.splitter import Position, next_part

QUERY_TOKENS = 2000  # the budget of a query that has no max_tokens
PASSAGE_TOKENS = 200
MAX_PASSAGE_SHARE = 0.7  # of the budget; the rest is for the headings above the passage
MAX_QUERY_LENGTH = 1000
MAX_BUDGET = 2**40  # more than any document; it keeps a cursor short

_Headings = Callable[[], list[Heading]]


def view_of(page: Page, options: Options, fragment: str, reserved: int) -> Document:
    """`reserved` tokens of the budget are left free."""
    markdown = page.document.markdown
    headings = cache(lambda: find_headings(markdown))  # going on with the text needs none
    warnings = list(page.document.warnings)
    if options.cursor:
        cursor = _resumed(markdown, options)
    else:
        section = None
        if options.section:
            section = find_section(headings(), page.anchors, options.section)
        elif fragment and (named := find_fragment(headings(), page.anchors, fragment)):
            # A link to the title is a link to the page, though other first-level headings follow.
            section = named if named.line.start else None
        if section and not options.section:
            warnings.append(
                f"This is only the section that the URL's fragment names: {section.title[:80]!r}. "
                "Leave the fragment out to read the whole page."
            )
        cursor = _begun(markdown, options, section, reserved)

    budget = cursor.max_tokens and max(cursor.max_tokens - reserved, 1)
    text, rest = _answer(markdown, headings, cursor, budget)
    next_cursor = rest.encode() if rest else None
    document = measured(replace(page.document, markdown=text, next_cursor=next_cursor))
    if budget and document.tokens > budget:
        warnings.append("This part is over max_tokens: no smaller part would be valid Markdown.")
    return replace(document, warnings=tuple(warnings))


def _begun(markdown: str, options: Options, section: Heading | None, reserved: int) -> Cursor:
    if options.outline and options.query:
        raise InvalidRequestError("outline and query do not go together. Ask for one at a time.")
    if len(options.query or "") > MAX_QUERY_LENGTH:
        raise InvalidRequestError(
            f"query is over {MAX_QUERY_LENGTH} characters long. Give a few words or a question."
        )
    start, stop = (section.start, section.stop) if section else (Position(), len(markdown))
    budget = options.max_tokens and min(options.max_tokens, MAX_BUDGET)
    cursor = Cursor(fingerprint(markdown), budget, start, stop, options.outline)
    if not options.query:
        return cursor
    budget = budget or QUERY_TOKENS
    size = max(min(PASSAGE_TOKENS, int((budget - reserved) * MAX_PASSAGE_SHARE)), 1)
    return replace(cursor, max_tokens=budget, query=options.query, passage_size=size)


def _resumed(markdown: str, options: Options) -> Cursor:
    cursor = Cursor.decode(options.cursor or "")
    if cursor.fingerprint != fingerprint(markdown) or cursor.stop > len(markdown):
        raise InvalidRequestError(
            "The cursor has expired: the copy that it came from is no longer kept, and the "
            "document has changed or is read with other options. Read again without a cursor."
        )
    if options.max_tokens:
        return replace(cursor, max_tokens=min(options.max_tokens, MAX_BUDGET))
    return cursor


def _answer(
    markdown: str, headings: _Headings, cursor: Cursor, budget: int | None
) -> tuple[str, Cursor | None]:
    """The text to return, and the cursor for what is left."""
    start, stop = cursor.start, cursor.stop
    if cursor.query:
        from clipdown.views.search import best_passages, fill

        size = cursor.passage_size
        ranked = best_passages(markdown, headings(), start, stop, cursor.query, size)[cursor.done :]
        text, count = fill(ranked, budget or QUERY_TOKENS) if ranked else ("", 0)
        return text, replace(cursor, done=cursor.done + count) if count < len(ranked) else None
    if cursor.outline:
        listed = [heading for heading in headings() if start.offset <= heading.line.start < stop]
        return _outline_part(outline(markdown, listed), cursor, budget)
    text, position = next_part(markdown, start, stop, budget)
    return text, position and replace(cursor, start=position)


def _outline_part(text: str, cursor: Cursor, budget: int | None) -> tuple[str, Cursor | None]:
    start = Position()
    if cursor.done:
        lines = (line for line in scan(text) if line.end > cursor.done)
        start = Position(cursor.done, next((line.context for line in lines), ()))
    part, position = next_part(text, start, len(text), budget)
    return part, position and replace(cursor, done=position.offset)
