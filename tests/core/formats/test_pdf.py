"""PDFs made by a real writer, read through the pipeline."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, Preformatted, SimpleDocTemplate, Table

from clipdown.errors import EmptyError, TooLargeError, UnsupportedTypeError
from clipdown.formats.markdown import render
from clipdown.formats.pdf import pages, pdf_to_markdown
from tests.support.command import clipdown
from tests.support.server import Reply

BODY = ParagraphStyle("body", fontSize=10, leading=12, spaceAfter=8)
SENTENCE = "the ferry came in late and nobody was waiting on the quay, "
LONG = f"Then {SENTENCE * 5}as usual."


def heading(text, size):
    style = ParagraphStyle(
        "h", fontName="Helvetica-Bold", fontSize=size, leading=size * 1.2, spaceAfter=8
    )
    return Paragraph(text, style)


def flowed(story, each_page=lambda *_: None, **fields):
    file = BytesIO()
    SimpleDocTemplate(file, **fields).build(story, onFirstPage=each_page, onLaterPages=each_page)
    return file.getvalue()


def drawn(*painters, **settings):
    """A page for each function of the canvas."""
    file = BytesIO()
    canvas = Canvas(file, **settings)
    for paint in painters:
        paint(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines(*texts, left=72, top=700, font="Helvetica"):
    def paint(canvas):
        canvas.setFont(font, 10)
        for row, text in enumerate(texts):
            canvas.drawString(left, top - 12 * row, text)

    return paint


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (20, 20))), 0, 0, 500, 700)


def markdown_of(data):
    return pdf_to_markdown(data)[0]


def test_a_report_keeps_its_structure():
    nested = ParagraphStyle("nested", BODY, leftIndent=40, bulletIndent=25)
    item = ParagraphStyle("item", BODY, leftIndent=20)
    story = [
        heading("Tides", 22),
        heading("1. Causes", 16),
        Paragraph(LONG, BODY),
        heading("Kinds", 10),
        Paragraph(LONG, item, bulletText="•"),
        Paragraph("Near full moon", nested, bulletText="•"),
        Paragraph("Neap tides", item, bulletText="•"),
        Paragraph("To measure one:", BODY),
        Paragraph("Wait", item, bulletText="1."),
        Paragraph("Look", item, bulletText="2."),
        Table([["Port", "Range in metres"], ["Hull", "6.4"], ["Den Helder", "a | b"]]),
        Preformatted(
            "def f(x):\n    return x\n\nf(1)", ParagraphStyle("c", BODY, fontName="Courier")
        ),
    ]
    markdown, metadata = pdf_to_markdown(flowed(story, title="report.docx", author="Ada\x07 Lee"))
    assert markdown == (
        f"# Tides\n\n## 1. Causes\n\n{LONG}\n\n### Kinds\n\n"
        f"- {LONG}\n  - Near full moon\n- Neap tides\n\nTo measure one:\n\n1. Wait\n2. Look\n\n"
        "| Port | Range in metres |\n| --- | --- |\n| Hull | 6.4 |\n| Den Helder | a \\| b |\n\n"
        "```\ndef f(x):\n    return x\n\nf(1)\n```\n"
    )
    assert (metadata.title, metadata.author, metadata.description) == ("Tides", "Ada Lee", None)


@pytest.mark.parametrize("shown", [[], [heading("TIDES", 20)]])
def test_a_stated_title_is_the_first_heading_once(shown):
    markdown = markdown_of(flowed([*shown, Paragraph(LONG, BODY)], title="Tides"))
    assert markdown.lower() == f"# tides\n\n{LONG.lower()}\n"


def test_paragraphs_told_only_by_their_indents():
    style = ParagraphStyle("book", fontSize=10, leading=12, firstLineIndent=15, alignment=4)
    assert (
        markdown_of(flowed([Paragraph(LONG, style) for _ in range(3)]))
        == "\n\n".join([LONG] * 3) + "\n"
    )


def test_running_lines_go_and_a_paragraph_runs_on_past_them():
    def furniture(canvas, document):
        lines("Harbour Board, annual report", top=810)(canvas)
        lines(f"Printed copy - {document.page + 10}", top=30)(canvas)

    text = f"Then {SENTENCE * 300}as usual."
    assert markdown_of(flowed([Paragraph(text, BODY)], furniture)) == text + "\n"


def test_like_lines_at_the_top_of_each_page_stay_when_they_are_the_text():
    data = drawn(*(lines(f"This is page {n}.", "And more.", top=790) for n in (1, 2, 3)))
    assert markdown_of(data).count("This is page") == 3


@pytest.mark.parametrize(
    ("start", "end", "joined"),
    [
        ("inter-", "national", "international"),
        ("well-", "known", "well-known"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("sea-", "going", "sea-going"),
        ("pre-", "and post-war", "pre- and post-war"),
    ],
)
def test_a_hyphen_at_a_lines_end(start, end, joined):
    data = drawn(lines(f"Of all the sea-going ships this is the most {start}", f"{end} one."))
    assert f"most {joined} one." in markdown_of(data)


def test_two_columns_are_read_one_after_the_other():
    def paint(canvas):
        lines("The left column begins here and", "goes on to its very last line, and")(canvas)
        lines("ends in the right column, where", "the sentence is finished.", left=320)(canvas)

    assert markdown_of(drawn(paint)) == (
        "The left column begins here and goes on to its very last line, and ends in the right "
        "column, where the sentence is finished.\n"
    )


def test_a_page_on_its_side():
    def paint(canvas):
        canvas.rotate(90)
        lines("A sentence that goes on to", "a second line.", "", "Another.", top=-100)(canvas)

    assert markdown_of(drawn(paint)) == "A sentence that goes on to a second line.\n\nAnother.\n"


def test_lines_of_chinese_join_without_a_space():
    registerFont(UnicodeCIDFont("STSong-Light"))
    data = drawn(lines("渡轮靠岸的时候港口已经安", "静下来。", font="STSong-Light"))
    assert markdown_of(data) == "渡轮靠岸的时候港口已经安静下来。\n"


def test_bullets_that_are_drawn_as_shapes():
    def paint(canvas):
        lines("Spring tides", "Neap tides")(canvas)
        for height in (703, 691):
            canvas.circle(62, height, 1.8, fill=1, stroke=0)

    assert markdown_of(drawn(paint)) == "- Spring tides\n- Neap tides\n"


def test_a_typewritten_document_is_not_code():
    assert markdown_of(drawn(lines("Dear Sir.", font="Courier"))) == "Dear Sir.\n"


def test_text_stays_text():
    html = render(markdown_of(drawn(lines("# <script>a</script> [b](javascript:c) *d*"))))
    assert html == "<p># &lt;script&gt;a&lt;/script&gt; [b](javascript:c) *d*</p>\n"


def test_scanned_pages_among_others_are_named():
    markdown = markdown_of(drawn(lines("Cover letter."), picture, picture, lines("The end.")))
    assert "letter.\n\n*Pages 2 to 3 are pictures with no text to read.*\n\nThe end." in markdown


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (drawn(picture), EmptyError, "scan.*OCR"),
        (drawn(lines()), EmptyError, "has no text"),
        (drawn(lines("Secret"), encrypt="word"), UnsupportedTypeError, "encrypted.*password"),
        (drawn(lines("Text"))[:300], UnsupportedTypeError, "damaged"),
        (b"%PDF-1.7\n", UnsupportedTypeError, "damaged"),
    ],
    ids=["scan", "blank", "encrypted", "cut off", "only a header"],
)
def test_a_file_that_cannot_be_read_says_why(data, error, message):
    with pytest.raises(error, match=message):
        pdf_to_markdown(data)


@pytest.mark.parametrize("limit", ["MAX_PAGES", "MAX_CHARACTERS"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(pages, limit, 1)
    with pytest.raises(TooLargeError, match="Split it"):
        pdf_to_markdown(drawn(lines("One"), lines("Two")))


def test_threads_take_turns_in_pdfium(monkeypatch):
    inside, crowds = [], []
    read_pages = pages._pages

    def watched(document):
        inside.append(document)
        result = read_pages(document)
        crowds.append(len(inside))
        inside.pop()
        return result

    monkeypatch.setattr(pages, "_pages", watched)
    data = flowed([Paragraph(LONG, BODY) for _ in range(20)])
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(markdown_of, [data] * 12))) == 1
    assert set(crowds) == {1}


async def test_at_a_url_and_in_a_file(server, reader, tmp_path):
    data = flowed(
        [heading("Tides", 22), Paragraph(LONG, BODY), heading("End", 14), Paragraph("Done.", BODY)]
    )
    url = server.add("/report", Reply(data, type="application/pdf"))
    assert (await reader.read(url, section="End")).markdown == "## End\n\nDone.\n"
    (tmp_path / "report.pdf").write_bytes(data)
    assert clipdown(tmp_path / "report.pdf").stdout == markdown_of(data)
