"""The lines of text on a PDF's pages, with their places and their type. All of pdfium is here."""

import re
import threading
from collections import Counter
from contextlib import closing
from ctypes import c_double, c_int, create_string_buffer
from itertools import islice
from math import atan2, cos, hypot, sin
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from clipdown.errors import ClipdownError, TooLargeError, UnsupportedTypeError
from clipdown.metadata.dates import find_date
from clipdown.metadata.statements import cleaned
from clipdown.models import Metadata

MAX_PAGES = 5000
MAX_CHARACTERS = 15_000_000  # streams are compressed, so a small file can hold far more
MAX_OBJECTS = 20_000  # of a page, that are searched for bullets
MAX_DOTS = 100  # more are a chart
MIN_DOT, MAX_DOT = 1.5, 7  # points
STYLE_SAMPLES = 5  # words of a line whose font is looked up

# pdfium has global state, and crashes if two threads are in it, even with different documents.
_PDFIUM = threading.Lock()
# pdfium puts \x02 for a hyphen that ends a line, and leaves the line break out.
_LINE = re.compile(r"[^\r\n\x02]+\x02?")
LEADER = re.compile(
    r"(?<!\. )(?<!\.)(?:\. ?){5,}+(?=\w+$)"
)  # the dots that lead to a page's number
_WORD = re.compile(r"\S+")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|cmb10|sfbx|-bd", re.IGNORECASE)
_MONOSPACE = re.compile(rb"mono(?!type)|courier|consol|menlo|monl|cm\w*tt|sftt|code", re.IGNORECASE)
_FILE_NAME = re.compile(
    r"\.\w{3,4}$|^microsoft \w+ - |^\(?(?:untitled|anonymous|unspecified)|^about:", re.I
)
_GLYPHS = {
    **dict.fromkeys((*range(9), *range(14, 32)), "\ufffd"),
    **dict(zip(range(0xFB00, 0xFB07), ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
    **dict.fromkeys(
        (0xF0A7, 0xF0B7, 0xF0D8, 0xF076), "•"
    ),  # Word's bullets, in Symbol and Wingdings
    0x02: "\xad",
}


class Word(NamedTuple):
    text: str
    left: float
    right: float


class TextLine(NamedTuple):
    """Distances are in points, along and across the direction of the page's text."""

    words: list[Word]
    text: str
    baseline: float  # lower lines have higher numbers
    size: float
    is_bold: bool
    is_monospace: bool

    @property
    def left(self) -> float:
        return min(self.words[0].left, self.words[-1].left)

    @property
    def right(self) -> float:
        return max(self.words[0].right, self.words[-1].right)

    @property
    def is_contents_entry(self) -> bool:
        return bool(LEADER.search(self.text))


class PdfPage(NamedTuple):
    lines: list[TextLine]
    top: float
    bottom: float
    has_picture: bool  # looked for only where there is no text


def read_pdf(data: bytes) -> tuple[list[PdfPage], Metadata]:
    try:
        # Everything is closed under the lock: a finaliser could run in any thread.
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            return _pages(document), _metadata(document)
    except pdfium.PdfiumError as error:
        raise _refusal(error) from error


def _refusal(error: Any) -> ClipdownError:
    if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
        return UnsupportedTypeError(
            "This PDF is encrypted and needs a password. Save a copy without one, and read that."
        )
    return UnsupportedTypeError(
        "This PDF is damaged or incomplete. Download it again, or repair it with qpdf."
    )


def _pages(document: Any) -> list[PdfPage]:
    too_large = "This PDF has over {:,} {}. Split it, and read the parts."
    if len(document) > MAX_PAGES:
        raise TooLargeError(too_large.format(MAX_PAGES, "pages"))
    pages = []
    characters = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise TooLargeError(too_large.format(MAX_CHARACTERS, "characters"))
            glyphs = _Glyphs(text.raw, text.count_chars())
            lines = _with_bullets(glyphs.lines(), _dots(page, glyphs))
            left, bottom, right, top = page.get_bbox()
            edges = sorted((glyphs.turned(left, top)[1], glyphs.turned(right, bottom)[1]))
            pictures = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
            has_picture = not lines and next(pictures, None) is not None
            pages.append(PdfPage(lines, edges[0], edges[1], has_picture))
    return pages


def _dots(page: Any, glyphs: "_Glyphs") -> list[tuple[float, float]]:
    """The centres of the small round or square shapes, which is how browsers print bullets."""
    dots = []
    for shape in islice(page.get_objects(max_depth=1), MAX_OBJECTS):
        if shape.type == raw.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = shape.get_bounds()
            if MIN_DOT < right - left < MAX_DOT and abs((right - left) - (top - bottom)) < 1:
                dots.append(glyphs.turned((left + right) / 2, (top + bottom) / 2))
    return dots if len(dots) <= MAX_DOTS else []


def _with_bullets(lines: list[TextLine], dots: list[tuple[float, float]]) -> list[TextLine]:
    for index, line in enumerate(lines):
        for x, y in dots:
            if 0 < line.left - x < 2 * line.size and 0 < line.baseline - y < line.size * 0.7:
                words = [Word("•", x, x), *line.words]
                lines[index] = line._replace(words=words, text=f"• {line.text}")
                break
    return lines


def _metadata(document: Any) -> Metadata:
    def stated(key: str) -> str | None:
        try:
            text = cleaned(document.get_metadata_value(key))
        except UnicodeDecodeError:
            return None
        return text if text and not _FILE_NAME.search(text) else None

    created = (stated("CreationDate") or "").removeprefix("D:")[:8]
    return Metadata(
        title=stated("Title"),
        author=stated("Author"),
        published=find_date(created),
        description=stated("Subject"),
    )


class _Glyphs:
    """One page's characters. Each question about one is a call into C, so few are asked."""

    def __init__(self, handle: Any, count: int) -> None:
        self._handle = handle
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        self._text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._box = raw.FS_RECTF()
        self._matrix = raw.FS_MATRIX()
        self._font = create_string_buffer(128)
        starts = [word.start() for word in _WORD.finditer(self._text)]
        angles = Counter(map(self._angle, starts[:: len(starts) // 9 + 1]))
        angle = angles.most_common(1)[0][0] if angles else 0.0
        self._cos, self._sin = cos(angle), sin(angle)

    def turned(self, x: float, y: float) -> tuple[float, float]:
        """A point as the reader has it, on a page that may lie on its side."""
        return x * self._cos + y * self._sin, x * self._sin - y * self._cos

    def lines(self) -> list[TextLine]:
        lines = []
        for line in _LINE.finditer(self._text):
            if found := list(_WORD.finditer(self._text, *line.span())):
                words = [self._word(word) for word in found]
                if words[-1].text.endswith("\u2010"):  # the hyphen that a browser adds
                    words[-1] = words[-1]._replace(text=words[-1].text[:-1] + "\xad")
                sampled = found[:: len(found) // STYLE_SAMPLES + 1] + found[-1:]
                sizes, baselines, fonts = zip(
                    *(self._style(w.start()) for w in sampled), strict=True
                )
                lines.append(
                    TextLine(
                        words,
                        " ".join(word.text for word in words),
                        sorted(baselines)[len(baselines) // 2],
                        sorted(sizes)[len(sizes) // 2],
                        all(map(_BOLD.search, fonts)),
                        all(map(_MONOSPACE.search, fonts)),
                    )
                )
        return lines

    def _word(self, word: re.Match[str]) -> Word:
        edges = (*self._edges(word.start()), *self._edges(word.end() - 1))
        # Some fonts give a character beyond the first plane as its two surrogates.
        text = (
            word[0]
            if word[0].isascii()
            else word[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
        return Word(text.translate(_GLYPHS), min(edges), max(edges))

    def _edges(self, index: int) -> tuple[float, float]:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        return self.turned(box.left, box.bottom)[0], self.turned(box.right, box.top)[0]

    def _angle(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return round(atan2(self._matrix.b, self._matrix.a), 3)

    def _style(self, index: int) -> tuple[float, float, bytes]:
        """The size, the baseline and the name of the font."""
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        size = raw.FPDFText_GetFontSize(self._handle, index) * hypot(self._matrix.c, self._matrix.d)
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), c_int())
        return round(abs(size), 1) or 1.0, self.turned(x.value, y.value)[1], self._font.value
