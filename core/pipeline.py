"""The one path from a Capture to a Document. Pure: no network, browser or disk."""

from dataclasses import asdict, dataclass, replace
from typing import Unpack

from clipdown import normalize
from clipdown.errors import EmptyError, InvalidRequestError
from clipdown.formats.media import MAX_BYTES, declared_charset, kind_of, too_large
from clipdown.markdown import write_markdown
from clipdown.metadata import read_metadata
from clipdown.models import Capture, Document, LeftOut, Metadata, Page
from clipdown.navigation import base_url, page_links, refresh_target
from clipdown.options import ConvertOptions, Options, Scope
from clipdown.parse import parse_html
from clipdown.policy.refusals import check_capture, check_page
from clipdown.policy.rendering import needs_browser, script_hints
from clipdown.tree import Element, has_text, holds
from clipdown.views import present
from clipdown.views.anchors import anchors_of, heading_ids
from clipdown.views.size import measured

_NEEDS_SCRIPTS = "The page seems to build its content with JavaScript, which was not run."


@dataclass(frozen=True, slots=True)
class Refresh:
    """The page only sends its reader on."""

    url: str


class NeedsBrowser:
    """The static page lacks its content."""


def convert(
    html: str | bytes,
    url: str | None = None,
    scope: Scope = "main",
    **options: Unpack[ConvertOptions],
) -> Document:
    """Turn HTML into a Document, with no I/O. Links resolve against `url`."""
    if not isinstance(html, str | bytes) or not isinstance(url, str | None):
        raise InvalidRequestError("html must be a string or bytes, and url a string.")
    capture = Capture(html, (url or "").strip() or None, headers={"content-type": "text/html"})
    return document_of(capture, Options.parse({"scope": scope, **options}))


def document_of(capture: Capture, options: Options) -> Document:
    """The view of a capture that the options ask for."""
    return present(convert_capture(capture, options), options)


def convert_capture(capture: Capture, options: Options, *, links: bool = False) -> Page:
    """A capture as it stands. `links` also collects the whole page's links."""
    page = examine(capture, options, links=links, may_move=False)
    assert isinstance(page, Page)
    return page


def examine(
    capture: Capture, options: Options, *, links: bool, may_move: bool
) -> Page | Refresh | NeedsBrowser:
    """As `convert_capture`, but with `may_move` it can say that the content is elsewhere."""
    if len(capture.body) > MAX_BYTES:
        raise too_large(capture.url)
    if capture.url and not capture.url.isprintable():
        raise InvalidRequestError("url holds a control character. Give the page's web address.")
    if not capture.excerpt:
        check_capture(capture)
    if (kind := kind_of(capture)) != "html":
        from clipdown.formats.other import to_markdown

        written = to_markdown(capture, kind, options)
        if isinstance(written, str):  # HTML, where the options need a tree
            root, _ = parse_html(written)
            return _convert_tree(root, capture, replace(options, scope="page"), "UTF-8", links)
        found = written.links(capture.url) if links else ()
        document = _document(capture, written.markdown, written.metadata, written.charset)
        return Page(capture, document, links=found)

    root, charset = parse_html(capture.body, declared_charset(capture.headers), for_text=True)
    if not capture.excerpt:
        check_page(root, capture.url, capture.status)
    if may_move and (target := refresh_target(root, capture)):
        return Refresh(target)
    if not may_move:
        return _convert_tree(root, capture, options, charset, links)
    return _convert_fetched(root, capture, options, charset, links)


def examine_apart(
    capture: Capture, options: Options, links: bool, may_move: bool
) -> Page | Refresh | NeedsBrowser:
    """As `examine`, for another process: the caller has the capture, so it is not sent back."""
    outcome = examine(capture, options, links=links, may_move=may_move)
    return replace(outcome, capture=Capture(b"")) if isinstance(outcome, Page) else outcome


def _convert_fetched(
    root: Element, capture: Capture, options: Options, charset: str | None, links: bool
) -> Page | NeedsBrowser:
    hints = script_hints(root)
    try:
        page = _convert_tree(root, capture, options, charset, links)
    except EmptyError as error:
        if not needs_browser(hints, None):
            raise
        if options.mode == "auto":
            return NeedsBrowser()
        message = f"{error.message} {_NEEDS_SCRIPTS} Use mode auto or browser."
        raise EmptyError(message, **error.details) from None
    if not needs_browser(hints, page.document):
        return page
    if options.mode == "auto":
        return NeedsBrowser()
    return replace(page, document=replace(page.document, warnings=(_NEEDS_SCRIPTS,)))


def _convert_tree(
    root: Element, capture: Capture, options: Options, charset: str | None, links: bool
) -> Page:
    body = root.find("body")
    assert body is not None
    base = base_url(root, capture.url)
    metadata = read_metadata(root, capture.url)
    found = page_links(root, base) if links else ()
    ids = heading_ids(body)
    if options.select or options.exclude:
        from clipdown.selectors import apply_selectors

        apply_selectors(root, body, options.select, options.exclude)
    is_whole = not (capture.excerpt or options.select)

    left_out: tuple[LeftOut, ...] = ()
    if is_whole and options.scope == "main":
        from clipdown.extract import keep_main, thin_menus  # numpy loads only for this

        thin_menus(body, explain=options.explain)
        normalize.prepare(body, base)
        left_out = keep_main(body, metadata, capture.url, explain=options.explain)
    else:
        normalize.prepare(body, base)
    normalize.finish(body, base, links=options.links, images=options.images)
    if capture.files_folder and base:
        from clipdown.archive.saved import keep_pictures_beside

        keep_pictures_beside(body, base, capture.files_folder)
    if not (has_text(body) or holds(body, "img")):
        raise _empty(capture, found)
    if is_whole and metadata.title:
        normalize.place_title(body, metadata.title)
    anchors = anchors_of(body, ids)
    document = _document(capture, write_markdown(body), metadata, charset)
    return Page(capture, replace(document, left_out=left_out), anchors, found)


def _document(capture: Capture, markdown: str, metadata: Metadata, charset: str | None) -> Document:
    if not markdown.strip():
        raise _empty(capture, ())
    document = Document(
        url=capture.url,
        markdown=markdown,
        source=capture.source,
        http_status=capture.status,
        charset=charset,
        fetched_at=capture.fetched_at,
        warnings=capture.warnings,
        **asdict(metadata),
    )
    return measured(document)


def _empty(capture: Capture, links: tuple[str, ...]) -> EmptyError:
    if capture.source == "file" and not capture.body:
        return EmptyError("The input is empty: it has no bytes at all. Save or export it again.")
    return EmptyError(
        f"{capture.url or 'The page'} has no content. If it shows some in your own browser, "
        "use the clipdown button there.",
        url=capture.url,
        links=list(links) or None,  # a crawl can go on from an empty page
    )
