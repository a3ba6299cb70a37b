"""The flags that several commands share."""

import argparse
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clipdown.options import ReadOptions
    from clipdown.reader import Reader


def _value(metavar: str, summary: str, kind: type = str) -> dict[str, Any]:
    return {"metavar": metavar, "help": summary, "type": kind}


def _switch(summary: str, value: bool = True) -> dict[str, Any]:
    return {"action": "store_const", "const": value, "help": summary}


_PAGE_FLAGS = {
    "--mode": _value("MODE", "auto (the default), static, browser, or tab for your own browser"),
    "--scope": _value("SCOPE", "main (the default), or page for menus and footers too"),
    "--select": _value("CSS", "convert only what this matches"),
    "--exclude": _value("CSS", "leave out what this matches"),
    "--wait-for": _value("CSS", "render the page, and wait until this appears"),
    "--timeout": _value("SECONDS", "give up on a page after this long (default 30)", float),
    "--tab": _value("ID", "with --mode tab, one of `clipdown tabs`"),
    "--no-links": _switch("keep the text of links without their addresses", False),
    "--no-images": _switch("leave out pictures", False),
    "--front-matter": _switch("start with the title, address and date as YAML"),
}
_VIEW_FLAGS = {
    "--max-tokens": _value("N", "return whole blocks up to this size, and a cursor", int),
    "--cursor": _value("C", "go on from where an earlier part ended"),
    "--section": _value("S", "return one section, by its heading"),
    "--query": _value("Q", "return the passages that match best"),
    "--outline": _switch("list the headings with their sizes"),
    "--fresh": _switch("fetch again, even if a kept copy is current"),
    "--explain": _switch("say what was left out, and why"),
}


def _option_name(flag: str) -> str:
    return flag.removeprefix("--").removeprefix("no-").replace("-", "_")


def add_read_options(
    parser: argparse.ArgumentParser, *, views: bool = True, without: Container[str] = ()
) -> None:
    """`views` adds the options that return a part of a page; `without` names flags to omit."""
    groups = {"reading a page": _PAGE_FLAGS} | ({"long pages": _VIEW_FLAGS} if views else {})
    for title, flags in groups.items():
        group = parser.add_argument_group(title)
        for flag, details in flags.items():
            if flag not in without:
                group.add_argument(flag, dest=_option_name(flag), **details)


def read_options(arguments: argparse.Namespace) -> "ReadOptions":
    """The options that were given, for `Reader.read` or `Options.parse`, which check them."""
    names = map(_option_name, _PAGE_FLAGS | _VIEW_FLAGS)
    given: Any = {
        name: value for name in names if (value := getattr(arguments, name, None)) is not None
    }
    options: ReadOptions = given
    return options


def add_access_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("access (repeat for more hosts)")
    for flag, summary in {
        "--allow-private": "let this host be reached although its address is private",
        "--ignore-robots": "do not consult robots.txt on this site of your own",
    }.items():
        group.add_argument(flag, action="append", default=[], metavar="HOST[:PORT]", help=summary)


def make_reader(
    arguments: argparse.Namespace, typed_urls: Iterable[str] = (), **settings: Any
) -> "Reader":
    """A Reader under the access flags. A person who types URLs may reach those hosts too."""
    from clipdown.reader import Reader
    from clipdown.urls import parse_url

    typed = [parse_url(url).host_subcomponent or "" for url in typed_urls]
    settings.setdefault("person", bool(typed))
    return Reader(
        allow_private=[*arguments.allow_private, *typed],
        ignore_robots=arguments.ignore_robots,
        **settings,
    )
