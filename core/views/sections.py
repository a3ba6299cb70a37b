"""Listing a document's sections, and finding the one that a caller names."""

from collections import Counter
from collections.abc import Mapping
from urllib.parse import unquote

from clipdown.errors import InvalidRequestError
from clipdown.markdown.escaping import escape_text
from clipdown.views.headings import Heading
from clipdown.views.size import estimate_tokens
from clipdown.views.slugs import slug_of

MAX_SUGGESTIONS = 12
MAX_SUGGESTION_LENGTH = 80


def outline(markdown: str, headings: list[Heading]) -> str:
    """A nested list of titles and sizes. Where a title is not unique, its slug follows."""
    if not headings:
        return f"The document has no headings ({estimate_tokens(markdown)} tokens).\n"
    uses = Counter(slug_of(heading.title) for heading in headings)
    top = len(headings[0].path)
    lines = []
    for heading in headings:
        tokens = estimate_tokens(markdown[heading.line.start : heading.stop])
        name = f", `#{heading.slug}`" if uses[slug_of(heading.title)] > 1 else ""
        title = escape_text(heading.title)
        lines.append(f"{'  ' * (len(heading.path) - top)}- {title} ({tokens} tokens{name})\n")
    return "".join(lines)


def find_fragment(
    headings: list[Heading], anchors: Mapping[str, str], fragment: str
) -> Heading | None:
    """The heading for one of the page's own ids, or else for a slug."""
    # A line break in a heading is a space in the Markdown, but none in the tree that `anchors` saw.
    by_slug = {heading.slug.replace("-", ""): heading for heading in reversed(headings)}
    by_slug |= {heading.slug: heading for heading in headings}
    for name in (fragment, unquote(fragment)):
        # GitHub prefixes the ids in a README and undoes that with a script.
        if slug := anchors.get(name) or anchors.get(f"user-content-{name}"):
            return by_slug.get(slug) or by_slug.get(slug.replace("-", ""))
        if name and name in by_slug:
            return by_slug[name]
    return None


def find_section(headings: list[Heading], anchors: Mapping[str, str], name: str) -> Heading:
    """By title, id, slug, URL, path (`Parent > Child`), or a part of just one title."""
    name = name.strip()
    wanted = _comparable(name.lstrip("# "))
    titled = [heading for heading in headings if _comparable(heading.title) == wanted]
    named = find_fragment(headings, anchors, name.rpartition("#")[2] if "://" in name else name)
    if name.startswith("#"):
        named = find_fragment(headings, anchors, name[1:])
    if named and not (titled and not name.startswith("#")):
        return named
    if matches := titled or _by_words(headings, name):
        return matches[0]
    partial = [heading for heading in headings if wanted in _comparable(heading.title)]
    if len(partial) == 1 and wanted:
        return partial[0]
    raise InvalidRequestError(_no_such_section(name, partial, headings))


def _comparable(title: str) -> str:
    return " ".join(title.replace("\\", "").replace("`", "").casefold().split())


def _by_words(headings: list[Heading], name: str) -> list[Heading]:
    """The headings whose paths end as `name` does, whatever the punctuation."""
    *above, last = [slug_of(_comparable(step)) for step in name.split(" > ")]
    return [
        heading
        for heading in headings
        if last
        and slug_of(_comparable(heading.title)) == last
        and set(above) <= {slug_of(_comparable(step.title)) for step in heading.path[:-1]}
    ]


def _no_such_section(name: str, partial: list[Heading], headings: list[Heading]) -> str:
    if not headings:
        return "The document has no headings, so it has no sections. Use query or max_tokens."
    choices = (partial or headings)[:MAX_SUGGESTIONS]
    titles = ", ".join(repr(heading.title[:MAX_SUGGESTION_LENGTH]) for heading in choices)
    cause = "Several sections match" if partial else "There is no section"
    return f"{cause} {name[:MAX_SUGGESTION_LENGTH]!r}. Use outline to list them all: {titles}."
