"""Reading what a caption, heading or label says of the scale and currency of other figures."""

import re
from functools import lru_cache
from typing import NamedTuple

from spangraph.layout.figures.currencies import NAME, currency_in

_WORDS = {
    3: "thousand thousands thous thsd tsd miles milhares mil milliers tausend migliaia duizenden tusental tys 千",
    4: "万 萬",
    5: "lakh lakhs lac lacs",
    6: "million millions millones millón milhões milhão milhoes millionen mio milioni miljoen miljoenen miljoner "
    "mill mln mn 百万 百萬 백만",
    7: "crore crores cr",
    8: "億 亿 억",
    9: "billion billions bilhões bilhão bilhoes milliard milliards milliarden mrd mds miliardi miljard bil bn bln 十億",
    12: "trillion trillions trilhões trilhão tn trn 兆",
}
POWERS = {word: power for power, words in _WORDS.items() for word in words.split()}
POWERS |= {"miles de millones": 9, "mil millones": 9, "mil milhões": 9}
_SHORT = {"k": 3, "t": 3, "m": 6, "mm": 6, "mi": 6, "b": 9, "bi": 9, "md": 9}
_WORD = "|".join(sorted(POWERS, key=len, reverse=True))

_AFTER_FIGURE = re.compile(rf"\)?(?:[ -]{{0,2}}({_WORD})(?![a-zà-ž])|(k|mm?|b)(?![a-z])| (mm?|mi|bi|b)(?![a-z.]))")
_STATED = re.compile(
    rf"(?<![a-zà-ž])(?<!\d )(?<!\d)(?<!\d-)(?P<word>{_WORD})(?![a-zà-ž])"
    r"|(?<![\d,.])(?P<zeros>000(?:[,.']000)?)(?![\d,.]\d)"
    rf"|(?<![a-z\d])(?:(?P<before>mm?|md|[kt]) ?(?:{NAME})(?![a-z])"
    rf"|(?:{NAME})[ .']{{0,2}}(?P<after>mm?|mi|bi|k|b|mn|bn)(?![a-z]))"
)
# Part of every statement. Most texts have none, and are spared the rest.
_HINT = re.compile(
    r"[$€£¥₹千万萬億亿만억]|000|th[os][ud]|tsd|mil|bil|tril|la[ck]|cr\b|cror|taus|migl|duiz|t[uy]s|m[ilr]?[nod]s?\b|bl?n\b"
    r"|eur|usd|chf|sek|nok|dkk|gbp|rmb|(?<![a-z])rs\b"
)
_EXCEPT = re.compile(r"\b(?:except|excluding|other than|exceto|excepto|sauf|außer)\b")
_SHARES = re.compile(
    r"(?<!per )(?<!per-)(?<!common )\b(?:shares?|units|options|awards|ações|acciones)\b|\bof (?:common )?shares"
)
_MONEY = re.compile(rf"dollar|amounts|value|{NAME}(?![a-z])")
_CLAUSE = re.compile(r"[,;:()]|\b(?:and|with|except)\b")
_OPENER = re.compile(r"[(;:]|\. ")
_COUNT_HEADING = re.compile(r"(?:number of )?(?:shares|options|units) \((?:in )?[a-z.'0]+\)$")
_NOT_A_STATEMENT = re.compile(r"(?:tens|hundreds|several|many|few|of|per) (?:of )?$")
_PLAIN_CURRENCY = re.compile(rf"(?:\(|\b(?:in|en|em) )(?:whole |actual )?(?:{NAME})(?:\)|$)")


class Stated(NamedTuple):
    """Powers of ten, or None where the text is silent."""

    money: int | None = None  # of amounts in general
    shares: int | None = None  # of numbers of shares, where the text treats them apart
    currency: str | None = None
    only_money: bool = False  # it speaks of "dollars in millions" rather than of every figure


SILENT = Stated()


