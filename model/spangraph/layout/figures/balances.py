"""Telling a balance at a date from a flow over a period, where the headings leave it open.

"Goodwill" and "Revenue" may stand under the same bare "2023". A logistic model over the words around a figure
tells them apart; `spangraph.training.balances` fits its weights to the filers' own tags.
"""

import re
from pathlib import Path

from spangraph.layout.figures.odds import Evidence, WordModel

WEIGHTS = Path(__file__).with_name("balances.json")
DOUBT = 0.8  # log odds nearer to zero than this settle nothing
OVERRULE = 1.5  # log odds that outweigh a stated "as of" or "year ended"

_SURE = 4.0
# Staples of slides and releases that filers do not tag, so that no weight was fitted for them.
_UNTAGGED_BALANCE = re.compile(r"(?:total )?(?:(?:net|gross) debt|net cash|headcount|employees|(?:order )?backlog)\W*")
_FOREIGN_BALANCE = re.compile(
    r"\b(?:ac?tivos?|pass?ivos?|patrim[oô]nio|balan[cç][eo]|situación financiera|d[ií]vida|deuda|saldo|equivalentes"
    r"|actifs?|passifs?|bilan|capitaux|dettes?|aktiva|passiva|bilanz\w*|eigenkapital|verbindlichkeiten|vermögen\w*"
    r"|attività|passività|patrimoniale|tillgångar|skulder|balans\w*)\b|資産|負債|貸借対照表|资产|负债|자산|부채"
)
_FOREIGN_FLOW = re.compile(
    r"\b(?:receitas?|ingresos?|lucro|utilidad|ganancias?|despesas?|gastos?|custos?|costos?|vendas?|ventas?|flu[jx]os?"
    r"|resultados?|ebitda|résultat|chiffre d|charges|flux|umsatz\w*|\w*ergebnis|aufwendungen|erträge|cashflow|ricavi"
    r"|utile|omsättning|omzet)\b|売上|利益|収益|費用|キャッシュ|收入|利润|费用|매출|이익"
)
_MODEL = WordModel(WEIGHTS)


def english_odds(evidence: Evidence) -> float:
    """The log odds that a figure in an English document is a balance."""
    place, text = evidence[0] if evidence else ("", "")
    return _MODEL.odds(evidence) + 2 * _SURE * bool(place == "label" and _UNTAGGED_BALANCE.fullmatch(text))


def foreign_odds(evidence: Evidence) -> float:
    """The same for other languages, from a stated length and a few words. Zero where neither settles it."""
    odds = 0.0
    for place, text in evidence:
        if place == "fact":
            odds += _SURE * (("asof" in text) - ("span" in text)) / 2
        elif place in ("label", "section", "title", "before"):
            is_flow = bool(_FOREIGN_FLOW.search(text))
            odds += _SURE * (-1 if is_flow else bool(_FOREIGN_BALANCE.search(text)))
    return odds
