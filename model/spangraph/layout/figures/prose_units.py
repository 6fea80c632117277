"""The scale and unit of figures inside sentences and labels."""

import re
from typing import NamedTuple

from spangraph.layout.figures.currencies import NAME, currency_in
from spangraph.layout.figures.numbers import Amount
from spangraph.layout.figures.scales import SILENT, Stated, read_statement, scale_after
from spangraph.layout.figures.units import (
    BASIS_POINTS,
    MOST_SHARES,
    PER_SHARE,
    PERCENT,
    POINTS,
    SHARES,
    TIMES,
    Measure,
    is_currency,
    unit_of,
)

_UNIT_AFTER = re.compile(
    r" {0,2}(?:(?P<points>percentage points?|p\.p\.|pp\b)|(?P<percent>percent|per cent|por ciento|por cento|prozent)"
    r"|(?P<basis>basis points?|bps?\b)|(?P<per_share>(?:per|a) (?:[\w-]+ ){0,3}?share\b|/share)"
    r"|(?P<shares>(?:(?!of |in |and )[\w-]+ ){0,3}?(?:shares|options|[rp]sus|warrants)\b)"
    rf"|(?P<time>-?(?:years?|months?|days?)\b)|(?P<times>x\b|times\b)|(?:of |de |d')?(?P<currency>{NAME})(?![a-z]))"
)
_UNITS = {
    "points": POINTS,
    "percent": PERCENT,
    "basis": BASIS_POINTS,
    "shares": SHARES,
    "times": TIMES,
}
_PER_SHARE_BEFORE = re.compile(  # anywhere earlier in the sentence, for a figure with cents and no scale word
    r"(?:per[- ](?:\w+ ){0,2}share|\beps\b|par value|price|average [\w -]{0,24}fair value)(?:(?!\. ).)*$"
)
_PAR = re.compile(r"(?:par|stated) value,?(?: of)? $")
_RANGE = re.compile(r" ?(?:to|and|-|–) ?")
_LARGEST_SCALED = 1e8  # a figure this long is written out in full


class Figure(NamedTuple):
    span: int
    start: int  # in the whole text of its block
    stop: int
    amount: Amount


class Quantity(NamedTuple):
    """A figure with the words that belong to it, as in "$13.6 billion" or "2.5 million shares"."""

    span: int
    start: int
    stop: int
    size: float
    measure: Measure


def measure_figures(text: str, figures: list[Figure], around: Stated) -> list[Quantity]:
    """Measure the figures of one block. Those without a scale word take the scale that is stated `around` them."""
    if around is SILENT and "(in " in text:
        around = read_statement(text)
    bare = [figure.amount.size for figure in figures if not figure.amount.mark]
    share_scale = around.shares if around.shares is not None or around.only_money else around.money
    if share_scale is None or max(bare, default=0) * 10**share_scale > 100 * MOST_SHARES or "share" not in text:
        share_scale = 0
    names_shares = "shares" in text
    quantities: list[Quantity] = []
    for figure in reversed(figures):
        amount = figure.amount
        scale, unit, stop = _own_words(text, figure)
        if scale is None and stop == figure.stop and quantities:
            scale, unit = _shared_words(text, figure, unit, quantities[-1]) or (None, unit)
        if scale is None and unit and is_currency(unit):
            is_price = amount.decimals >= 2 and _PER_SHARE_BEFORE.search(text, max(0, figure.start - 240), figure.start)
            is_par = text.startswith(" par ", stop) or _PAR.search(text, max(0, figure.start - 20), figure.start)
            if is_par or is_price:
                unit += PER_SHARE
            elif amount.decimals < 2 and amount.size < _LARGEST_SCALED:
                scale = around.money
        elif scale is None and (unit == SHARES or (unit is None and names_shares)):
            scale = share_scale
        quantities.append(
            Quantity(figure.span, figure.start, stop, amount.size * 10 ** (scale or 0), Measure(scale or 0, unit))
        )
    return quantities[::-1]


def _own_words(text: str, figure: Figure) -> tuple[int | None, str | None, int]:
    """The scale and unit that a figure's signs and the words after it give, and where those words end."""
    mark = figure.amount.mark
    unit = unit_of(mark)
    scale, stop = scale_after(text, figure.stop, is_currency(unit)) or (None, figure.stop)
    words = _UNIT_AFTER.match(text, stop)
    if words and words["per_share"] and scale is None:
        return 0, unit and unit + PER_SHARE, words.end()
    if words and not mark and not words["per_share"]:
        unit = _UNITS.get(words.lastgroup or "") or currency_in(words[0]) or words[0].strip(" -s") + "s"
        return scale, unit, words.end()
    return scale, unit, stop


def _shared_words(text: str, figure: Figure, unit: str | None, following: Quantity) -> Measure | None:
    """The first end of "$5 to $7 million" or "3 to 5 years" shares the words of the second."""
    gap = _RANGE.fullmatch(text, figure.stop, following.start)
    shared = following.measure
    if not gap or (unit and not (shared.unit or "").startswith(unit)):
        return None
    is_range = "and" not in gap[0] or "between" in text[max(0, figure.start - 9) : figure.start]
    is_pair = "respectively" in text and unit == shared.unit  # "$151 and $146 million, respectively"
    if shared.scale and (figure.amount.size >= 1000 or not (is_range or is_pair or shared.unit == SHARES)):
        return None
    return shared
