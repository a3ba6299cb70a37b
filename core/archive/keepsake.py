"""The files of a capture, made from a page and the resources at hand. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

import cmarkgfm

from clipdown.archive.assets import ASSET_PATH, Asset, AssetSet
from clipdown.archive.folder import MARKDOWN, PAGE
from clipdown.archive.offline_page import offline_page
from clipdown.archive.page_files import PageFiles, data_url
from clipdown.archive.pictures import NOT_LOADED, localize_pictures, picture_urls
from clipdown.formats.media import kind_of
from clipdown.models import Capture, Document, Resource
from clipdown.text import decode_text
from clipdown.views.front_matter import front_matter

_READABLE = (
    "body{max-width:46em;margin:2em auto;padding:0 1em;font:16px/1.5 system-ui}pre{overflow:auto}"
)


@dataclass(frozen=True, slots=True)
class Keepsake:
    files: dict[str, bytes]
    assets: list[Asset]
    pictures: dict[str, str]  # the asset that each URL became
    missing: dict[str, bool]  # worth fetching; True if the page certainly shows it
    failed: dict[str, str]


def make_keepsake(
    capture: Capture, document: Document, look: str | None, resources: Mapping[str, Resource]
) -> Keepsake:
    """`look` is the rendered page's snapshot. Without one, the page is shown as it was served."""
    assets = AssetSet()
    files = PageFiles(resources, assets)
    # The Markdown's pictures come first, in case the page has more than may be kept.
    for url in picture_urls(document.markdown):
        files.body(url)
    markdown = localize_pictures(document.markdown, resources, assets)
    page = offline_page(
        look or _as_served(capture, document), capture.url or "", files, rendered=bool(look)
    )
    failed = {url: NOT_LOADED for url, is_needed in files.missing.items() if is_needed}
    return Keepsake(
        {
            MARKDOWN: (front_matter(document) + markdown.removesuffix("\n") + "\n").encode(
                errors="replace"
            ),
            PAGE: page.encode(errors="replace"),
        },
        list({asset.path: asset for asset in assets.by_url.values()}.values()),
        {url: asset.path for url, asset in assets.by_url.items()},
        files.missing,
        failed | assets.failed,
    )


def self_contained(keepsake: Keepsake) -> str:
    """`page.html` with its assets inside it."""
    urls = {asset.path: data_url(asset.media_type, asset.body) for asset in keepsake.assets}
    return ASSET_PATH.sub(lambda path: urls.get(path[0], path[0]), keepsake.files[PAGE].decode())


def _as_served(capture: Capture, document: Document) -> str:
    if kind_of(capture) != "html":  # a PDF or a text has no look of its own
        title = escape(document.title or "")
        body = cmarkgfm.github_flavored_markdown_to_html(document.markdown)
        return f"<!doctype html><title>{title}</title><style>{_READABLE}</style>{body}"
    if isinstance(capture.body, str):
        return capture.body
    return decode_text(capture.body, document.charset)[0]
