"""Builds the inside of one paragraph, heading or cell: spaces collapsed, marks that will render."""

import unicodedata
from string import punctuation
from typing import Any, NamedTuple

from clipdown.markdown.nodes import Node


class Mark(NamedTuple):
    """Emphasis, code or a link, in force over a stretch of text."""

    name: str
    href: str = ""
    title: str = ""


Marks = tuple[Mark, ...]
CODE = Mark("code")
_NO_GAP, _SPACE, _BREAK = range(3)
_DELIMITED = frozenset({"strong", "em", "del"})
_EDGE = " "  # a line's ends count as white space
_MARKUP = "["  # and any markup as punctuation


class Line:
    """Takes pieces with the marks over them, in order, and nests them.

    Marks open at the first word and close after the last, so none is empty or padded with
    spaces, and equal marks that touch become one.
    """

    __slots__ = ("_gap", "_last", "_marks", "_open", "_spans", "_waiting", "parts")

    def __init__(self) -> None:
        self.parts: list[Any] = []
        self._marks: Marks = ()
        self._open: list[_Span] = []
        self._spans: list[_Span] = []  # every delimited one, for `finish`
        self._waiting: list[_Span] = []  # those that have yet to learn the next character
        self._gap = _NO_GAP
        self._last = _EDGE

    @property
    def ends_in_break(self) -> bool:
        return self._gap == _BREAK

    def space(self, marks: Marks) -> None:
        if self._marks != marks:
            self._close_all_but(marks)
        self._gap = self._gap or _SPACE

    def line_break(self, marks: Marks) -> None:
        self._close_all_but(marks[:-1] if marks and marks[-1] is CODE else marks)
        self._gap = _BREAK

    def add(self, piece: str | Node, marks: Marks) -> None:
        """Add text with no space at its ends, or a picture, a formula or a note's marker."""
        differs = self._marks != marks
        if differs:
            self._close_all_but(marks)
        if self._gap and self.parts:
            self._put(" " if self._gap == _SPACE else Node("br"), _EDGE, _EDGE)
        self._gap = _NO_GAP
        if differs:
            for mark in marks:
                if mark not in self._marks:
                    self._open_mark(mark)
        if isinstance(piece, str):
            self._put(piece, piece[0], piece[-1])
        else:
            self._put(piece, _MARKUP, _MARKUP)

    def finish(self) -> list[Any]:
        """The parts, with HTML tags for the emphasis that delimiters cannot express."""
        self._close_all_but(())
        for span in self._spans:
            if not span.renders():
                span.node.attrs = {"html": True}
        return self.parts

    def _put(self, piece: str | Node, first: str, last: str) -> None:
        if self._waiting:
            for span in self._waiting:
                span.edges += first
            self._waiting.clear()
        parts = self._open[-1].node.contents if self._open else self.parts
        parts.append(piece)
        self._last = last

    def _open_mark(self, mark: Mark) -> None:
        node = Node(mark.name, {"href": mark.href, "title": mark.title} if mark.href else {})
        span = _Span(node, self._last)
        if mark.name in _DELIMITED:
            follows_another = any(len(other.edges) > 1 for other in self._waiting)
            inside_another = any(other.node.name in _DELIMITED for other in self._open)
            opens_with_it = bool(self._waiting)
            span.is_ambiguous = follows_another
            span.must_not_close = inside_another and not opens_with_it
            self._spans.append(span)
        self._put(node, _MARKUP, _MARKUP)
        if mark.name in _DELIMITED:
            self._waiting.append(span)
        self._open.append(span)
        self._marks += (mark,)

    def _close_all_but(self, marks: Marks) -> None:
        kept = 0
        for mark in self._marks:
            # Nothing can open inside a code span.
            if mark not in marks or (mark is CODE and len(marks) > kept + 1):
                break
            kept += 1
        while len(self._open) > kept:
            span = self._open.pop()
            for inner in self._waiting:
                inner.edges += _MARKUP
            self._waiting.clear()
            if span.node.name in _DELIMITED:
                span.edges += self._last
                self._waiting.append(span)
            self._last = _MARKUP
        self._marks = self._marks[:kept]


class _Span:
    """An open mark. `edges` grows to the characters before, first in, last in and after it."""

    __slots__ = ("edges", "is_ambiguous", "must_not_close", "node")

    def __init__(self, node: Node, before: str) -> None:
        self.node = node
        self.edges = before
        self.is_ambiguous = self.must_not_close = False

    def renders(self) -> bool:
        """CommonMark's flanking rules, taken strictly where renderers disagree."""
        before, first, last, after = list(self.edges.ljust(4, _EDGE))
        could_close = before != _EDGE and not (_is_boundary(before) and _is_wordlike(first))
        return (
            not self.is_ambiguous
            and not (self.must_not_close and could_close)
            and (_is_wordlike(first) or _is_boundary(before))
            and (_is_wordlike(last) or _is_boundary(after))
            and "~" not in self.edges
        )


def _is_wordlike(character: str) -> bool:
    return unicodedata.category(character)[0] not in "PS"


def _is_boundary(character: str) -> bool:
    return character in punctuation or unicodedata.category(character)[0] in "PZ"
