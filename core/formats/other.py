"""Everything that is not HTML, as Markdown."""

from dataclasses import dataclass, field, replace
from html import escape

from clipdown.errors import InvalidRequestError
from clipdown.formats.markdown import adopt, render, split_front_matter
from clipdown.formats.media import Kind, code_language, declared_charset, media_type
from clipdown.formats.plain import code_to_markdown, text_to_markdown
from clipdown.models import Capture, Metadata
from clipdown.navigation import page_links
from clipdown.options import Options
from clipdown.parse import parse_html
from clipdown.text import decode_text


@dataclass(frozen=True, slots=True)
class Written:
    markdown: str
    metadata: Metadata = field(default_factory=Metadata)
    charset: str | None = None

    def links(self, url: str | None) -> tuple[str, ...]:
        return page_links(parse_html(render(self.markdown))[0], url)


def to_markdown(capture: Capture, kind: Kind, options: Options) -> Written | str:
    """The Markdown, or HTML for the pipeline where the options cannot be applied to it in place."""
    written = _as_written(capture, kind)
    markdown, title = written.markdown, written.metadata.title
    if not (options.select or options.exclude):
        if kind in ("text", "code"):
            return written
        if adopted := adopt(markdown, title, capture.url, options):
            markdown, title = adopted
            return Written(markdown, replace(written.metadata, title=title), written.charset)
    return f"<title>{escape(title or '')}</title><body>{render(markdown)}"


def _as_written(capture: Capture, kind: Kind) -> Written:
    body = capture.body
    if kind == "pdf":
        from clipdown.formats.pdf import pdf_to_markdown

        if isinstance(body, str):
            raise InvalidRequestError("A PDF must be given as bytes, not as text.")
        return Written(*pdf_to_markdown(body))
    text, charset = (
        (body, None)
        if isinstance(body, str)
        else decode_text(body, declared_charset(capture.headers))
    )
    if kind == "markdown":
        return Written(*split_front_matter(text), charset)
    if kind == "text":
        return Written(text_to_markdown(text), charset=charset)
    language = code_language(media_type(capture.headers))
    return Written(code_to_markdown(text, language if language.isalnum() else ""), charset=charset)
