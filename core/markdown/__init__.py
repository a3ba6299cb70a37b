"""Writes canonical HTML as GitHub-flavoured Markdown."""

from lxml import etree
from markdownify import MarkdownConverter

from clipdown.tree import Element


def write_markdown(content: Element) -> str:
    """The Markdown, ending in one newline, or an empty string."""
    html = etree.tostring(content, method="html", encoding=str, with_tail=False)
    markdown = MarkdownConverter(heading_style="atx", bullets="-").convert(html).strip()
    return markdown and markdown + "\n"
