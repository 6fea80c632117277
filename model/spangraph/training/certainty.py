"""Fit the weights that judge the periods of sentences: `python -m spangraph.training.certainty TAGGED_FOLDER`."""

from collections.abc import Iterable
from pathlib import Path

from spangraph.layout.document import NONE, Document
from spangraph.layout.figures.certainty import END_WEIGHTS, LENGTH_WEIGHTS
from spangraph.layout.figures.interpretation import Interpretation
from spangraph.matching.periods import DAYS_IN_MONTH
from spangraph.training.balances import Example, fit, read_arguments, save, tagged_filings
from spangraph.training.labels.tagged import Tag

PENALTY = 5.0  # tags in sentences are noisier than those in tables


def examples_of(company: str, document: Document, tags: Iterable[Tag]) -> tuple[list[Example], list[Example]]:
    """Whether each end that was read is the tag's and, where it is, whether the length is too."""
    proposals = {proposal.span: proposal for proposal in Interpretation(document).proposals() if proposal.grounds}
    ends, lengths = [], []
    for tag in tags:
        if (span := document.span_at(tag.page, tag.x, tag.y)) in proposals:
            period, grounds = proposals[span].period, proposals[span].grounds
            ends.append(Example(company, grounds, period.end == tag.end))
            if period.end == tag.end and period.months != NONE:
                lengths.append(Example(company, grounds, period.months == round(tag.days / DAYS_IN_MONTH)))
    return ends, lengths


def main() -> None:
    filings, out = read_arguments(__doc__, END_WEIGHTS.parent)
    ends, lengths = zip(*(examples_of(*filing) for filing in tagged_filings(filings)), strict=True)
    for path, examples in ((END_WEIGHTS, ends), (LENGTH_WEIGHTS, lengths)):
        save(fit((example for some in examples for example in some), PENALTY), Path(out, path.name))


if __name__ == "__main__":
    main()
