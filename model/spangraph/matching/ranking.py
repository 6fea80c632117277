"""Evidence that vectors leave out on purpose, applied to a search's cosines.

A vector holds neither a figure's digits nor its calendar date, or last year's figure would find its own repeat in
next year's comparative column. Yet within one document an equal figure is good evidence, and words may name a year.
"""

from collections.abc import Sequence
from datetime import date

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import NONE, Document, Role
from spangraph.layout.figures.dates import TO_DATE, Named
from spangraph.layout.figures.numbers import read_number
from spangraph.matching.arithmetic import amounts, significant_digits
from spangraph.matching.periods import months_back
from spangraph.report import Place

# All were chosen on held-out training companies.
_PULL = (0.0, 0.7, 0.8, 0.9)  # by significant digits: how much of the way to a score of 1 an equal figure goes
_OTHER_PERIOD = 0.2  # the cost of a period that is not the one asked for. An unknown one costs half
_PROSE = (0.1, 0.1, 0.1, 0.05)  # by the words in a query: the cost of a line of prose. So few words name a figure
_OFF_CORNER = 0.3  # for each of a row label and a heading that do not fit an analogy


def favour_equal_figures(document: Document, span: int, spans: Ints, scores: Floats) -> Floats:
    """Raise the spans that show the same amount as `span`, as far as it is printed: 13,612 for "$13.6 billion"."""
    number, size = read_number(document.text[span]), abs(document.value[span])
    if number is None or not size > 0:
        return scores
    scale, scales, sizes = int(document.scale[span]), document.scale[spans], np.abs(document.value[spans])
    shift = np.where((scales == NONE) | (scale == NONE), 0, scales - scale)
    gap = np.abs(sizes * 10.0**shift - size)
    decimals = (number.point if number.point.size == size else number.comma).decimals
    rounding = 0.5 * np.maximum(10.0**-decimals, np.minimum(10.0**shift, size / 50) * (shift > 0))
    digits = int(significant_digits(amounts(np.array(size))))
    exact = (gap < 1e-9 * size) | ((sizes == size) & (size >= 1000))  # so long a figure outweighs a doubtful scale
    end, ends = document.end[span], document.end[spans]
    pulls = _PULL[min(digits, len(_PULL) - 1)] * np.select([exact, gap <= rounding * 1.001], [1.0, 0.9], 0.0)
    pulls *= np.where((ends == end) | (ends == NONE) | (end == NONE), 1, 0.7)
    raised: Floats = scores + pulls * (1 - scores)
    return raised


def favour_corner(given: Sequence[Place], document: Document, spans: Ints, scores: Floats) -> Floats:
    """Lower the spans that lack the row label or heading that an analogy implies.

    Where `a` and `c` share one, the answer shares it with `b`, and the other way round. Neighbouring years' vectors
    are close, so the sum alone now and then lands a column off.
    """
    a, b, c = ((context.row, context.column) for context in (place.span.context for place in given))
    for part in range(2):
        if wanted := b[part] if a[part] == c[part] else c[part] if a[part] == b[part] else None:
            differs = [i == NONE or document.phrases[i] != wanted for i in document.context[spans, part].tolist()]
            scores = scores - _OFF_CORNER * np.array(differs, np.bool_)
    return scores


def _mismatch(found: Ints, wanted: int) -> Floats:
    return np.where(found == NONE, 0.5, found != wanted)


def favour_figures(document: Document, words: int, spans: Ints, scores: Floats) -> Floats:
    """Lower the lines of prose that merely mention what a few words ask for."""
    lowered: Floats = scores - (_PROSE[words] if words < len(_PROSE) else 0) * (document.role[spans] == Role.PROSE)
    return lowered


def favour_period(document: Document, asked: Named, spans: Ints, scores: Floats) -> Floats:
    """Lower the figures of other periods than the words name, which is the document's own if they name none."""
    end, months = document.end[spans], document.months[spans]
    if asked.month is not None and asked.year is not None:
        middle = date(asked.year, asked.month, 1).toordinal() + (asked.day or 28) - 1
        cost = np.where(end == NONE, 0.5, np.abs(end - middle) > 14)
    elif asked.year is not None:
        cost = _mismatch(document.year[spans], asked.year)
    else:
        cost = 0.5 * _mismatch(document.year[spans], document.period_year - (asked.back or 0))
    if asked.month is None and NONE not in (document.period_end, document.period_months):
        # Within a year, the quarter that is named, or else the one that the document reports.
        own = document.period_months // 3
        quarter = (own - np.rint(months_back(document.period_end, end) / 3) - 1) % 4 + 1
        cost = cost + (1.0 if asked.quarter else 0.15) * ((end != NONE) & (quarter != (asked.quarter or own)))
    if asked.months:
        wanted = document.period_months if asked.months == TO_DATE else asked.months
        cost = cost + 0.5 * np.where(months == 0, 0, _mismatch(months, wanted))
    else:  # the period that the document is about: the year in an annual report, the quarter in a quarter's
        cost = cost + 0.15 * ((months > 0) & (months != (12 if document.period_months == 12 else 3)))
    lowered: Floats = scores - _OTHER_PERIOD * cost * document.is_number[spans]
    return lowered
