"""Which groups of files come from one company, so that none is both trained on and held out."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scipy.cluster.hierarchy import DisjointSet

from spangraph.training.labels.corpus import Links, Source

_KIND_OF_REPORT = re.compile(r"[\W_]+(?:annual|quarterly|monthly|weekly|interim|releases?|reports?|10-?[kq]|\d{4})\b")
_EMPLOYER_NUMBER = re.compile(r"(?<![\d-])\d\d-\d{7}(?![\d-])")  # on the cover of every filing with the SEC
_LEAST_LETTERS = 5  # in a name that is looked for on other companies' covers
_MOST_MENTIONS = 2  # a name on the covers of more companies than this is an ordinary word


def company_name(name: str) -> str:
    """A folder's name without the kind of report: "Acme-annual" and "acme quarterly" are both "acme"."""
    return _KIND_OF_REPORT.sub("", name.casefold())


def merge_companies(sources: Sequence[Source], links: Sequence[Links]) -> list[Source]:
    """Give one name to companies whose files are linked, share an employer number or name each other on a cover."""
    companies = DisjointSet(source.company for source in sources)
    for found in links:
        companies.merge(sources[found.a].company, sources[found.b].company)
    covers: dict[str, str] = defaultdict(str)
    for source in sources:
        covers[source.company] += " ".join(source.document.text[i] for i in source.document.on_page(1)) + " "
    owners: dict[str, str] = {}
    for company, cover in covers.items():
        for number in _EMPLOYER_NUMBER.findall(cover):
            companies.merge(company, owners.setdefault(number, company))
    letters = {company: _letters(cover) for company, cover in covers.items()}
    for company in covers:
        for other in _mentions(company, letters):
            companies.merge(company, other)
    return [replace(source, company=min(companies.subset(source.company))) for source in sources]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _mentions(company: str, covers: Mapping[str, str]) -> list[str]:
    name = _letters(company)
    others = [other for other, cover in covers.items() if other != company and name in cover]
    return others if len(name) >= _LEAST_LETTERS and len(others) <= _MOST_MENTIONS else []
