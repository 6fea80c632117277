"""What the wording of a line says about its place in the layout."""

import re

from spangraph.layout.figures import names_date

_YEAR = re.compile(r"(?<![/.])\b(?:19|20)\d\d\b")
_UNFINISHED = re.compile(
    r"(?:[,&/(\-–—]|\b(?:and|or|of|the|to|for|from|in|on|at|by|with|as|a|an|per|before|after|under|including|excluding"
    r"|attributable|de|da|do|dos|das|del|des|du|e|y|et|en|la|le|les|und|der|die|von|aus|für|och|av|og|van|di))$",
    re.I,
)
_TOTAL = re.compile(
    r"(?:sub-? ?)?tota(?:l|al|le)\b|summe|gesamt|summa|net cash\b|.*(?:\btotal|合計|合计|小計|計)$", re.I
)
_ENUMERATOR = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[ivxIVX]{1,4})[.)]*")
_ANNOUNCES = re.compile(r"following tables?\b|\btables? (?:below|above|present|show|summar|set|provid)")
_ABBREVIATIONS = ("inc.", "u.s.", " co.", "corp.", "ltd.", "s.a.", "l.p.", "n.v.")
_LISTED = re.compile(r"(?:[•▪●◦■·*†‡⁽¹²³⁴-⁹]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\) )")


def is_unfinished(text: str) -> bool:
    """Whether a line cannot end here: it stops on a comma or a word like "and", or inside brackets."""
    return bool(_UNFINISHED.search(text, max(len(text) - 13, 0))) or text.count("(") > text.count(")")


def is_continuation(text: str) -> bool:
    """Whether a line starts as no label or sentence does, in lower case. "iPhone" and "a) Wages" start afresh."""
    return text[:1].islower() and text[1:2] not in ").ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def names_day(text: str) -> bool:
    return names_date(_YEAR.sub("", text))


def is_total(text: str) -> bool:
    return bool(_TOTAL.match(text))


def is_enumerator(text: str) -> bool:
    """Whether the whole text numbers an item: "3.", "(a)", "iv)"."""
    return bool(_ENUMERATOR.fullmatch(text))


def is_listed(text: str) -> bool:
    """Whether a line starts with a bullet or a footnote's mark."""
    return bool(_LISTED.match(text))


def ends_sentence(text: str) -> bool:
    return text.endswith((".", ".”", ".)", '."', "。", ";")) and not text[-6:].lower().endswith(_ABBREVIATIONS)


def announces_table(text: str) -> bool:
    """Whether a line says that a table follows. A section line may end in "the following:" too, so that is not it."""
    return ("table" in text and bool(_ANNOUNCES.search(text))) or "as follows" in text or text.startswith("The follow")
