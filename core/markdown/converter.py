"""The markdownify subclass. It is given the nodes of a Flow, whose white space is already exact."""

import re
from itertools import groupby, pairwise
from typing import Any

from markdownify import ATX, MarkdownConverter

from clipdown.markdown import escaping
from clipdown.markdown.characters import clean_text
from clipdown.markdown.formulas import display_formula, inline_formula
from clipdown.markdown.nodes import Node
from clipdown.tree import HEADING_TAGS, names

Tags = set[str]
_BLOCK_CONTAINERS = names("[document] blockquote note")
_AUTOLINK = re.compile(r"https?://[^\s<>\\`|&]+")
_ALIGNMENTS = {"left": ":--", "center": ":-:", "right": "--:"}
_LINE_START = re.compile(r"\n(?=.)")
_LISTS = ("ul", "ol")


_Base: Any = MarkdownConverter  # its type stubs leave out most of its methods


class Converter(_Base):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(heading_style=ATX, sub_symbol="<sub>", sup_symbol="<sup>")

    def process_tag(self, node: Node, parent_tags: Tags) -> str:
        name = node.name
        if name in _BLOCK_CONTAINERS:
            _alternate_markers(node)
            return str(super().process_tag(node, parent_tags))
        # markdownify's search for white space to drop and newlines to merge would find none here.
        inner = parent_tags | {name} if name in ("a", "td") else parent_tags
        if name == "code":
            text = "".join(node.contents)
        elif name in ("ul", "ol", "li", "table"):
            text = ""  # how these join their children depends on what the children are
        else:
            text = self._join(node.contents, inner)
        if "html" in node.attrs:
            return f"<{name}>{text}</{name}>"
        return str(self.get_conv_fn_cached(name)(node, text, parent_tags))

    def _join(self, parts: list[Any], parent_tags: Tags) -> str:
        if len(parts) == 1 and isinstance(parts[0], str):
            return self.escape(parts[0], parent_tags)
        pieces: list[str] = []
        previous = ""
        for kind, run in groupby(parts, type):
            if kind is str:
                text = self.escape("".join(run), parent_tags)
                pieces.append(_gap_after(previous, text) + text)
                previous = ""
                continue
            for node in run:
                text = self.process_tag(node, parent_tags)
                if text[:1] == "[" and pieces and pieces[-1].endswith("!"):
                    pieces[-1] = pieces[-1][:-1] + escaping.ESCAPE + "!"
                pieces.append(_gap_after(previous, text) + text if previous == "math" else text)
                previous = node.name
        return "".join(pieces)

    def escape(self, text: str, parent_tags: Tags) -> str:
        return escaping.flag(text, in_link="a" in parent_tags)

    def convert_p(self, el: Node, text: str, parent_tags: Tags) -> str:
        text = escaping.escape_block_starts(escaping.settle(text))
        return str(super().convert_p(el, text, parent_tags))

    def convert_hN(self, n: int, el: Node, text: str, parent_tags: Tags) -> str:  # noqa: N802
        text = escaping.escape_heading(escaping.settle(text))
        return str(super().convert_hN(n, el, text, parent_tags))

    def convert_br(self, el: Node, text: str, parent_tags: Tags) -> str:
        return "<br>" if "td" in parent_tags else str(super().convert_br(el, text, parent_tags))

    def convert_code(self, el: Node, text: str, parent_tags: Tags) -> str:
        code = text.lstrip()
        span = str(super().convert_code(el, code, parent_tags))
        # Only a line of a code block in a cell begins with spaces.
        return span if code == text else span.replace(code, text, 1)

    def convert_a(self, el: Node, text: str, parent_tags: Tags) -> str:
        href = el.attrs["href"]
        if el.contents == [href] and _AUTOLINK.fullmatch(href):
            return f"<{href}>"
        return f"[{text}]({_target(href, el.attrs['title'])})"

    def convert_img(self, el: Node, text: str, parent_tags: Tags) -> str:
        alt = escaping.flag(" ".join(clean_text(el.attrs.get("alt", "")).split()), in_link=True)
        return f"![{alt}]({_target(el.attrs.get('src', ''), el.attrs.get('title'))})"

    def convert_pre(self, el: Node, text: str, parent_tags: Tags) -> str:
        return f"\n\n{escaping.fence(el.attrs['code'], el.attrs['language'])}\n\n"

    def convert_math(self, el: Node, text: str, parent_tags: Tags) -> str:
        return inline_formula(el.attrs["tex"])

    def convert_displaymath(self, el: Node, text: str, parent_tags: Tags) -> str:
        return f"\n\n{display_formula(el.attrs['tex'])}\n\n"

    def convert_noteref(self, el: Node, text: str, parent_tags: Tags) -> str:
        return f"[^{el.attrs['label']}]"

    def convert_note(self, el: Node, text: str, parent_tags: Tags) -> str:
        return f"\n\n[^{el.attrs['label']}]: {_indented(text.strip(), 4)}\n\n"

    def convert_blockquote(self, el: Node, text: str, parent_tags: Tags) -> str:
        if alert := el.attrs.get("data-alert"):
            gap = "\n" if el.contents[0].name == "p" else "\n\n"
            text = f"[!{alert}]{gap}{text.strip()}"
        return "\n" + str(super().convert_blockquote(el, text, parent_tags))

    def convert_list(self, el: Node, text: str, parent_tags: Tags) -> str:
        items = []
        is_loose = False
        is_second = bool(el.attrs.get("second"))
        expected = None
        for item in el.contents:
            if el.name == "ol":
                number = int(item.attrs["value"])
                # A list counts on from its first number, so a jump has to begin another list.
                is_second ^= expected not in (None, number)
                marker, expected = f"{number}{')' if is_second else '.'} ", number + 1
            else:
                marker = "* " if is_second else "- "
            body, has_gaps = self._item(item, parent_tags)
            is_loose |= has_gaps
            items.append(marker + _indented(body, len(marker)))
        return "\n\n" + ("\n\n" if is_loose else "\n").join(items) + "\n\n"

    convert_ul = convert_ol = convert_list

    def _item(self, item: Node, parent_tags: Tags) -> tuple[str, bool]:
        """An item's blocks, and whether blank lines had to part them."""
        _alternate_markers(item)
        pieces, previous, has_gaps = [], None, False
        for block in item.contents:
            if previous is not None:
                needs_gap = _needs_blank_line(previous, block)
                has_gaps |= needs_gap
                pieces.append("\n\n" if needs_gap else "\n")
            # After a bullet, `---` would make the whole line a rule.
            is_rule = block.name == "hr"
            pieces.append("___" if is_rule else self.process_tag(block, parent_tags).strip("\n"))
            previous = block
        lead = ""
        if (checked := item.attrs.get("data-checked")) is not None:
            lead = "[x] " if checked == "true" else "[ ] "
        elif label := item.attrs.get("data-label"):
            lead = escaping.escape_block_starts(f"{label}. ")
        if lead and item.contents[0].name != "p":
            lead += "\n"
        return lead + "".join(pieces), has_gaps

    def convert_table(self, el: Node, text: str, parent_tags: Tags) -> str:
        header, *rows = (self.process_tag(row, parent_tags) for row in el.contents)
        rules = (_ALIGNMENTS.get(cell.attrs["align"], "---") for cell in el.contents[0].contents)
        return "\n\n" + "\n".join([header, f"| {' | '.join(rules)} |", *rows]) + "\n\n"

    def convert_tr(self, el: Node, text: str, parent_tags: Tags) -> str:
        return "|" + text

    def convert_td(self, el: Node, text: str, parent_tags: Tags) -> str:
        text = escaping.settle(text).replace("|", "\\|")
        return str(super().convert_td(el, text, parent_tags)) if text else " |"


