"""The port's methods that take Markdown: showing it, and saving it as a note. They block."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from clipdown.errors import InvalidRequestError
from clipdown.native_host.framing import Message
from clipdown.native_host.port_values import optional, read_resources, required

MAX_SUGGESTED_FOLDERS = 200
_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?\n)---(?:\n|\Z)", re.DOTALL)
_MARK = "\ufdd0"  # reserved by Unicode for such private purposes
_OUR_TAG = re.compile(r"(?<!\\)<(?=br>|/?su[bp]>)")
_MARKED_TAG = re.compile(rf"<code.*?</code>|<[^>]*>|&lt;{_MARK}(br|/?su[bp])&gt;", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{(\w*)\}")
_EXAMPLE = {
    "title": "How tides work",
    "url": "https://example.com/tides",
    "site": "Example",
    "author": "Author",
    "published": "2026-03-14",
}


def render(params: Message) -> Message:
    """HTML for the preview, and the size of the Markdown as edited."""
    from clipdown.views.size import count_words, estimate_tokens

    markdown = required(params, "markdown", str).encode(errors="replace").decode()
    front_matter = _FRONT_MATTER.match(markdown)
    body = markdown[front_matter.end() :] if front_matter else markdown
    return {
        "front_matter": front_matter[1] if front_matter else None,
        "html": _safe_html(body),
        "word_count": count_words(body),
        "tokens": estimate_tokens(markdown),
    }


def _safe_html(markdown: str) -> str:
    """Raw HTML is left out, but for the three bare tags that our own Markdown uses.

    A mark inside each one makes the renderer pass it on as text, which becomes a tag again
    everywhere but in code and in attributes.
    """
    import cmarkgfm

    html: str = cmarkgfm.github_flavored_markdown_to_html(
        _OUR_TAG.sub(f"<{_MARK}", markdown.replace(_MARK, "")), cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    )
    restored = _MARKED_TAG.sub(lambda found: f"<{found[1]}>" if found[1] else found[0], html)
    return restored.replace(_MARK, "")


def pictures(params: Message) -> list[str]:
    from clipdown.archive.pictures import picture_urls

    return picture_urls(required(params, "markdown", str))


def save(params: Message) -> Message:
    from clipdown.archive.notes import save_note

    document = required(params, "document", dict)
    resources = optional(params, "pictures", dict)
    note = save_note(
        notes_folder(optional(params, "folder", str) or ""),
        note_name(optional(params, "name", str) or "", document, date.today()),
        required(document, "markdown", str),
        None if resources is None else read_resources(resources),
    )
    return {"path": str(note.path), "pictures": note.pictures, "failed": len(note.failed)}


def describe_folder(params: Message) -> Message:
    """For choosing a folder by typing, since no browser tells an extension a picked one's path."""
    typed = optional(params, "folder", str) or ""
    folder = notes_folder(typed)
    exists, suggestions = False, []
    with suppress(OSError, ValueError):  # a path that is half typed may be anything
        exists = folder.is_dir()
        paths = folder.iterdir() if exists else folder.parent.iterdir()
        begun = "" if exists else folder.name.casefold()
        suggestions = sorted(
            str(path)
            for path in paths
            if path.name.casefold().startswith(begun) and path.name[0] != "." and path.is_dir()
        )
    return {"path": str(folder), "exists": exists, "inside": suggestions[:MAX_SUGGESTED_FOLDERS]}


def example_name(params: Message) -> str:
    from clipdown.archive.names import safe_name

    name = note_name(optional(params, "name", str) or "", _EXAMPLE, date.today())
    return safe_name(name.removesuffix(".md")) + ".md"


def notes_folder(typed: str) -> Path:
    typed = typed.strip().strip('"')  # as Windows' "Copy as path" gives it
    if not typed:
        import platformdirs

        return platformdirs.user_downloads_path()
    with suppress(RuntimeError):  # ~name, where there is no such user
        if (folder := Path(typed).expanduser()).is_absolute() and "\0" not in typed:
            return folder
    raise InvalidRequestError(
        f"Give the folder's full path in the options, such as {Path.home() / 'Notes'}."
    )


def note_name(template: str, document: Mapping[str, Any], today: date) -> str:
    """The template with its placeholders filled in; not yet safe as a file name."""
    host = urlsplit(optional(document, "url", str) or "").hostname or ""
    values = {
        "title": optional(document, "title", str) or host,
        "site": optional(document, "site", str) or host,
        "host": host,
        "author": optional(document, "author", str) or "",
        "published": (optional(document, "published", str) or "")[: len("YYYY-MM-DD")],
        "date": today.isoformat(),
    }
    for name in set(_PLACEHOLDER.findall(template)) - values.keys():
        known = " ".join(f"{{{known}}}" for known in values)
        raise InvalidRequestError(f"A file name cannot use {{{name}}}. Choose from {known}.")
    return _PLACEHOLDER.sub(lambda match: values[match[1]], template).strip(" -") or values["title"]


METHODS: dict[str, Callable[[Message], Any]] = {
    "render": render,
    "pictures": pictures,
    "save": save,
    "folder": describe_folder,
    "name": example_name,
}
