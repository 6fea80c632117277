"""The words by which reports name months and periods, in lower case."""

_MONTH_NAMES = (
    "january jan janeiro enero ene janvier janv januar jänner gennaio gen januari styczeń stycznia tammikuuta",
    "february feb fevereiro fev febrero février fevrier févr februar febbraio februari luty lutego helmikuuta",
    "march mar março marco marzo mars märz mär mrz maart marts marzec marca maaliskuuta",
    "april apr abril abr avril avr aprile kwiecień kwietnia huhtikuuta",
    "may maio mai mayo maggio mag mei maj maja toukokuuta",
    "june jun junho junio juin juni giugno giu czerwiec czerwca kesäkuuta",
    "july jul julho julio juillet juil juli luglio lug lipiec lipca heinäkuuta",
    "august aug agosto ago août aout augustus augusti sierpień sierpnia elokuuta",
    "september sep sept setembro set septiembre setiembre septembre settembre wrzesień września syyskuuta",
    "october oct outubro out octubre octobre oktober okt ottobre ott październik października lokakuuta",
    "november nov novembro noviembre novembre listopad listopada marraskuuta",
    "december dec dezembro dez diciembre dic décembre decembre déc dezember dicembre desember grudzień grudnia joulukuuta",
)
EVERY_MONTH = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# These are ordinary words too, so a number beside one is not thereby a day.
MONTHS = {name: month for name, month in EVERY_MONTH.items() if name not in ("ago", "set", "out", "gen", "mag")}
