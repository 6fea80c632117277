"""Units, and the words by which a heading or label gives one."""

import re
from functools import lru_cache
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.currencies import currency_in, currency_of
from spangraph.layout.figures.scales import SILENT, Stated, read_statement

PERCENT, SHARES, PER_SHARE = "percent", "shares", "/share"
POINTS, BASIS_POINTS, TIMES, YEARS = "percentage points", "basis points", "times", "years"
MOST_SHARES = 5e10  # more than any listed company has, bar a handful

_MARKS = {"%": PERCENT, "x": TIMES, "×": TIMES, "bp": BASIS_POINTS, "bps": BASIS_POINTS}
_CUES = [
    re.compile(pattern)
    for pattern in (
        # per_share
        r"\bper[- ](?:[\w.-]+ ){0,4}?(?:share|unit|ads|adr|option|warrant|award)|/ ?share|\b[ed]ps\b"
        r"|(?:exercise|share|stock|average|grant|option) price|grant[- ]date fair|average (?:\w+ ){0,2}fair value"
        r"|por a[cç]|par action|je aktie|per azione|[1１]株当たり|每股",
        # only_per_share
        r"^(?!.*(?:\d|used|for |comput|calcul|numerator)).*per share\W*$",
        # shares
        r"\bshares\b|\bnumber of (?:\w+ ){0,2}(?:options|units|awards|warrants)|\bshare count|\b[rp]sus\b"
        r"|(?:stock|share|performance) units|^(?:stock )?(?:options|units|awards|number)(?: \(|$)"
        r"|\bdenominator|dilutive|\bações\b|\bacciones\b|株式数",
        # percent
        r"%|\bpercent|\bper cent|\bpct\b",
        # rate
        r"\b(?:rates?|margin|yield|volatility|return on|growth)\b",
        # years
        r"\((?:years|yrs)\)|\bin years\b|\b(?:expected|remaining|useful|contractual) (?:\w+ )?(?:life|term)",
        # counts
        r"\bnumber of\b|\bno\. of\b|headcount|^(?:total )?employees$|\bquantity$",
    )
]
# Part of every cue above. Most labels have none, and are spared the rest.
_ANY_CUE = re.compile(
    r"per[- c]|share|ps\b|price|fair|por a|par a|aktie|[株股%]|number|sus\b|units|options|awards|denomin|dilut|ações"
    r"|acciones|pct|rate|margin|yield|volat|return|growth|years|yrs|life|term|no\.|headcount|employees|quantity"
)
_EXCEPTION = re.compile(r"except\b[^()]*|\d ?%")  # and "5.25% notes" are no percentage


class Measure(NamedTuple):
    scale: int = NONE
    unit: str | None = None  # a currency may still be a sign that several share


class Cues(NamedTuple):
    """What a heading or label says that its figures measure."""

    stated: Stated = SILENT
    currency: str | None = None
    per_share: bool = False
    only_per_share: bool = False  # "Dividends per share", not "Net income used for earnings per share"
    shares: bool = False
    percent: bool = False
    rate: bool = False
    years: bool = False
    counts: bool = False


@lru_cache(maxsize=1 << 11)
def read_cues(text: str) -> Cues:
    stated = read_statement(text)
    is_unit = "/" not in text and (len(text) < 9 or ("(" in text and not any(map(str.isdigit, text))))
    currency = stated.currency or (currency_in(text) if is_unit else None)
    if not _ANY_CUE.search(text):
        return Cues(stated, currency)
    text = _EXCEPTION.sub("", text)
    return Cues(stated, currency, *(bool(pattern.search(text)) for pattern in _CUES))


@lru_cache(maxsize=256)
def unit_of(mark: str) -> str | None:
    """The unit of a sign that is printed with a number."""
    return (_MARKS.get(mark) or currency_of(mark) or POINTS) if mark else None


def is_currency(unit: str | None) -> bool:
    return unit is not None and (len(unit) < 3 or (len(unit) == 3 and unit.isupper()))
