"""Writes canonical HTML as GitHub-flavoured Markdown."""

from clipdown.tree import Element


def write_markdown(content: Element) -> str:
    """The Markdown of a finished tree, ending in one newline, or an empty string."""
    # Loaded here, so that importing `escaping` does not bring in Beautiful Soup.
    from clipdown.markdown.converter import Converter
    from clipdown.markdown.flow import Flow

    markdown: str = Converter().convert_soup(Flow(content).document)
    return markdown and markdown + "\n"
