"""Fit the weights that tell balances from flows: `python -m spangraph.training.balances TAGGED_FOLDER`."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spangraph.layout import read_document
from spangraph.layout.document import Document
from spangraph.layout.figures.balances import WEIGHTS
from spangraph.layout.figures.interpretation import Interpretation
from spangraph.layout.figures.odds import Evidence, terms_of
from spangraph.training.labels.tagged import Tag, read_tags, tag_file

Weights = dict[str, dict[str, int]]  # by place and term, in hundredths
Filing = tuple[str, Path, Path]  # its company, its PDF and its tags

_FEWEST_COMPANIES = 3  # a word that fewer use says more about them than about accounting
_SMALLEST_WEIGHT = 0.1
_PENALTY = 2.0
_STEPS = 200
_FEWER_PLACES = ({"label", "section"}, {"label", "section", "above", "table", "caption"})


class Example(NamedTuple):
    company: str
    evidence: Evidence
    is_true: bool  # here, that the figure is a balance


def examples_of(company: str, document: Document, tags: Iterable[Tag]) -> Iterator[Example]:
    evidence = Interpretation(document).balance_evidence()
    for tag in tags:
        span = document.span_at(tag.page, tag.x, tag.y)
        if span in evidence:
            yield Example(company, evidence[span], tag.days == 0)


def features(place: str, text: str) -> dict[tuple[str, str], float]:
    terms, factor = terms_of(text, place == "fact")
    return {(place, term): factor for term in sorted(terms)} if text else {}


def _views(example: Example) -> Iterator[Example]:
    """A cell is also shown with less around it, so that its label learns to decide where headings say nothing."""
    yield example
    if example.evidence[0][0] == "label":
        for places in _FEWER_PLACES:
            yield example._replace(evidence=tuple(text for text in example.evidence if text[0] in places))


def fit(examples: Iterable[Example], penalty: float = _PENALTY) -> Weights:
    """Logistic regression with a squared penalty. The cells of one row share one vote."""
    distinct = list(dict.fromkeys(view for example in examples for view in _views(example)))
    rows = Counter((example.company, example.evidence[:2]) for example in distinct)
    votes = np.array([1 / rows[example.company, example.evidence[:2]] for example in distinct]) ** 0.5
    truth = np.array([example.is_true for example in distinct], float)

    # Texts recur from cell to cell, so sum words into texts and then texts into examples.
    texts: dict[tuple[str, str], int] = {}
    users = defaultdict(set)
    uses = []
    for number, example in enumerate(distinct):
        for text in example.evidence:
            uses.append((number, texts.setdefault(text, len(texts))))
            users[text].add(example.company)
    terms = [features(*text) for text in texts]
    companies: dict[tuple[str, str], set[str]] = defaultdict(set)
    for text, found in zip(texts, terms, strict=True):
        for name in found:
            companies[name] |= users[text]
    names = {name: i for i, name in enumerate(sorted(n for n in companies if len(companies[n]) >= _FEWEST_COMPANIES))}
    entries = [
        (i, names[name], value) for i, found in enumerate(terms) for name, value in found.items() if name in names
    ]
    text_of, name_of, value = (np.array(column) for column in zip(*entries, strict=True))
    user, used = np.array(uses).T

    weights, mean, square = np.zeros((3, len(names)))
    for step in range(1, _STEPS + 1):  # Adam, on the whole set at once
        odds = np.bincount(user, np.bincount(text_of, weights[name_of] * value, len(texts))[used], len(distinct))
        error = votes * (0.5 + 0.5 * np.tanh(odds / 2) - truth)
        gradient = np.bincount(name_of, np.bincount(used, error[user])[text_of] * value) + penalty * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= 0.1 * (1 - step / _STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    kept: Weights = defaultdict(dict)
    for (place, term), weight in zip(names, weights.tolist(), strict=True):
        if abs(weight) >= _SMALLEST_WEIGHT:
            kept[place][term] = round(100 * weight)
    return dict(kept)


def save(weights: Weights, path: Path) -> None:
    path.write_text(json.dumps(weights, separators=(",", ":")).replace("},", "},\n") + "\n", encoding="utf-8")


def read_arguments(description: str | None, out: Path) -> tuple[list[Filing], Path]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tagged", type=Path, help="a folder of COMPANY_NAME.pdf files, each with its tags beside it")
    parser.add_argument("--out", type=Path, default=out)
    args = parser.parse_args()
    pdfs = sorted(args.tagged.rglob("*.pdf"))
    filings = [(pdf.stem.split("_")[0], pdf, tags) for pdf in pdfs if (tags := tag_file(pdf))]
    if len({company for company, _, _ in filings}) < _FEWEST_COMPANIES:
        parser.error(f"{args.tagged} must hold tagged filings of at least {_FEWEST_COMPANIES} companies.")
    return filings, args.out


def tagged_filings(filings: list[Filing]) -> Iterator[tuple[str, Document, list[Tag]]]:
    for company, pdf, tags in filings:
        yield company, read_document(pdf.read_bytes()), read_tags(tags)


def main() -> None:
    filings, out = read_arguments(__doc__, WEIGHTS)
    save(fit(example for filing in tagged_filings(filings) for example in examples_of(*filing)), out)


if __name__ == "__main__":
    main()
