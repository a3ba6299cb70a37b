"""What a page says about itself. A field that it does not state is None."""

import re
from itertools import chain

from clipdown.metadata.author import read_author
from clipdown.metadata.byline import Byline
from clipdown.metadata.published import read_published
from clipdown.metadata.site import SiteNames
from clipdown.metadata.statements import Statements
from clipdown.metadata.title import read_headline
from clipdown.models import Metadata
from clipdown.tree import Element

_LANGUAGE = re.compile(r"([a-z]{2,3})((?:[-_][a-z0-9]{2,8}){0,3})(?:$|[,; .])")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_metadata(root: Element, url: str | None) -> Metadata:
    """Read the tree as it was parsed, without changing it."""
    stated = Statements(root)
    url = url or next(stated.meta("og:url"), None)
    site = SiteNames(stated, url)
    title, heading = read_headline(root, stated, site) or (None, None)
    byline = Byline(
        root,
        heading if heading is not None else next(chain(root.iter("h1"), root.iter("h2")), None),
    )
    language = _language(root, stated)
    descriptions = chain(
        stated.meta("description", "og:description", "twitter:description", "dc.description"),
        stated.values(stated.work + stated.page + stated.product, "description"),
    )
    published = read_published(stated, byline, url, language)
    return Metadata(
        title=title,
        author=read_author(stated, byline, site, is_dated=published is not None),
        published=published,
        site=site.name(title),
        language=language,
        description=next(descriptions, None),
    )


def _language(root: Element, stated: Statements) -> str | None:
    """A BCP 47 tag, such as `zh-Hant-TW`."""
    for text in chain(
        (root.get("lang", ""), root.get(_XML_LANG, "")),
        stated.meta("content-language", "og:locale", "language", "dc.language"),
        stated.values(stated.work + stated.page, "inLanguage"),
    ):
        if (found := _LANGUAGE.match(text.strip().lower())) and found[1] != "und":
            return "-".join([found[1], *map(_cased, re.split("[-_]", found[2])[1:])])
    return None


def _cased(subtag: str) -> str:
    return {2: subtag.upper(), 4: subtag.title()}.get(len(subtag), subtag)
