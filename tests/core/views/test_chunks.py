import pytest

from clipdown.views.chunks import Chunk, chunks
from clipdown.views.headings import find_headings


def test_chunks_follow_the_headings():
    markdown = "Lead.\n\n# T\n\n## A [link](u)\n\nOne.\n\n- ### Card\n\n### A1\n\nTwo.\n\n## B\n"
    assert chunks(markdown, 100) == [
        Chunk("Lead.", ()),
        Chunk("# T\n\n## A [link](u)\n\nOne.\n\n- ### Card", ("T", "A link")),
        Chunk("### A1\n\nTwo.", ("T", "A link", "A1")),
        Chunk("## B", ("T", "B")),
    ]


def test_a_long_section_is_several_chunks_under_one_heading():
    markdown = "# T\n\n" + "\n\n".join(f"Paragraph number {n} is here." for n in range(40))
    pieces = chunks(markdown, 40)
    assert len(pieces) > 4
    assert {piece.heading for piece in pieces} == {("T",)}
    assert "\n\n".join(piece.text for piece in pieces) == markdown


def test_no_text_no_chunks():
    assert chunks("", 10) == chunks("\n\n", 10) == []


@pytest.mark.parametrize(
    ("markdown", "headings"),
    [
        ("One\n===\n\nTwo\n---\n\n---\n", [(1, "One"), (2, "Two")]),
        ("## Closed ##\n# C#\n#hashtag\n", [(2, "Closed"), (1, "C#")]),
        ("```\n# a\n```\n~~~\n# b\n```\n# c\n~~~\n    # d\n\n$$\n# e\n$$\n", []),
        ("- ```\n  # a\n  ```\n> ```\n# b\n", [(1, "b")]),
        ("a | b\n--- | ---\n1 | 2\n", []),
        (
            "# **Bold** `a*b` \\*x\\* snake_case &amp; ![i](u)[^1]\r\n",
            [(1, "Bold a*b *x* snake_case & i")],
        ),
    ],
)
def test_what_is_a_heading(markdown, headings):
    assert [(heading.level, heading.title) for heading in find_headings(markdown)] == headings


def test_slugs_are_githubs():
    markdown = "# A b!\n# a-b\n# a-b-1\n# हिन्दी\n"
    assert [heading.slug for heading in find_headings(markdown)] == [
        "a-b",
        "a-b-1",
        "a-b-1-1",
        "हिन्दी",
    ]
