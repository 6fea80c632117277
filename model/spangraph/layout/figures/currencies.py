"""The signs, codes and names by which reports give a currency."""

import re
from collections import Counter

from spangraph.layout.figures.words import vocabulary

CODES = vocabulary(
    "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD TWD KRW INR LKR PKR BDT IDR MYR THB PHP VND BRL MXN CLP COP ARS "
    "PEN SEK NOK DKK ISK PLN CZK HUF RON TRY RUB UAH ZAR NGN KES EGP AED SAR QAR KWD ILS"
)
SIGN = (
    r"[$€£¥￥₹₩₽₺₪₱฿]|(?=[A-Z])"  # one look spares most places the list below
    rf"(?:(?:M{{0,2}}(?:US|U\.S\.|R|Ch|CA|AU|HK|NZ|NT|MX|C|A|S) ?|M{{1,2}})\$|Rs\.?|RMB|{'|'.join(sorted(CODES))})"
)

DOLLAR, RUPEE, YEN = "$", "Rs", "¥"  # signs that several currencies share
_SPELLINGS = {
    DOLLAR: "$|dollar|dollars|dólares|pesos|¢|cents",
    RUPEE: "rs|rs.|rupee|rupees",
    YEN: "¥|￥",
    "USD": "us$|us $|u.s.$|u.s. $|us dollars|u.s. dollars|united states dollars|美元|米ドル",
    "EUR": "€|euro|euros",
    "GBP": "£|sterling",
    "JPY": "yen|円",
    "CNY": "rmb|renminbi|yuan|人民币|人民幣",
    "CHF": "swiss francs",
    "CAD": "c$|ca$|canadian dollars",
    "AUD": "a$|au$|australian dollars",
    "NZD": "nz$|new zealand dollars",
    "HKD": "hk$|hong kong dollars|港元",
    "SGD": "s$|singapore dollars",
    "TWD": "nt$|新台幣",
    "KRW": "₩|korean won",
    "INR": "₹|indian rupees",
    "LKR": "sri lankan rupees|sri lanka rupees",
    "PKR": "pakistani rupees",
    "BRL": "r$|reais",
    "MXN": "mx$|mexican pesos|pesos mexicanos",
    "CLP": "ch$|chilean pesos|pesos chilenos",
    "COP": "colombian pesos|pesos colombianos",
    "ARS": "argentine pesos|pesos argentinos",
    "PLN": "zł",
    "RUB": "₽",
    "TRY": "₺",
    "ILS": "₪",
    "PHP": "₱",
    "THB": "฿",
}
_BY_SPELLING = {code.lower(): code for code in CODES - {"TRY", "PEN", "COP", "RON", "RUB", "SAR"}} | {
    spelling: code for code, spellings in _SPELLINGS.items() for spelling in spellings.split("|")
}
NAME = "|".join(map(re.escape, sorted(_BY_SPELLING, key=len, reverse=True)))  # matches `folded` text
_NAMED = re.compile(rf"(?<![a-z])(?:m{{0,2}}|[kt])({NAME})(?!(?<=[a-z])(?!mn?\b|bn\b)[a-z])|([円€£₹])")
_SHARING = {
    DOLLAR: ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN", "CLP", "COP", "ARS"),
    RUPEE: ("INR", "LKR", "PKR"),
    YEN: ("JPY", "CNY"),
}
_HOMES = {
    "USD": "securities and exchange commission|nyse|nasdaq",
    "CAD": "toronto stock exchange|tsx",
    "AUD": "asx",
    "NZD": "nzx",
    "SGD": "sgx",
    "MXN": "bolsa mexicana",
    "CLP": "chile",
    "COP": "colombia",
    "ARS": "argentina",
    "INR": "india|mumbai|crore|lakh",
    "LKR": "sri lanka|colombo",
    "PKR": "pakistan|karachi",
    "JPY": "japan|tokyo|円",
    "CNY": "china|shanghai|shenzhen|人民币",
}


def currency_in(text: str) -> str | None:
    """The first currency that a `folded` text names: an ISO code, or a sign that several share."""
    found = _NAMED.search(text)
    return _BY_SPELLING[found[1] or found[2]] if found else None


def currency_of(mark: str) -> str | None:
    """The currency of a sign that is printed with a number."""
    return mark if mark in CODES else currency_in(mark.lower())


def settle(sign: str, stated: Counter[str], text: str) -> str | None:
    """Which currency a document means by a shared sign, given those that its tables state and its `folded` text."""
    candidates = _SHARING.get(sign)
    if candidates is None:
        return sign
    if sign == DOLLAR and any(home in text for home in _HOMES["USD"].split("|")):
        candidates = tuple(code for code in candidates if code == "USD" or stated[code] > max(2, stated["USD"]))
        return candidates[-1]
    # A report that spells out "US$" beside a plain "$" means something else by the plain one.
    votes = {
        code: (10 * stated[code] if code != "USD" else 0)
        + sum(text.count(home) for home in _HOMES.get(code, "").split("|") if home)
        for code in candidates
    }
    best = max(candidates, key=votes.__getitem__)
    if sign == DOLLAR and votes[best] < 5:
        return "USD"
    return best if votes[best] else None
