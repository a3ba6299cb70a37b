"""Plain text, JSON and source code as Markdown that shows them exactly."""

from clipdown.markdown.characters import clean_text
from clipdown.markdown.escaping import escape_text, fence


def code_to_markdown(text: str, language: str = "") -> str:
    code = clean_text("\n".join(text.splitlines())).strip("\n")
    return fence(code, language).strip("\n") + "\n" if code.strip() else ""


def text_to_markdown(text: str) -> str:
    """The text itself if it would render as itself; otherwise fenced, to keep its layout."""
    plain = clean_text("\n".join(text.splitlines())).strip("\n")
    paragraphs = plain.split("\n\n")
    if plain and all(line == escape_text(" ".join(line.split())) for line in paragraphs):
        return plain + "\n"
    return code_to_markdown(plain)