def first_stated(statements: list[Stated]) -> Stated:
    """Each field from the first statement that has it. A statement's scale hides those of farther ones."""
    merged = SILENT
    for stated in statements:
        if stated != SILENT:
            currency = merged.currency or stated.currency
            if merged.money is None:
                merged = stated if merged.shares is None else stated._replace(shares=merged.shares)
            merged = merged._replace(currency=currency)
    return merged


def scale_after(text: str, position: int, is_money: bool) -> tuple[int, int] | None:
    """The power that a word such as "billion" gives the figure that ends at `position`, and where that word ends."""
    found = _AFTER_FIGURE.match(text, position)
    if not found or (found[3] and not is_money):  # "12 m" may be metres or months
        return None
    return POWERS[found[1]] if found[1] else _SHORT[found[2] or found[3]], found.end()


@lru_cache(maxsize=1 << 10)
def read_statement(text: str) -> Stated:
    """Read a `folded` text such as "(dollars in millions, shares in thousands, except per share amounts)"."""
    if not _HINT.search(text):
        return _plain_currency(text)
    money = shares = currency = None
    done, only_money = 0, False
    for found in _STATED.finditer(text):
        start, stop = found.span()
        if _NOT_A_STATEMENT.search(text, max(0, start - 14), start) or _is_wording(found, text):
            continue
        subject = _OPENER.split(text[max(done, start - 70) : start])[-1]
        if _COUNT_HEADING.match(text):
            subject = text[:start]
        rest = _CLAUSE.split(text[stop : stop + 40])[0]
        done = stop + len(rest) if rest.startswith(" of") else stop
        about = subject + " " + text[start:done]
        power = _power(found)
        if _SHARES.search(about):
            shares = power
        if money is None and (not _SHARES.search(about) or (_MONEY.search(subject) and not _EXCEPT.search(subject))):
            money = power
            currency = currency_in(text[max(0, start - 24) : stop + len(rest)])
            only_money = bool(currency or "value" in subject) and not _SHARES.search(about)
    if money is None and shares is None:
        return _plain_currency(text)
    if shares is None and (exception := _EXCEPT.search(text, done)):
        excepted = text[exception.end() : exception.end() + 70].split(")")[0]
        shares = 0 if _SHARES.search(re.sub(r"per[- ](?:\w+ )?(?:share|unit)s?", "", excepted)) else None
    return Stated(money, shares, currency, only_money)


def _plain_currency(text: str) -> Stated:
    found = _PLAIN_CURRENCY.search(text)
    if not found or re.search(r"per[- ]share[^()]*$", text[max(0, found.start() - 40) : found.start()]):
        return SILENT
    return Stated(0, None, currency_in(found[0]), True)


def _is_wording(found: re.Match[str], text: str) -> bool:
    """Whether a scale word is part of ordinary prose, as in "millions of customers" or "seat miles"."""
    word, before, after = found["word"], text[max(0, found.start() - 12) : found.start()], text[found.end() :][:24]
    if word in ("miles", "mil", "mill", "cr", "lac", "mn", "tn", "mds", "千", "万", "萬", "兆"):
        return not (currency_in(before) or currency_in(after) or before.endswith(("en ", "em ")) or "元" in after[:2])
    if word is None or before.endswith(("in ", "(", "en ", "em ")):
        return False
    if after.startswith((" of ", " de ")):
        return not (currency_in(after) or _SHARES.search(after))
    return len(text) > 80 and not after.startswith((")", ","))


def _power(found: re.Match[str]) -> int:
    if found["word"] == "mil" and found.string.startswith(".", found.end()) and "r$" not in found.string:
        return 6  # "$ mil." is short for millions, while "R$ mil" is Portuguese for thousands
    if found["word"]:
        return POWERS[found["word"]]
    if found["zeros"]:
        return found["zeros"].count("0")
    short = found["before"] or found["after"]
    if found["before"] == "m" and found[0].endswith("$"):
        return 3  # M$ and MUS$ are thousands in Latin American statements, whose millions are MM$
    return _SHORT.get(short) or POWERS[short]
