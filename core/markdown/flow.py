"""Lays a finished tree out as blocks and lines, which is all the structure that Markdown has.

Wrappers vanish, loose text becomes paragraphs, and emphasis or a link around blocks moves inside
them. The walk is a loop, not a recursion, and the result's depth is bounded.
"""

from collections.abc import Callable
from functools import partial

from lxml import etree

from clipdown.markdown.characters import clean_text
from clipdown.markdown.inline import CODE, Line, Mark, Marks
from clipdown.markdown.nodes import Node, leaf
from clipdown.tree import BLOCK_TAGS, HEADING_TAGS, Element

# Deeper lists and quotations are written at this depth. cmark-gfm stops nesting lists at 100.
MAX_DEPTH = 64
_MARKS = {
    tag: CODE if name == "code" else Mark(name)
    for name, tags in {
        "strong": "strong b",
        "em": "em i cite dfn var",
        "del": "del s strike",
        "code": "code kbd samp tt",
        "sup": "sup",
        "sub": "sub",
    }.items()
    for tag in tags.split()
}
_KEPT = {"blockquote": ("data-alert",), "li": ("value", "data-label", "data-checked")}
_STRONG = _MARKS["strong"]
End = Callable[[], None] | None


class Flow:
    """`Flow(content).document` is the tree for markdownify."""

    def __init__(self, content: Element) -> None:
        self.document = Node("[document]")
        self._containers = [self.document]
        self._line = Line()
        self._marks: Marks = ()
        self._flat: Node | None = None  # the heading or cell being read: it has only one line
        self._bullet = ""  # of an item or an alert in a cell, until its first word
        self._late_notes: list[Node] = []
        self._walk(content)
        self._end_block()
        self.document.contents += self._late_notes

    def _walk(self, content: Element) -> None:
        ends: list[End] = []
        for event, element in etree.iterwalk(content, events=("start", "end")):
            if event == "end":
                if end := ends.pop():
                    end()
                text = element.tail if ends else None
            elif start := _STARTS.get(element.tag):  # type: ignore[arg-type]
                ends.append(start(self, element))
                # The nodes for code, formulas and markers have taken their text already.
                text = None if start in _READS_OWN_TEXT else element.text
            else:
                ends.append(None)
                text = element.text
            # Most texts are the indentation between blocks.
            if text and (self._line.parts or not text.isspace()):
                self._text(text)

    def _text(self, text: str) -> None:
        line, marks = self._line, self._marks
        if not text.isascii() or "\x7f" in text:
            text = clean_text(text)
        if text[:1].isspace():
            line.space(marks)
        if words := " ".join(text.split()):
            self._add(words, marks)
            if text[-1].isspace():
                line.space(marks)

    def _add(self, piece: str | Node, marks: Marks) -> None:
        if self._bullet:
            self._line.add(self._bullet, ())
            self._line.space(())
            self._bullet = ""
        self._line.add(piece, marks)

    def _end_block(self) -> None:
        if not self._line.parts:
            return
        if self._flat is None:
            paragraph = Node("p")
            paragraph.contents = self._take_line()
            self._append(paragraph)
        elif self._flat.name == "td":
            self._line.line_break(())
        else:
            self._line.space(self._marks)

    def _take_line(self) -> list[Node]:
        line, self._line = self._line, Line()
        return line.finish()

    def _append(self, block: Node) -> None:
        self._containers[-1].contents.append(block)

    # Each method below begins an element, and returns what to do at its end.

    def _block(self, element: Element) -> End:
        if (label := element.get("data-note")) and self._flat is None:
            return self._note(label)
        self._end_block()
        return self._end_block

    def _mark(self, element: Element) -> End:
        mark = _MARKS[element.tag]  # type: ignore[index]
        in_heading = self._flat is not None and self._flat.name != "td"
        if (CODE in self._marks and mark.name[:2] != "su") or (in_heading and mark == _STRONG):
            return None
        return self._push_mark(mark)

    def _superscript(self, element: Element) -> End:
        if label := element.get("data-footnote"):
            self._add(leaf("noteref", label=label), ())
            return None
        end = self._mark(element)
        self._text(element.text or "")
        return end

    def _link(self, element: Element) -> End:
        if not (href := element.get("href")):
            return None
        return self._push_mark(Mark("a", href, element.get("title", "")))

    def _push_mark(self, mark: Mark) -> End:
        before = self._marks
        if mark in before:
            return None
        marks = [other for other in before if other.name != mark.name and other is not CODE]
        self._marks = (*marks, mark, CODE) if CODE in before else (*marks, mark)
        return partial(setattr, self, "_marks", before)

    def _atom(self, node: Node) -> None:
        self._add(node, tuple(mark for mark in self._marks if mark is not CODE))

    def _image(self, element: Element) -> End:
        self._atom(Node("img", dict(element.items())))
        return None

    def _break(self, element: Element) -> End:
        if self._flat is not None and self._flat.name != "td":
            self._line.space(self._marks)
        elif self._line.ends_in_break:
            self._end_block()
        else:
            self._line.line_break(self._marks)
        return None

    def _rule(self, element: Element) -> End:
        self._end_block()
        if self._flat is None:
            self._append(Node("hr"))
        return None

    def _formula(self, element: Element) -> End:
        is_display = element.get("display") == "block"
        if is_display:
            self._end_block()
        if is_display and self._flat is None:
            self._append(leaf("displaymath", tex=element.text or ""))
        else:
            self._atom(leaf("math", tex=element.text or ""))
        return self._end_block if is_display else None

    def _code(self, element: Element) -> End:
        code = clean_text(element.text or "")
        self._end_block()
        if self._flat is not None:
            for line in filter(str.strip, code.splitlines()):
                self._add(line.rstrip(), (CODE,))
                self._end_block()
        elif code.strip():
            self._append(leaf("pre", code=code, language=element.get("data-language", "")))
        return None

    def _heading(self, element: Element) -> End:
        self._end_block()
        if self._flat is None:
            self._flat = Node(element.tag)  # type: ignore[arg-type]
            outer, self._marks = self._marks, tuple(mark for mark in self._marks if mark.href)
            return partial(self._end_heading, self._flat, outer)
        unmark = self._push_mark(_STRONG) if self._flat.name == "td" else None
        return partial(self._end_cell_heading, unmark)

    def _end_heading(self, heading: Node, outer: Marks) -> None:
        self._flat, self._marks = None, outer
        heading.contents = self._take_line()
        if heading.contents:
            self._append(heading)

    def _end_cell_heading(self, unmark: End) -> None:
        if unmark:
            unmark()
        self._end_block()

    def _container(self, element: Element) -> End:
        """A quotation, a list, an item, a table or a row."""
        self._end_block()
        tag: str = element.tag  # type: ignore[assignment]
        if self._flat is not None:
            if tag == "li" and self._flat.name == "td":
                self._bullet = _bullet_in_cell(element)
            elif tag == "blockquote" and (alert := element.get("data-alert")):
                self._bullet = f"{alert.title()}:"
            return self._end_flat_container
        parent = self._containers[-1].name
        fits = parent in ("ul", "ol") if tag == "li" else tag != "tr" or parent == "table"
        if not fits or (len(self._containers) > MAX_DEPTH and tag not in ("li", "tr", "table")):
            return self._end_block
        self._containers.append(Node(tag, {name: element.get(name) for name in _KEPT.get(tag, ())}))
        return self._end_container

    def _end_flat_container(self) -> None:
        self._bullet = ""
        self._end_block()

    def _end_container(self) -> None:
        self._end_block()
        container = self._containers.pop()
        if container.contents:
            self._append(container)

    def _cell(self, element: Element) -> End:
        if self._flat is not None:  # of a table inside a cell, where a row is one line
            if (
                element.getprevious() is not None
                and self._line.parts
                and not self._line.ends_in_break
            ):
                self._line.space(())
                self._add("·", ())
                self._line.space(())
            return None
        if self._containers[-1].name != "tr":
            return self._block(element)
        self._flat = Node("td", {"align": element.get("align")})
        return partial(self._end_cell, self._flat)

    def _end_cell(self, cell: Node) -> None:
        self._flat = None
        cell.contents = self._take_line()
        self._append(cell)

    def _note(self, label: str) -> End:
        self._end_block()
        self._containers.append(leaf("note", label=label))
        return self._end_note

    def _end_note(self) -> None:
        self._end_block()
        note = self._containers.pop()
        if len(self._containers) == 1:
            self._append(note)
        else:
            self._late_notes.append(note)


def _bullet_in_cell(item: Element) -> str:
    if (checked := item.get("data-checked")) is not None:
        return "☑" if checked == "true" else "☐"
    number = item.get("data-label") or item.get("value")
    return f"{number}." if number else "•"


_STARTS: dict[str, Callable[[Flow, Element], End]] = {
    **dict.fromkeys(BLOCK_TAGS, Flow._block),
    **dict.fromkeys(_MARKS, Flow._mark),
    **dict.fromkeys(HEADING_TAGS, Flow._heading),
    **dict.fromkeys(("blockquote", "ul", "ol", "li", "table", "tr"), Flow._container),
    **dict.fromkeys(("td", "th"), Flow._cell),
    "a": Flow._link,
    "br": Flow._break,
    "hr": Flow._rule,
    "img": Flow._image,
    "math": Flow._formula,
    "pre": Flow._code,
    "sup": Flow._superscript,
}
_READS_OWN_TEXT = (Flow._formula, Flow._code, Flow._superscript)
