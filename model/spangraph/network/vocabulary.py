"""One printed word to rows of the token table, and to the class that decides how it is masked."""

import re
import unicodedata
import zlib
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # a process that only searches splits words too
    from tokenizers import Tokenizer

HASHED = 16384  # rows after the word pieces, which keep unseen words and word pairs distinct
YEAR_REACH = 7  # years further from the document's own are just "long before" and "long after"
MASKS = (
    *("number", "amount", "rate", "month", "own month", "to date", "quarter", "own quarter"),
    *(f"year {offset}" for offset in range(-YEAR_REACH, YEAR_REACH + 1)),
)
_MOST_PIECES = 8  # of one word; more is an address or a run of unspaced text

_UNSPACED = re.compile("([\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff01-\uff0b\uff1a\uff1b])")
_PART = re.compile(r"[^\W\d_]+|\d+|[%$&/]")
_NOTE_MARK = re.compile(r"(?:\((?:\d{1,2}|[a-h])\),?)+$")
_RAISED_MARK = re.compile("⁽.{0,3}?⁾|[⁰¹²³⁴-⁹⁽⁾]")
_YEAR = re.compile(r"(?:fy|\d{1,2}[./-]\d{1,2}[./-])?((?:19|20)\d\d)(?:[./-]\d\d){0,2}")
_QUARTER = re.compile(r"(?:q([1-4])|([1-4])[qt])(?:['’-]?(?:fy)?(?:20)?\d\d)?")
_AMOUNT = re.compile(r"[^\w]*[\d.,]*\d[^\w]*")
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:length]: n for n, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)}
_ABBREVIATIONS = {"u.s", "inc", "corp", "co", "no", "ltd", "vs", "mr", "ms", "dr", "e.g", "i.e", "rs", "approx", "u.k"}


class Sort(IntEnum):
    PLAIN = 0
    FILLER = 1  # says nothing of what a figure is: "million", "and"
    AMOUNT = 2
    RATE = 3  # a percentage
    SMALL = 4  # a short whole number, which may be a name ("Level 3") or a day
    YEAR = 5
    MONTH = 6
    QUARTER = 7
    ORDINAL = 8  # "second", a quarter if that word follows
    COUNT = 9  # "six", a year to date if "months" follows
    DURATION = 10
    DUE = 11  # makes the year after it a name: "due 2036"
    INSTRUMENT = 12  # makes the year or rate before it a name: "2036 Notes", "2014 Plan"


_SORTS = {
    word: sort
    for sort, words in {
        Sort.FILLER: "million millions billion billions thousand thousands and or respectively approximately $ %",
        Sort.COUNT: "six nine twenty-six thirty-nine",
        Sort.DURATION: "months month weeks quarter",
        Sort.DUE: "due maturing matures issued",
        Sort.INSTRUMENT: "notes note debentures bonds senior convertible plan program act credit term",
    }.items()
    for word in words.split()
}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}


class Word(NamedTuple):
    sort: Sort
    number: int  # of a year, a month or a quarter
    stop: bool  # it can end a sentence
    lower: bool  # it cannot begin one
    key: int  # a hash, for pairing it with the next word
    tokens: tuple[int, ...]


def split_words(text: str) -> list[str]:
    """In scripts that are written without spaces, each character is a word."""
    return text.split() if text.isascii() else _UNSPACED.sub(r" \1 ", text).split()


def _classify(printed: str, bare: str) -> tuple[Sort, int]:
    if year := _YEAR.fullmatch(bare):
        return Sort.YEAR, int(year[1])
    if quarter := _QUARTER.fullmatch(bare):
        return Sort.QUARTER, int(quarter[1] or quarter[2])
    if bare.isdecimal() and len(bare) <= 3:
        return Sort.SMALL, 0
    if _AMOUNT.fullmatch(bare):
        return Sort.RATE if "%" in bare else Sort.AMOUNT, 0
    if bare in _MONTH and not printed.islower():  # "may" is mostly a verb
        return Sort.MONTH, _MONTH[bare]
    if bare in _ORDINALS:
        return Sort.ORDINAL, _ORDINALS[bare]
    return _SORTS.get(bare, Sort.PLAIN if bare else Sort.FILLER), 0


class Vocabulary:
    """The table's rows are the tokenizer's word pieces, then the hashed rows, then the masks."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.pieces: int = tokenizer.get_vocab_size()
        self.first_mask = self.pieces + HASHED
        self.size = self.first_mask + len(MASKS)
        self.word = lru_cache(maxsize=1 << 13)(self._word)

    def _word(self, printed: str) -> Word:
        folded = printed.lower()
        if not folded.isascii():
            decomposed = unicodedata.normalize("NFKD", _RAISED_MARK.sub("", folded))
            folded = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
        bare = _NOTE_MARK.sub("", folded[:60]).strip("()[],.:;*\"“”'’•–—-")
        sort, number = _classify(printed, bare)
        key = zlib.crc32(bare.encode(errors="replace"))
        stop = printed.rstrip(')"”').endswith((".", "。")) and bare not in _ABBREVIATIONS
        tokens = [] if sort is Sort.AMOUNT else self._tokens(bare, key)
        return Word(sort, number, stop, printed[0].islower(), key, tuple(tokens))

    def _tokens(self, bare: str, key: int) -> list[int]:
        tokens = []
        for part in _PART.findall(bare):
            pieces = self.tokenizer.model.tokenize(part)
            if pieces[0].value == "[UNK]":
                grams = (part[i : i + 3] for i in range(max(1, len(part) - 2)))
                tokens += [self.pieces + zlib.crc32(gram.encode()) % HASHED for gram in grams]
            else:
                tokens += [piece.id for piece in pieces]
        return tokens if len(tokens) < 2 else [*tokens[:_MOST_PIECES], self.pieces + key % HASHED]
