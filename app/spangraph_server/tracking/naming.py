"""What a pick is called, in words that stay true in every issue of a report."""

import re

from spangraph.layout.document import NONE, Edge, Kind
from spangraph.matching.periods import UNKNOWN, Extent, Periods
from spangraph.matching.wording import timeless_words
from spangraph.report import Place
from spangraph_server.problems import Problem
from spangraph_server.text import one_line

MAX_LABEL = 200
_AROUND = 7, 4  # words of a sentence that are kept before and after its figure
_LENGTH = re.compile(r"balance|quarter|year|year to date|[0-9]+ months")  # as `_role_of_period` words it


def typed_name(typed: str) -> str:
    """A tracker's name or a pick's label, as it is stored."""
    name = one_line(typed).strip()
    if not 0 < len(name) <= MAX_LABEL:
        raise Problem("invalid_request", f"A name needs 1 to {MAX_LABEL} printable characters, not {len(name)}.")
    return name


def label_of(place: Place) -> str:
    """A cell's section and row, or a figure's sentence with a gap where it stands."""
    document, span = place.report.document, place.span
    row, section = span.context.row, span.context.section
    if document.kind[place.index] == Kind.FIGURE:
        label = _sentence(place)
    elif span.value is None or not (row or section):
        label = span.text if span.value is None else span.context.title or span.text
    else:
        label = (
            f"{section}: {row or 'total'}"
            if section and section.casefold() not in (row or "").casefold()
            else row or ""
        )
    return one_line(label)[:MAX_LABEL]


def qualifier_of(place: Place) -> str:
    """What tells a figure from the others in its row, such as "Americas, year to date, year before"."""
    parts = _heading(place.span.context.column or ""), *_role_of_period(place)
    return one_line(", ".join(filter(None, parts)))[:MAX_LABEL]


def keeps_length(place: Place, qualifier: str) -> bool:
    """Whether a figure can stand in for a pick that has this qualifier. A first quarter cannot for a year to date."""
    named, length = list(filter(_LENGTH.fullmatch, qualifier.split(", "))), _role_of_period(place)[0]
    return not (named and length) or length in named


def _sentence(place: Place) -> str:
    document = place.report.document
    host, start = int(document.edges[place.index, Edge.HOST]), int(document.offset[place.index])
    lines = [
        line
        for line in document.on_page(int(document.page[host]))
        if document.block[line] == document.block[host] and document.kind[line] != Kind.FIGURE
    ]
    text = document.text[host]
    before = " ".join([*(document.text[line] for line in lines if line < host), text[:start]])
    rest = text[start + len(document.text[place.index]) :]
    after = " ".join([rest, *(document.text[line] for line in lines if line > host)])
    return " ".join(
        [*before.rpartition(". ")[2].split()[-_AROUND[0] :], "___", *after.partition(". ")[0].split()[: _AROUND[1]]]
    )


def _heading(heading: str) -> str:
    """Without its dates and periods. Small words and numbers stay inside a name, as in "Level 2" and "% of sales"."""
    words, kept = heading.split(), []
    named = [bool(timeless_words(word)) or word in ("%", "$") for word in words] + [False]
    for i, word in enumerate(words):
        if named[i] or (named[i - 1] and (named[i + 1] or (len(word) == 1 and word.isdigit()))):
            kept.append(word)
    return " ".join(kept).strip(" ,")


def _role_of_period(place: Place) -> tuple[str, str]:
    document = place.report.document
    period = Periods.of(document, slice(place.index, place.index + 1))
    extent, back, months = period.extent[0], int(period.back[0]), document.months[place.index]
    if extent == Extent.YEAR_END and back < 12:
        return "balance", "last year end"
    if months in (NONE, 0, 3) or (months == 12 and extent != Extent.OTHER):
        length = {NONE: "", 0: "balance", 3: "quarter", 12: "year"}[int(months)]
    else:
        length = "year to date" if extent == Extent.YEAR_TO_DATE else f"{months} months"
    if back in (UNKNOWN, 0):
        return length, ""
    count, unit = (abs(back), "month") if back % 12 else (abs(back) // 12, "year")
    return length, f"{unit if count == 1 else f'{count} {unit}s'} {'before' if back > 0 else 'ahead'}"
