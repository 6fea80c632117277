"""Classes of characters, and the plain spelling of what fonts encode in other ways."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from spangraph.columns import Bools, Ints

BLANK, DIGIT, LETTER, LOWER, CJK, RIGHT_TO_LEFT, COMBINING = (1 << bit for bit in range(7))
ACCENT, ODD, PRIVATE, LEADER, RESPELL = (1 << bit for bit in range(7, 12))

UNKNOWN = ord("\ufffd")
# Accents that are drawn by themselves, and their combining forms.
ACCENTS = {ord(accent): ord(unicodedata.normalize("NFKD", accent)[1]) for accent in "´˜¯˘˙¨˚˝¸˛"}
ACCENTS |= {ord("`"): 0x300, ord("ˆ"): 0x302, ord("ˇ"): 0x30C}

_CJK_RANGES = ((0x2E80, 0x2FDF), (0x3001, 0x9FFF), (0xAC00, 0xD7AF), (0xF900, 0xFAFF), (0xFF01, 0xFF9F))
_BY_CATEGORY = {
    "Zs": BLANK, "Zl": BLANK, "Zp": BLANK, "Cf": BLANK, "Nd": DIGIT, "Mn": COMBINING, "Cc": ODD,
    "Ll": LETTER | LOWER, "Lu": LETTER, "Lt": LETTER, "Lo": LETTER, "Mc": LETTER,
}  # fmt: skip
_HYPHENS = "\x02\ufffe\xad"  # what pdfium gives for a hyphen at the end of a line, and the soft hyphen

# Ligatures, the Kangxi radicals that browsers write for common ideographs, and Hebrew and Arabic presentation forms.
_COMPATIBILITY_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdf9\ufe70-\ufefc]")
# Symbol and Wingdings have no Unicode mapping, and come out in the private use area.
_SYMBOLS = dict.fromkeys(map(ord, "\uf0b7\uf0a7\uf09f\uf0d8\uf076\uf06c\uf06e\uf0a1"), "•") | {0xF02D: "−", 0xF02B: "+"}
_RESPELLED = _SYMBOLS | dict.fromkeys(map(ord, _HYPHENS), "-")
_TO_RESPELL = re.compile(f"[{''.join(map(chr, _RESPELLED))}]")

_RIGHT_TO_LEFT_RANGES = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
HAS_RIGHT_TO_LEFT = re.compile(f"[{_RIGHT_TO_LEFT_RANGES}]")
_LEFT_TO_RIGHT_RUN = re.compile(f"%?[^\\W{_RIGHT_TO_LEFT_RANGES}](?:[.,:/٫٬&-]?[^\\W{_RIGHT_TO_LEFT_RANGES}])*")


def _table() -> Ints:
    table = np.array([_BY_CATEGORY.get(unicodedata.category(chr(code)), 0) for code in range(0x3100)], np.uint16)
    table = np.concatenate([table, np.full(0x10000 - len(table), LETTER, np.uint16)])
    table[0xFE00:0xFE70] = table[0xFF00:0xFF21] = table[0xFFE0:0xFFFF] = 0
    table[0xFF10:0xFF1A] = DIGIT
    for first, last in _CJK_RANGES:
        table[first : last + 1] |= CJK
    for first, last in re.findall("(.)-(.)", _RIGHT_TO_LEFT_RANGES):
        table[ord(first) : ord(last) + 1] |= RIGHT_TO_LEFT
    table[0xE000:0xF900] = PRIVATE
    table[codes_of("\t\n\r\ufeff\uf020")] = BLANK
    table[codes_of(_HYPHENS)] = 0
    table[codes_of("\ufffd")] = ODD
    table[list(ACCENTS)] = ACCENT
    table[codes_of(".·․‥…．・_-=─━═")] |= LEADER
    for respell in (list(_RESPELLED), slice(0x2F00, 0x2FE0), slice(0xFB00, 0xFEFD), table & (COMBINING | ACCENT) > 0):
        table[respell] |= RESPELL
    return table


def codes_of(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def text_of(codes: Ints) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le")


_CLASSES = _table()


def classes(codes: Ints) -> Ints:
    """The class bits of each code point. Those beyond 16 bits count as letters."""
    return _CLASSES.take(codes, mode="clip")


def character_set(characters: str) -> Callable[[Ints], Bools]:
    """A test of which code points are among these characters, much faster than `np.isin` on a page's worth."""
    table = np.zeros(ord(max(characters)) + 2, bool)
    table[codes_of(characters)] = True
    return lambda codes: table.take(codes, mode="clip")


is_symbol = character_set("".join(chr(code) for code in _SYMBOLS if code > 0xF07F))


def respelled(text: str) -> str:
    """Text with its ligatures and the like spelled out. It gains and loses no space."""
    text = _TO_RESPELL.sub(lambda found: _RESPELLED[ord(found[0])], text)
    text = _COMPATIBILITY_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]).replace(" ", ""), text)
    return unicodedata.normalize("NFC", text)


def in_reading_order(word: str) -> str:
    """A word of a right-to-left page, given from left to right, in the order in which it is typed."""
    if HAS_RIGHT_TO_LEFT.search(word):
        word = _LEFT_TO_RIGHT_RUN.sub(lambda run: run[0][::-1], word[::-1])
    # Files disagree on whether a mirrored bracket is named for its shape or its role, so its place decides.
    word = re.sub(r"^[)\]](?=\w)", lambda found: "(" if found[0] == ")" else "[", word)
    return re.sub(r"(?<=[\w%.])[(\[](?=\W*$)", lambda found: ")" if found[0] == "(" else "]", word)
