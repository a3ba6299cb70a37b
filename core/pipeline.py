"""The one path from a Capture to a Document. Pure: no network, browser or disk."""

from dataclasses import asdict
from typing import Unpack

from clipdown import normalize
from clipdown.errors import EmptyError
from clipdown.extract import keep_main
from clipdown.markdown import write_markdown
from clipdown.metadata import read_metadata
from clipdown.models import Capture, Document, Page
from clipdown.options import Options, ReadOptions
from clipdown.parse import parse_html
from clipdown.views import present
from clipdown.views.size import measured


def convert(html: str | bytes, url: str | None = None, **options: Unpack[ReadOptions]) -> Document:
    """Turn HTML into a Document, with no I/O. Links resolve against `url`."""
    checked = Options.parse(options)
    return present(convert_capture(Capture(html, url), checked), checked)


def convert_capture(capture: Capture, options: Options) -> Page:
    root, charset = parse_html(capture.body)
    metadata = read_metadata(root, capture.url)
    body = root.find("body")
    assert body is not None
    normalize.prepare(body, capture.url)
    if options.scope == "main":
        keep_main(body, metadata, capture.url, explain=options.explain)
    normalize.finish(body, capture.url, links=options.links, images=options.images)
    if metadata.title:
        normalize.place_title(body, metadata.title)
    markdown = write_markdown(body)
    if not markdown:
        raise EmptyError("The page has no content.")
    document = Document(url=capture.url, markdown=markdown, charset=charset, **asdict(metadata))
    return Page(capture, measured(document))
