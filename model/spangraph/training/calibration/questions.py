"""Pairs of reports, as they are or altered, with picks whose counterparts are known or known to be missing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.layout.document import NONE, Kind
from spangraph.matching.profile import HEADING, Profile, profile_of
from spangraph.report import Report
from spangraph.training.calibration import altering
from spangraph.training.calibration.altering import Embed, rows_of, undated, with_other_figures, without
from spangraph.training.labels.corpus import Corpus, Links, Source
from spangraph.training.labels.tagged import absences, counterparts, untagged_in

_NEIGHBOURS = 60  # picks beside the erased rows
_ERASED_ROWS, _ERASED_LINES = 40, 8
# What else is erased, and from how many of a report's tables.
_PARTS = {
    "column": (altering.columns_of, 0.5),
    "section": (altering.sections_of, 0.3),
    "table": (altering.tables_of, 0.1),
}
_UNDATED = 0.12  # the share of pairs asked again with no periods, as in a language whose dates are not read


@dataclass(frozen=True, eq=False)
class Question:
    """Picks of one report by kind of case, with their counterparts in another."""

    source: Report
    target: Report
    company: str
    picks: Mapping[str, Ints]
    left: Ints
    right: Ints


def questions(
    corpus: Corpus, vectors: Sequence[Floats], embed: Embed | None, random: np.random.Generator
) -> Iterator[Question]:
    sources = corpus.sources
    reports = [Report(str(i), s.document, own) for i, (s, own) in enumerate(zip(sources, vectors, strict=True))]
    erased = set()
    for links in corpus.links:
        if links.a == links.b:
            continue
        for backwards in (False, True):
            a, b = (links.b, links.a) if backwards else (links.a, links.b)
            picks, left, right = _labels(sources[a], sources[b], links, backwards)
            question = Question(reports[a], reports[b], sources[a].company, picks, left, right)
            yield question
            if random.random() < _UNDATED:
                yield replace(question, source=undated(reports[a], embed), target=undated(reports[b], embed))
            if links.origin == "series":
                yield _reworded(question)
            if b not in erased and len(left):
                erased.add(b)
                yield _with_rows_erased(question, embed, random)
                yield from _with_parts_erased(question, embed, random)

    tagged = [i for i, source in enumerate(sources) if source.plain.any()]
    for a, b in zip(tagged, random.permutation(tagged).tolist(), strict=True):
        if sources[a].company != sources[b].company:
            left, right = counterparts(sources[a], sources[b], lenient=True)
            own = np.r_[left, random.permutation(absences(sources[a], sources[b]))[: len(left) // 3]]
            yield Question(reports[a], reports[b], sources[a].company, {"other company": own}, left, right)


def _labels(a: Source, b: Source, links: Links, backwards: bool) -> tuple[dict[str, Ints], Ints, Ints]:
    if links.origin == "tagged":
        left, right = counterparts(a, b, lenient=True)
        inline, absent = a.document.kind[left] == Kind.FIGURE, absences(a, b)
        untagged = np.setdiff1d(untagged_in(a, b), absent)
        return {"tagged": left[~inline], "prose": left[inline], "absent": absent, "untagged": untagged}, left, right
    left, right = (links.right, links.left) if backwards else (links.left, links.right)
    if links.origin == "pairs":
        return {"pairs": left if backwards else np.r_[left, links.absent]}, left, right
    inline, number = a.document.kind[left] == Kind.FIGURE, a.document.is_number[left]
    return {"series": left[number & ~inline], "series prose": left[inline], "text": left[~number]}, left, right


def _reworded(question: Question) -> Question:
    """Cells whose label, section or heading changed, with no echo to go by, as when the reports are years apart."""
    a, b, left, right = profile_of(question.source), profile_of(question.target), question.left, question.right
    same_heading = a.names[a.document.context[left, HEADING]] == b.names[b.document.context[right, HEADING]]
    kept = left[(a.row_name[left] == b.row_name[right]) & same_heading]
    changed = np.setdiff1d(left[a.ledger.row[left] != NONE], kept)
    return replace(question, target=with_other_figures(question.target), picks={"reworded": changed})


def _with_rows_erased(question: Question, embed: Embed | None, random: np.random.Generator) -> Question:
    """Erase every counterpart of some picks. The picks in the rows beside them make cases too, which still match.

    Some of those neighbours are erased from the source instead, so that a new row seems to take the lost one's place.
    """
    left, right = question.left, question.right
    a, b = profile_of(question.source), profile_of(question.target)
    in_table = a.ledger.row[left] != NONE
    rows, lines = (random.permutation(np.unique(left[kind])) for kind in (in_table, ~in_table))
    erased = rows_of(b.document, right[np.isin(left, np.r_[rows[:_ERASED_ROWS], lines[:_ERASED_LINES]])])
    gone = _gone(question, erased)

    lost_rows = b.ledger.row[erased & (b.ledger.row != NONE)]
    beside = np.isin(b.ledger.row[right], np.add.outer([-1, 1], lost_rows)) & in_table & ~erased[right]
    replaced = beside & np.isin(b.ledger.row[right], random.permutation(np.unique(lost_rows))[::3] + 1)
    new = rows_of(a.document, left[replaced])
    source, target = without(question.source, new, embed), without(question.target, erased, embed)
    if random.random() < 0.5:
        target = with_other_figures(target)

    own, theirs, kept = np.cumsum(~new) - 1, np.cumsum(~erased) - 1, ~new[left] & ~erased[right]
    neighbours = random.permutation(left[kept & beside])[:_NEIGHBOURS]
    picks = {"erased": own[gone[~new[gone]]], "series": own[neighbours]}
    return Question(source, target, question.company, picks, own[left[kept]], theirs[right[kept]])


def _with_parts_erased(question: Question, embed: Embed | None, random: np.random.Generator) -> Iterator[Question]:
    """Erase columns, sections and whole tables, as when a segment is sold. The rest of a table still matches."""
    left, right, b = question.left, question.right, profile_of(question.target)
    cells = random.permutation(right[b.ledger.row[right] != NONE])
    cells = random.permutation(cells[np.unique(b.document.table[cells], return_index=True)[1]])  # one of each table
    cuts = np.cumsum([round(share * len(cells)) for _, share in _PARTS.values()])
    parts = {
        name: select(b, some) for (name, (select, _)), some in zip(_PARTS.items(), np.split(cells, cuts), strict=False)
    }
    erased = np.any(list(parts.values()), axis=0)
    if not erased.any() or erased.all():
        return
    gone, kept = _gone(question, erased), ~erased[right]
    picks = {f"{name} erased": np.intersect1d(gone, left[part[right]]) for name, part in parts.items()}
    in_altered_table = np.isin(b.document.table[right], b.document.table[erased])
    picks["beside erased"] = left[kept & in_altered_table]
    target = without(question.target, erased, embed)
    if random.random() < 0.5:
        target = with_other_figures(target)
    yield Question(question.source, target, question.company, picks, left[kept], (np.cumsum(~erased) - 1)[right[kept]])


def _gone(question: Question, erased: Bools) -> Ints:
    """The picks of which nothing is left in the target once some of its spans are erased."""
    right, b = question.right, profile_of(question.target)
    remains = np.isin(b.figure[right], b.figure[~erased]) & (b.digits[right] >= 3)
    remains |= ~erased[right] | _stands_elsewhere(b, right, erased) | (b.is_number[right] & (b.digits[right] < 2))
    return np.setdiff1d(question.left, question.left[remains])


def _stands_elsewhere(report: Profile, spans: Ints, erased: Bools) -> Bools:
    """Text that is printed again, or a short figure that is under the same label and section."""
    key = np.where(report.is_number, report.row_name ^ report.figure, list(map(hash, report.document.text)))
    return np.isin(key[spans], key[~erased])
