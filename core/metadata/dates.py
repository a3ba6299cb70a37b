"""Reading a date as people write it. An ambiguous date is not guessed at."""

import re
from datetime import date
from functools import cache

EARLIEST_YEAR = 1900  # 0001 and the like are what templates print for no date

# How each month's name begins in English, German, Dutch, the Romance and Nordic languages,
# Polish, Czech, Russian, Ukrainian, Turkish, Finnish, Indonesian and Greek.
_MONTHS = (
    "jan january januar jänner januari janvier janv enero ene gennaio gen janeiro ianuarie "
    "stycznia ledna января янв січня ocak tammikuuta ιανουαρίου",
    "feb february februar februari février févr fév febrero febbraio fevereiro fev februarie "
    "lutego února февраля фев лютого şubat helmikuuta φεβρουαρίου",
    "mar march märz mär mrz maart mrt mars marts marzo março martie maret "
    "marca března марта мар березня mart maaliskuuta μαρτίου",
    "apr april avril avr abril abr aprile aprilie "
    "kwietnia dubna апреля апр квітня nisan huhtikuuta απριλίου",
    "may mai mei maj mayo maggio mag maio maja května мая травня mayıs toukokuuta μαΐου",
    "jun june juni juin junio giugno giu junho iunie "
    "czerwca června июня червня haziran kesäkuuta ιουνίου",
    "jul july juli juillet juil julio luglio lug julho iulie "
    "lipca července июля липня temmuz heinäkuuta ιουλίου",
    "aug august augustus augusti août agosto ago agustus "
    "sierpnia srpna августа авг серпня ağustos elokuuta αυγούστου",
    "sep sept september septembre septiembre settembre set setembro septembrie "
    "września září сентября сен вересня eylül syyskuuta σεπτεμβρίου",
    "oct october okt oktober octobre octubre ottobre ott outubro out octombrie "
    "października října октября окт жовтня ekim lokakuuta οκτωβρίου",
    "nov november novembre noviembre novembro noiembrie "
    "listopada listopadu ноября ноя листопада kasım marraskuuta νοεμβρίου",
    "dec december dez dezember desember décembre déc diciembre dic dicembre dezembro decembrie "
    "grudnia prosince декабря дек грудня aralık joulukuuta δεκεμβρίου",
)
_MONTH = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)"
_NAME = r"(?P<name>[^\W\d_]{3,12})"
_FORMS = (
    rf"{_YEAR}(?:[-/]|\. ?| ?[年년] ?)(?P<month>\d\d?)(?:[-/]|\. ?| ?[月월] ?){_DAY}",
    rf"{_DAY}(?:st|nd|rd|th|er|[.º°])?[ -]?(?:de |of )?{_NAME}\.?,?[ -](?:del? )?{_YEAR}",
    rf"(?<![^\W\d_]){_NAME}\.? {_DAY}(?:st|nd|rd|th)?(?:, ?| )(?:\d\d:\d\d:\d\d \w+ )?{_YEAR}",
    rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}",
    rf"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]{_YEAR}",
    r"(?<!\.)(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<short_year>[0-3]\d)(?!\.\d)",
    rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:T?\d{{4,6}})?$",
)
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?!\d)")
MAY_HOLD_A_DATE = re.compile(r"(?:19|20)\d\d|\d\.\d\d\.\d")


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE) for form in _FORMS]


def find_date(text: str, language: str | None = None) -> str | None:
    """The first date in `text`, as YYYY-MM-DD. `language` settles what 01/02/2024 means."""
    if iso := _ISO.match(text):
        return valid_date(*map(int, iso.groups()))
    if not MAY_HOLD_A_DATE.search(text):
        return None
    found = sorted(
        (match.start(), day)
        for pattern in _patterns()
        for match in pattern.finditer(text)
        if (day := _date_of(match.groupdict(), language))
    )
    return found[0][1] if found else None


def locate_date(text: str) -> tuple[int, int] | None:
    """Where the first date in `text` begins and ends."""
    matches = (match for pattern in _patterns() for match in pattern.finditer(text))
    return min(
        (match.span() for match in matches if _date_of(match.groupdict(), "en-US")), default=None
    )


def _date_of(parts: dict[str, str], language: str | None) -> str | None:
    year = int(parts.get("year") or "20" + parts["short_year"])
    if "first" not in parts:
        month = _MONTH.get(parts["name"].lower(), 0) if "name" in parts else int(parts["month"])
        return valid_date(year, month, int(parts["day"]))
    first, second = int(parts["first"]), int(parts["second"])
    month_first, day_first = valid_date(year, first, second), valid_date(year, second, first)
    if not (month_first and day_first) or first == second:
        return month_first or day_first
    if language in (None, "en"):
        return None
    return month_first if language == "en-US" else day_first


def valid_date(year: int, month: int, day: int) -> str | None:
    try:
        text = date(year, month, day).isoformat()
    except ValueError:
        return None
    return text if year >= EARLIEST_YEAR and text != "1970-01-01" else None
