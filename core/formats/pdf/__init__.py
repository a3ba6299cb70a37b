"""A PDF's text as Markdown."""

import re
from dataclasses import replace

from clipdown.errors import EmptyError
from clipdown.formats.pdf.blocks import find_blocks
from clipdown.formats.pdf.furniture import without_furniture
from clipdown.formats.pdf.pages import read_pdf
from clipdown.formats.pdf.writing import write_blocks
from clipdown.models import Metadata

MAX_UNREADABLE_SHARE = 0.5

# What a font gives for its glyphs when it does not say which letters they are.
_UNREADABLE = re.compile("[\ue000-\uf8ff\ufffd]")


def pdf_to_markdown(data: bytes) -> tuple[str, Metadata]:
    pages, metadata = read_pdf(data)
    text = "".join(line.text for page in pages for line in page.lines).replace(" ", "")
    if not text:
        cause = "is a scan: it has pictures but" if any(p.has_picture for p in pages) else "has"
        raise EmptyError(f"This PDF {cause} no text. Run it through OCR first, as ocrmypdf does.")
    if len(_UNREADABLE.findall(text)) > len(text) * MAX_UNREADABLE_SHARE:
        raise EmptyError(
            "This PDF's fonts do not say which letters they draw, so its text cannot be read. "
            "Run it through OCR first, as ocrmypdf --force-ocr does."
        )
    markdown, title = write_blocks(find_blocks(without_furniture(pages)), metadata.title)
    return markdown, replace(metadata, title=title)
