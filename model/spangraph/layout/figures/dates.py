"""Finding dates, years, quarters and lengths of time in a text, one at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from spangraph.layout.figures.words import COUNTS, DOUBTFUL_MONTHS, MONTHS, ORDINALS

TO_DATE = -2  # as a length: since the fiscal year began


class Named(NamedTuple):
    """What some words say of a period. Whatever they leave open is None."""

    year: int | None = None  # a calendar year if there is a month, else a fiscal year
    month: int | None = None
    day: int | None = None
    quarter: int | None = None  # the fiscal quarter with which the period ends
    months: int | None = None  # its length; 0 for "as of"
    back: int | None = None  # years before the period in hand: 1 for "a year ago", 0 for "this year"

    @property
    def is_placed(self) -> bool:
        return self.year is not None or self.month is not None or self.back is not None


class Mention(NamedTuple):
    start: int
    stop: int
    named: Named


_Build = Callable[[re.Match[str]], Named | None]
_Rule = tuple[re.Pattern[str], _Build]

_END = r"(?![.,]?\d| ?%)"
_YEAR = r"(?:19|20)\d\d(?![.,]?\d|%)"  # "2023 % of total" is a heading
_SHORT_YEAR = rf"(?:(?:19|20)\d\d[-/–](?=\d\d\b)|\d\d[-/](?=\d\d\b))?(?P<year>(?:19|20)?\d\d){_END}"
_WORD = r"[^\W\d_]{3,12}"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|º|°)?"
_COUNT = "|".join(sorted(COUNTS, key=len, reverse=True)) + r"|\d\d?"
_MONTHS = r"months?|mos\b|meses|mois|monate|mesi|maanden|månader"
_QUARTER = r"quarters?|qtr|trimestres?|quartals?|kwartaal|kvartalet"
_HALF = r"half(?:[- ]year)?|semestre|halbjahr(?:es)?|halfjaar"
_PART = rf"[- ](?:fiscal )?(?:(?P<half>{_HALF})|{_QUARTER})\b"
_NUMERIC = re.compile(r"(?P<a>[0-3]?\d)(?P<mark>[./-])(?P<b>[0-3]?\d)(?P=mark)(?P<year>(?:19|20)?\d\d)(?![./-]?\d)")
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911}


def _year(digits: str | None) -> int | None:
    if digits is None:
        return None
    year = int(digits)
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _date(year: int | None, month: int, day: str | int | None) -> Named | None:
    day = None if day is None else int(day)
    return Named(year, month, day) if 1 <= month <= 12 and (day is None or 1 <= day <= 31) else None


def _spelled(found: re.Match[str]) -> Named | None:
    parts = found.groupdict()
    name, year = parts["month"], _year(parts["year"] or parts.get("short"))
    if name not in MONTHS or (year is None and name in DOUBTFUL_MONTHS):
        return None
    return _date(year, MONTHS[name], parts.get("day"))


def _month_range(found: re.Match[str]) -> Named | None:
    first, last = (int(name) if name.isdecimal() else MONTHS.get(name, 0) for name in found.group("first", "last"))
    if not (1 <= first <= 12 and 1 <= last <= 12):
        return None
    return Named(_year(found["year"]), last, months=(last - first) % 12 + 1)


def _in_order(found: re.Match[str]) -> Named | None:
    parts = found.groupdict()
    year = _year(parts["year"])
    if era := parts.get("era"):
        year = _ERAS[era] + int(parts["year"])
    return _date(year, int(parts["month"]), parts.get("day"))


def _numeric(found: re.Match[str], day_first: bool | None) -> Named | None:
    a, b, year = int(found["a"]), int(found["b"]), _year(found["year"])
    if a > 12 or b > 12 or a == b:
        day_first = a > 12
    elif day_first is None and found["mark"] != ".":
        return Named(year)
    return _date(year, a, b) if day_first is False else _date(year, b, a)


def _part(number: int, is_half: bool, year: int | None = None) -> Named | None:
    if is_half:
        return Named(year, quarter=2 * number, months=6) if number <= 2 else None
    return Named(year, quarter=number, months=3)


def _coded_part(found: re.Match[str]) -> Named | None:
    return _part(int(found["number"]), found["code"] in "hs", _year(found["year"]))


def _spelled_part(found: re.Match[str]) -> Named | None:
    ordinal = found["ordinal"]
    return _part(ORDINALS.get(ordinal) or int(ordinal), bool(found["half"]))


def _length(found: re.Match[str]) -> Named:
    count = COUNTS.get(found["count"]) or int(found["count"])
    months = round(count * 12 / 52) if found["weeks"] else count
    return Named(quarter=months // 3 if found["first"] and months in (3, 6, 9) else None, months=months or None)


def _split_year(found: re.Match[str]) -> Named | None:
    """A year such as 2023/24 goes by the year in which it ends."""
    year = _year(found["year"])
    return Named(year) if year == int(found[0][:4]) + 1 else None


def _digit_part(found: re.Match[str]) -> Named | None:
    return _coded_part(found) if found["year"] or found[0][1:] in ("q", "h") else None


def _cjk_quarter(found: re.Match[str]) -> Named:
    quarter = "一二三四".find(found[1]) + 1 or int(found[1])
    return Named(quarter=quarter, months=3 * quarter if found[2] else 3)


def _rule(pattern: str, build: _Build | Named) -> _Rule:
    return re.compile(pattern), (lambda _: build) if isinstance(build, Named) else build


_CODE_YEAR = rf"(?:[ ./-]{{0,2}}(?:fy|cy)? ?'?{_SHORT_YEAR})?(?![^\W_])"
# "three" in "three and six months" is a length too, so the unit is only looked at.
_LENGTH = _rule(
    rf"(?P<first>first )?(?P<count>{_COUNT})"
    rf"(?=(?:-?,? (?:and|or|&|y|e) (?:the )?(?:{_COUNT}))?[- ](?:fiscal )?(?:(?P<weeks>week)|{_MONTHS}))"
    rf"(?:[- ](?:fiscal )?(?:weeks?|{_MONTHS}))?",
    _length,
)
_SPELLED_PART = _rule(
    rf"(?P<ordinal>{'|'.join(ORDINALS)}|[1-4])(?:st|nd|rd|th|er|e|\.?[º°o]|\.)?"
    rf"(?:{_PART}|(?=,? (?:and )?(?:second|third|fourth)(?:,? and \w{{5,6}})? quarters))",
    _spelled_part,
)
_AFTER_DIGIT = [
    _rule(r"(?P<year>(?:19|20)\d\d)([-/.])(?P<month>[01]?\d)\2 ?(?P<day>[0-3]?\d)(?!\d)", _in_order),
    _rule(r"(?:(?P<year>(?:19|20)\d\d) ?[年년] ?)?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일])?", _in_order),
    _rule(r"(?P<year>(?:19|20)\d\d)[ -]?(?P<code>[qh])(?P<number>[1-4])\b", _coded_part),
    _rule(rf"(?=\d{{4}}[-/–]\d\d\b){_SHORT_YEAR}", _split_year),
    _rule(rf"(?P<year>{_YEAR})(?![a-df-z]\w| (?:million|billion))", lambda found: Named(int(found["year"]))),
    _rule(
        rf"(?<!level )(?<!note ){_DAY}(?:\.? ?(?:de |of )?|[-/])(?P<month>{_WORD})\b(?!\.? \d\d?,)\.?"
        rf"(?:,? ?(?:del? )?[-/]?(?P<year>{_YEAR})|(?:[-/]| ?')(?P<short>\d\d)\b)?",
        _spelled,
    ),
    _rule(rf"(?P<number>[1-4]) ?(?P<code>[qth]|s(?=\d\d)){_CODE_YEAR}", _digit_part),
    _rule(
        rf"(?P<count>3|6|9|12)m[ ']?(?:fy ?)?{_SHORT_YEAR}",
        lambda found: Named(_year(found["year"]), quarter=int(found["count"]) // 3, months=int(found["count"])),
    ),
    _rule(rf"(?P<first>[01]?\d) ?[-–] ?(?P<last>[01]?\d)/(?P<year>{_YEAR})", _month_range),
    _rule(rf"(?P<month>[01]?\d)/(?P<year>{_YEAR})", _in_order),
    _LENGTH,
    _SPELLED_PART,
    _rule(r"(?<=(?<![\w'])')(?P<year>\d\d)\b(?![.,']\d|')", lambda found: Named(_year(found["year"]))),
]


_AFTER_MONTH = [
    _rule(
        rf"(?P<month>{_WORD})\.? ?{_DAY}(?![.,]?\d(?!\d\d\d)|[^\W\d])(?: ?,? ?(?P<year>{_YEAR}))?(?<![-'/]\d\d)",
        _spelled,
    ),
    _rule(rf"(?P<first>{_WORD})\.? ?[-–] ?(?P<last>{_WORD})\.?(?: ?(?P<year>{_YEAR})|(?! ?\d))", _month_range),
    _rule(
        rf"(?P<month>{_WORD})\.?(?:(?:,? (?:del? |of )?|[-/])?(?P<year>{_YEAR})|(?:[-/]| ?')(?P<short>\d\d)\b)",
        _spelled,
    ),
]
_ENDED = r"(?= ?(?:\(\w\) )?(?:end|to\b(?![- ]date)|then end|find|encerr|termin|clos))"
_FISCAL_YEAR = _rule(
    rf"(?:[fc]y ?'?|fiscal (?:year )?'){_SHORT_YEAR}", lambda found: Named(_year(found["year"]), months=12)
)
_QUARTER_ENDED = rf"quarter[- ]to[- ]date|qtd|(?:quarterly periods?|quarters?|trimestre)(?:{_ENDED}|(?= and ))"
_YEAR_BEFORE = r"(?:prior|previous|last|preceding)[- ](?:fiscal )?year\b|year[- ](?:ago|earlier)|vorjahr"
_AFTER_WORD: list[tuple[str, _Rule]] = [  # the words with which a rule can start, and the rule
    (" ".join(dict.fromkeys(re.split("[- ]", count)[0] for count in COUNTS)) + " first", _LENGTH),
    (" ".join(ORDINALS), _SPELLED_PART),
    ("q t h", _rule(rf"(?P<code>[qth])(?P<number>[1-4]){_CODE_YEAR}", _coded_part)),
    ("fy cy fiscal", _FISCAL_YEAR),
    ("year ytd acumulado", _rule(r"year[- ]to[- ]date|ytd|acumulado", Named(months=TO_DATE))),
    ("year years exercice", _rule(rf"\w+{_ENDED}(?! end\b)", Named(months=12))),
    ("exercício exercícios ejercicio ejercicios año años", _rule(rf"\w+{_ENDED}", Named(months=12))),
    ("full fy ltm ttm geschäftsjahr", _rule(r"full[- ](?:fiscal )?year|\w+\b(?<!full)", Named(months=12))),
    ("quarter quarters quarterly qtd trimestre", _rule(_QUARTER_ENDED, Named(months=3))),
    ("quarter", _rule(r"(?:(?<=current )|(?<=this )|(?<=the ))quarter\b", Named(months=3, back=0))),
    ("half", _rule(r"half[- ]years?", Named(months=6))),
    ("month", _rule(rf"month{_ENDED}(?! end\b)", Named(months=1))),
    (
        "as at al au zum",
        _rule(r"as (?:of|at|on)\b|at(?: (?:the )?end of| year[- ]end)?\b|a[lu](?= \d)|zum(?= \d)", Named(months=0)),
    ),
    ("prior previous last preceding year vorjahr", _rule(_YEAR_BEFORE, Named(back=1))),
    ("current this", _rule(r"(?:current|this)[- ](?:fiscal )?year", Named(back=0))),
]
_AFTER_CJK = [
    _rule(r"(?P<era>令和|平成|民國) ?(?P<year>\d{1,3}) ?年 ?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?日)?", _in_order),
    _rule(r"第 ?([1-4１-４一二三四]) ?(?:四半期|季度?)(累計)?", _cjk_quarter),
]


def _index_rules() -> dict[str, list[_Rule]]:
    rules = {word: list(_AFTER_MONTH) for word in MONTHS} | dict.fromkeys("令平民第", _AFTER_CJK)
    for words, rule in _AFTER_WORD:
        for word in words.split():
            rules.setdefault(word, []).append(rule)
    return rules


_RULES = _index_rules()  # by the word with which a mention starts, so that most words cost one look-up
_DIGIT = re.compile(r"\d")
_TOKEN = re.compile(r"[a-zà-ž]+|[$€£]? ?\d[\d,.]*|[令平民第]")


def find_mentions(text: str, day_first: bool | None = None) -> Iterator[Mention]:
    """The mentions of time in a text that is already `folded`. `day_first` settles a date such as 01/04/2024."""
    if not _DIGIT.search(text) and _RULES.keys().isdisjoint(_TOKEN.findall(text)):
        return
    done = 0
    for token in _TOKEN.finditer(text):
        word = token[0]
        rules = _RULES.get(word)
        if rules is None and not (word[0].isdigit() or word[0] == " "):
            continue
        start = token.start() + (word[0] == " ")
        if start < done:
            continue
        if rules is None:
            if (found := _NUMERIC.match(text, start)) and (named := _numeric(found, day_first)):
                done = found.end()
                yield Mention(start, done, named)
                continue
            rules = _AFTER_DIGIT
        for pattern, build in rules:
            if (found := pattern.match(text, start)) and (named := build(found)):
                done = found.end()
                yield Mention(start, done, named)
                break


def puts_day_first(texts: Iterable[str]) -> bool | None:
    """The order that a document's unambiguous numeric dates follow, if it has any."""
    votes = sum(
        (int(found["a"]) > 12) - (int(found["b"]) > 12)
        for text in texts
        if "/" in text or text.count("-") > 1
        for found in _NUMERIC.finditer(text)
        if not text[found.start() - 1 : found.start()].isdigit()
    )
    return votes > 0 if votes else None
