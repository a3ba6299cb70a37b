"""The options of a read. Every interface takes these names and checks them here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from clipdown.errors import InvalidRequestError

Mode = Literal["auto", "static", "browser", "tab"]
Scope = Literal["main", "page"]

DEFAULT_TIMEOUT = 30.0
MAX_TIMEOUT = 3600.0


class ConvertOptions(TypedDict, total=False):
    """`Options` as keyword arguments, for type checkers."""

    select: str | None
    exclude: str | None
    links: bool
    images: bool
    front_matter: bool
    max_tokens: int | None
    cursor: str | None
    section: str | None
    query: str | None
    outline: bool
    explain: bool


class ReadOptions(ConvertOptions, total=False):
    mode: Mode
    scope: Scope
    wait_for: str | None
    timeout: float
    fresh: bool
    tab: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    mode: Mode = "auto"
    scope: Scope = "main"
    select: str | None = None
    exclude: str | None = None
    wait_for: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    links: bool = True
    images: bool = True
    front_matter: bool = False
    max_tokens: int | None = None
    cursor: str | None = None
    section: str | None = None
    query: str | None = None
    outline: bool = False
    fresh: bool = False
    explain: bool = False
    tab: str | None = None

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        """Check options from a caller. A null or an empty string means the default."""
        for name in given.keys() - _RULES.keys():
            raise InvalidRequestError(f"There is no option {name!r}. Use: {', '.join(_RULES)}.")
        values = {name: value for name, value in given.items() if value not in (None, "")}
        for name, value in values.items():
            expected, is_valid = _RULES[name]
            if not is_valid(value):
                raise InvalidRequestError(f"{name} must be {expected}, not {value!r:.80}.")
        options = cls(**values)
        if options.wait_for and options.mode == "static":
            raise InvalidRequestError("wait_for needs a browser. Use it without mode static.")
        if options.tab and options.mode != "tab":
            raise InvalidRequestError("tab names one of the user's tabs. Use it with mode tab.")
        return options


_Rule = tuple[str, Callable[[Any], bool]]


def _one_of(choices: tuple[str, ...]) -> _Rule:
    return "one of " + ", ".join(choices), lambda value: value in choices


def _is_seconds(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value <= MAX_TIMEOUT


_TEXT: _Rule = "a string", lambda value: isinstance(value, str)
_FLAG: _Rule = "true or false", lambda value: isinstance(value, bool)
_RULES: dict[str, _Rule] = {
    "mode": _one_of(get_args(Mode)),
    "scope": _one_of(get_args(Scope)),
    "select": _TEXT,
    "exclude": _TEXT,
    "wait_for": _TEXT,
    "timeout": (f"a number of seconds above 0, at most {MAX_TIMEOUT:g}", _is_seconds),
    "links": _FLAG,
    "images": _FLAG,
    "front_matter": _FLAG,
    "max_tokens": ("a whole number above 0", lambda value: type(value) is int and value > 0),
    "cursor": _TEXT,
    "section": _TEXT,
    "query": _TEXT,
    "outline": _FLAG,
    "fresh": _FLAG,
    "explain": _FLAG,
    "tab": _TEXT,
}