def _gap_after(name: str, text: str) -> str:
    """What must stand between a node and the text after it, lest the two be read as one."""
    if name == "noteref" and text.startswith(("(", ":")):  # a link, or a note's definition
        return escaping.ESCAPE
    if name == "math" and (text[:1].isdigit() or text.startswith(escaping.FORMULA)):
        return " "
    return ""


def _target(url: str, title: str | None) -> str:
    destination = escaping.link_destination(url)
    return f"{destination} {escaping.link_title(title)}" if title else destination


def _indented(text: str, width: int) -> str:
    """All lines but the first, indented."""
    return _LINE_START.sub("\n" + " " * width, text) if "\n" in text else text


def _needs_blank_line(previous: Node, block: Node) -> bool:
    if previous.name in HEADING_TAGS or "pre" in (previous.name, block.name):
        return previous.name == "table"
    begins_at_one = block.name == "ol" and block.contents[0].attrs["value"] == "1"
    interrupts = begins_at_one or block.name in ("ul", "blockquote")
    return not (interrupts and previous.name in ("p", *_LISTS))


def _alternate_markers(container: Node) -> None:
    """Two lists in a row stay two only if their markers differ."""
    previous = None
    for block in container.contents:
        if previous is not None and block.name in _LISTS and block.name == previous.name:
            is_ordered = block.name == "ol"
            numbers = [int(item.attrs["value"]) for item in previous.contents if is_ordered]
            jumps = sum(b != a + 1 for a, b in pairwise(numbers))
            ended_second = bool(previous.attrs.get("second")) ^ (jumps % 2 == 1)
            block.attrs["second"] = not ended_second
        previous = block
