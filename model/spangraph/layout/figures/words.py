"""The words by which reports name months, counts and ordinals, in lower case."""

import re
from enum import Enum


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(*spellings: str) -> dict[str, int]:
    return {word: number for number, words in enumerate(spellings, 1) for word in words.split()}


MONTHS = _numbered(
    "january jan janeiro enero ene janvier janv januar jänner gennaio gen januari stycznia tammikuuta",
    "february feb fevereiro fev febrero février fevrier févr februar febbraio februari lutego helmikuuta",
    "march mar março marco marzo mars märz mär mrz maart marts marca maaliskuuta",
    "april apr abril abr avril avr aprile kwietnia huhtikuuta",
    "may maio mai mayo maggio mag mei maj maja toukokuuta",
    "june jun junho junio juin juni giugno giu czerwca kesäkuuta",
    "july jul julho julio juillet juil juli luglio lug lipca heinäkuuta",
    "august aug agosto ago août aout augustus augusti sierpnia elokuuta",
    "september sep sept setembro set septiembre setiembre septembre settembre września syyskuuta",
    "october oct outubro out octubre octobre oktober okt ottobre ott października lokakuuta",
    "november nov novembro noviembre novembre listopada marraskuuta",
    "december dec dezembro dez diciembre dic décembre decembre déc dezember dicembre desember grudnia joulukuuta",
)
# These are ordinary words too, so they name a month only beside a year.
DOUBTFUL_MONTHS = vocabulary("ago set out gen mag marco")

COUNTS = _numbered(
    "one",
    "two",
    "three três tres trois drei tre drie",
    "four",
    "five",
    "six seis sechs sei zes",
    "seven",
    "eight",
    "nine nove nueve neuf neun negen",
    "ten",
    "eleven",
    "twelve doze doce douze zwölf dodici twaalf",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
) | {
    f"{tens}{gap}{units}": count
    for tens, units, count in [
        ("twenty", "four", 24),
        ("twenty", "six", 26),
        ("twenty", "seven", 27),
        ("twenty", "eight", 28),
        ("thirty", "six", 36),
        ("thirty", "nine", 39),
        ("forty", "", 40),
        ("fifty", "two", 52),
        ("fifty", "three", 53),
    ]
    for gap in (("-", " ") if units else ("",))
}

ORDINALS = _numbered(
    "first primeiro primer primero premier erstes ersten erste primo eerste första",
    "second segundo deuxième zweites zweiten zweite secondo tweede andra",
    "third terceiro tercer tercero troisième drittes dritten dritte terzo derde tredje",
    "fourth quarto cuarto quatrième viertes vierten vierte vierde fjärde",
)

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾"  # footnote marks
_PLAIN = dict(zip("’‘`´\u00a0\u202f\u2009‑‐İ", "''''   --i", strict=True)) | dict.fromkeys(RAISED, " ")
_UNPLAIN = re.compile(f"[{''.join(_PLAIN)}]")


class Language(Enum):
    """Each with words that are common in its reports."""

    ENGLISH = (" the ", " and ", " of ", "income", "assets", "revenue", "sales")
    EUROPEAN = (" de ", " do ", " und ", " der ", " di ", " och ", " van ", " w ", " et ", "ç", "ä", "ó")
    EAST_ASIAN = ("の", "的", "의", "年", "円")


def folded(text: str) -> str:
    """Lower case with plain spaces, hyphens and apostrophes, and no footnote marks. Characters keep their places."""
    return (text if text.isascii() else _UNPLAIN.sub(lambda found: _PLAIN[found[0]], text)).lower()


def language_of(text: str) -> Language:
    """Judge a `folded` text by a sample from all through it."""
    sample = "".join(text[start : start + 1000] for start in range(0, len(text), max(1000, len(text) // 20)))
    return max(Language, key=lambda language: sum(map(sample.count, language.value)))
