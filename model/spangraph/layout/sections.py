"""Which sections each row of a table stands in."""

import re
from collections import Counter
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures import names_period
from spangraph.layout.wording import is_total

_EMPTY_ROW = re.compile(r"(?:commitments and contingen|contingencies and commit)", re.I)  # a row that never has figures
_WORD = re.compile(r"\w{4,}")


class Entry(NamedTuple):
    """A row's label, with all that its nesting depends on. It outlives the page, for tables that continue."""

    block: int  # or NONE for an unlabelled row
    text: str
    indent: float
    size: float
    bold: bool
    filled: bool  # the row has figures


class Open(NamedTuple):
    """A section that later rows may still fall in."""

    entry: Entry
    indent: float
    rank: tuple[bool, ...]  # of two sections at one indent, the greater holds the lesser
    indents: bool | None = None  # whether its rows are indented, once the first has been seen


def nest(entries: list[Entry], stack: list[Open]) -> list[tuple[int, int, int]]:
    """Each row's section, parent section and top section. `stack` holds the open ones, before and after.

    A section runs until a line as far left and as prominent, the end of its indented rows, or its total.
    """
    labelled = [entry for entry in entries if entry.block != NONE]
    indents = [entry.indent for entry in labelled if entry.filled] or [0.0]
    margin, deepest = min(indents), max(indents)
    repeats = Counter([entry.text for entry in labelled])
    sections = []
    position = 0
    for entry in entries:
        if entry.block == NONE:
            sections.append(_targets(stack))
            continue
        position += 1
        later = labelled[position : position + 2]
        indent, slack = entry.indent, 0.3 * entry.size
        total = entry.filled and is_total(entry.text)
        rank: tuple[bool, ...] = ()
        if not entry.filled:
            if indent > deepest + 2 * entry.size:  # centred, as "ASSETS" often is
                indent = margin - 2 * entry.size
            rank = _style(entry)
            leads = (
                bool(later) and not later[0].filled and later[0].indent < indent + slack and _style(later[0]) == rank
            )
            rank += (leads,)  # of two alike in a row, the first holds the second
            _close_for_section(stack, indent, slack, rank)
        elif stack:
            _close_for_row(stack, entry, slack, total, repeats[entry.text] > 1)
        if stack and stack[-1].indents is None:
            stack[-1] = stack[-1]._replace(indents=indent > stack[-1].indent + slack)
        sections.append(_targets(stack))
        if total:
            for depth in reversed(range(len(stack))):
                if _sums(entry, stack[depth].entry):
                    # Indented rows end where their indent does, unless a grander total steps in further still.
                    if not stack[depth].indents or _steps_in(later, indent + slack):
                        del stack[depth:]
                    break
        elif _heads(later, indent + slack) if entry.filled else not _EMPTY_ROW.match(entry.text):
            stack.append(Open(entry, indent, rank))
    return sections


def _style(entry: Entry) -> tuple[bool, ...]:
    return names_period(entry.text), entry.bold, entry.text.isupper()


def _targets(stack: list[Open]) -> tuple[int, int, int]:
    depth = len(stack)
    return (
        stack[-1].entry.block if depth else NONE,
        stack[-2].entry.block if depth > 1 else NONE,
        stack[0].entry.block if depth > 2 else NONE,
    )


def _close_for_section(stack: list[Open], indent: float, slack: float, rank: tuple[bool, ...]) -> None:
    while stack and (top := stack[-1]).indent > indent - slack:
        if top.indent < indent + slack and top.rank > rank:
            break
        stack.pop()


def _close_for_row(stack: list[Open], row: Entry, slack: float, total: bool, repeated: bool) -> None:
    """A row back at a section's own indent leaves it, unless it is its total or means nothing without it."""
    while stack and (top := stack[-1]).indent > row.indent - slack:
        if not top.entry.filled:
            if top.indent < row.indent + slack:
                if not top.indents or repeated or (total and _sums(row, top.entry)):
                    break
            elif top.indents is None:  # its rows hang left of it
                stack[-1] = top._replace(indent=row.indent)
                break
        stack.pop()


def _heads(later: list[Entry], indent: float) -> bool:
    """Whether a row with figures heads the rows below it. One indented row alone is more often a subtotal."""
    if not later or later[0].indent <= indent:
        return False
    inner = [entry for entry in later if entry.indent > indent and not is_total(entry.text)]
    return len(inner) == 2 or (bool(inner) and "%" in later[0].text)


def _steps_in(later: list[Entry], indent: float) -> bool:
    """Whether the next row is set further in, and is no part of the row above: "Gross margin" after its costs."""
    return bool(later) and later[0].filled and later[0].indent > indent and not _heads(later, indent)


def _sums(total: Entry, section: Entry) -> bool:
    """Whether a total closes a section: it repeats the section's words, or has none of its own."""
    own = set(_WORD.findall(total.text.lower())) - {"total"}
    theirs = set(_WORD.findall(section.text.lower()))
    return not names_period(section.text) and (not own or 2 * len(own & theirs) > min(len(own), len(theirs)))
