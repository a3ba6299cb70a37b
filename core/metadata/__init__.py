"""What a page says about itself. A field that it does not state is None."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from clipdown.metadata.author import read_author
from clipdown.metadata.byline import around
from clipdown.metadata.published import read_published
from clipdown.metadata.statements import Statements
from clipdown.metadata.title import read_headline
from clipdown.models import Metadata
from clipdown.tree import Element

_LANGUAGE = re.compile(r"([a-zA-Z]{2,3})((?:[-_][a-zA-Z0-9]{2,8}){0,3})(?:$|[,; .])")
_HOST = re.compile(r"https?://(?:[^/@]*@)?(?:www\d?\.)?([^/:?#]+)", re.IGNORECASE)


def read_metadata(root: Element, url: str | None) -> Metadata:
    """Read the tree as it was parsed, without changing it."""
    stated = Statements(root)
    url = url or next(stated.meta("og:url"), None)
    site_names = list(_site_names(stated))
    title, heading = read_headline(root, stated, site_names + _host_names(url))
    nearby = cache(lambda: [] if heading is None else around(heading))
    language = _language(root, stated)
    descriptions = chain(
        stated.meta("description", "og:description", "twitter:description", "dc.description"),
        stated.values(stated.works[:1] + stated.pages[:1] + stated.products[:1], "description"),
    )
    return Metadata(
        title=title,
        author=read_author(stated, nearby),
        published=read_published(stated, nearby, url, language),
        site=next(iter(site_names), None),
        language=language,
        description=next(descriptions, None),
    )


def _site_names(stated: Statements) -> Iterator[str]:
    yield from stated.meta("og:site_name")
    yield from stated.values(stated.sites[:1], "name")
    yield from stated.values(stated.works[:1] + stated.pages[:1], "publisher")
    yield from stated.meta("application-name", "citation_journal_title")


def _host_names(url: str | None) -> list[str]:
    """`docs.example.com` may call itself that, or `Example`."""
    host = _HOST.match(url or "")
    return [host[1], *host[1].split(".")[:-1]] if host else []


def _language(root: Element, stated: Statements) -> str | None:
    """A BCP 47 tag in its usual case."""
    for text in chain(
        (root.get("lang"), root.get("{http://www.w3.org/XML/1998/namespace}lang")),
        stated.meta("content-language", "og:locale", "language", "dc.language"),
        stated.values(stated.works[:1] + stated.pages[:1], "inLanguage"),
    ):
        if found := _LANGUAGE.match((text or "").strip()):
            subtags = re.split("[-_]", found[2])[1:]
            cased = [
                tag.upper() if len(tag) == 2 else tag.title() if len(tag) == 4 else tag
                for tag in subtags
            ]
            return "-".join([found[1].lower(), *cased])
    return None
