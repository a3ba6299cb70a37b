"""The pictures of a Markdown document, and their local copies."""

from collections.abc import Mapping
from urllib.parse import unquote

from clipdown.archive.assets import AssetSet
from clipdown.formats.links import rewrite_links
from clipdown.models import Resource

NOT_LOADED = "It could not be loaded."


def is_remote(url: str) -> bool:
    return url.startswith(("http:", "https:", "blob:"))


def picture_urls(markdown: str) -> list[str]:
    """The pictures that are not in the document itself, each once, in order."""
    found: dict[str, None] = {}

    def note(url: str, is_image: bool) -> str:
        if is_image and is_remote(url):
            found[url] = None
        return url

    rewrite_links(markdown, note)
    return list(found)


def resource_key(url: str) -> str:
    """One spelling for a URL that browsers, stylesheets and Markdown escape differently."""
    return unquote(url.partition("#")[0], errors="surrogateescape")


def localize_pictures(markdown: str, resources: Mapping[str, Resource], assets: AssetSet) -> str:
    """Point pictures at their copies, which join `assets`. One with no copy keeps its URL."""
    by_key = {resource_key(url): resource for url, resource in resources.items()}

    def localize(url: str, is_image: bool) -> str:
        if not (is_image and is_remote(url)):
            return url
        if (resource := by_key.get(resource_key(url))) is None:
            assets.failed.setdefault(url, NOT_LOADED)
            return url
        asset = assets.add(url, resource.body)
        return asset.path if asset else url

    return rewrite_links(markdown, localize)
