"""Gives an app's empty shell the content that it declares in JSON-LD."""

from clipdown.extract.declared import Declared
from clipdown.extract.text import hash_words
from clipdown.tree import Element, make, short_text

# A page that shows more than this is taken at its word: what it declares, no reader can see.
_SHELL_CHARACTERS = 400
_SHOWN = 0.8  # of the declared words


def recover_declared(body: Element, declared: Declared) -> None:
    """Add the declared article or product to a body that has next to nothing."""
    if not declared.body or (shown := short_text(body, _SHELL_CHARACTERS)) is None:
        return
    paragraphs = declared.paragraphs()
    words = hash_words(" ".join(paragraphs)).tolist()
    on_page = set(hash_words(shown).tolist())
    if sum(word in on_page for word in words) <= _SHOWN * len(words):
        body.extend(make("p", paragraph) for paragraph in paragraphs)
