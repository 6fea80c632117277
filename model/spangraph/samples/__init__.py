"""Quarterly reports of companies that do not exist, to try, train and test spangraph on.

A series runs from the first quarter of 2024, and its figures agree from issue to issue, with two exceptions of the kind
that real series have. The last segment closes at the end of 2024, so later issues have no rows for it. And from the
second quarter of 2025, research and development for the second quarter of 2024 is restated: part of it has moved to
general and administrative.
"""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from spangraph.samples.books import COMPANIES, FIRST_ISSUE, Books, Company, Quarter
from spangraph.samples.drawing import draw
from spangraph.samples.statements import Statement, statements

__all__ = ["COMPANIES", "Company", "Sample", "sample_series", "write_samples"]


@dataclass(frozen=True)
class Sample:
    company: Company
    quarter: Quarter
    pdf: bytes
    statements: dict[str, Statement]  # "income", "balance", "cash" and "segments"

    @property
    def name(self) -> str:
        return f"{self.company.slug}-{self.quarter.year}-q{self.quarter.number}.pdf"

    def figure(self, statement: str, row: str, column: int = 0, section: str | None = None) -> Decimal | None:
        """The number printed in a cell, or None if this issue has no such row. Columns count from the left."""
        rows = self.statements[statement].rows
        return next(
            (r.values[column] for r in rows if r.values and r.label == row and section in (None, r.section)), None
        )


def sample_series(company: Company = COMPANIES[0], issues: int = 6, seed: int = 0) -> list[Sample]:
    """Consecutive reports, oldest first. The same arguments give the same bytes."""
    books = Books(company, FIRST_ISSUE.plus(issues - 1), seed)
    samples = []
    for quarter in map(FIRST_ISSUE.plus, range(issues)):
        tables = statements(books, quarter)
        samples.append(Sample(company, quarter, draw(books, quarter, tables), tables))
    return samples


def write_samples(folder: Path, issues: int = 6, seed: int = 0) -> list[Path]:
    """Write each company's series to a folder of its own inside `folder`."""
    paths = []
    for company in COMPANIES:
        (folder / company.slug).mkdir(parents=True, exist_ok=True)
        for sample in sample_series(company, issues, seed):
            paths.append(folder / company.slug / sample.name)
            paths[-1].write_bytes(sample.pdf)
    return paths
