"""The words by which reports name months, counts and ordinals, in lower case."""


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
_KEEP_LENGTH = str.maketrans("’‘`´\u00a0\u202f\u2009‑‐İ" + RAISED, "''''   --i" + " " * len(RAISED))


def folded(text: str) -> str:
    """Lower case with plain spaces, hyphens and apostrophes, and no footnote marks. Every character keeps its place."""
    return (text if text.isascii() else text.translate(_KEEP_LENGTH)).lower()
