"""PDFs of the sizes that the benchmarks need, cut from a folder of real reports."""

import io
import secrets
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import pypdfium2


@dataclass(frozen=True)
class Pdf:
    path: Path
    pages: int


class Corpus:
    def __init__(self, folder: Path, pattern: str) -> None:
        paths = sorted(folder.rglob(pattern))
        self.reports = [Pdf(path, len(pypdfium2.PdfDocument(path))) for path in paths]
        self._pages = [(report.path, index) for report in self.reports for index in range(report.pages)]
        self.pages = len(self._pages)

    def cut(self, first: int, count: int) -> bytes:
        """Consecutive pages of the reports laid end to end, starting over when they run out."""
        runs: list[tuple[Path, list[int]]] = []
        first %= self.pages
        for path, index in islice(cycle(self._pages), first, first + count):
            if not runs or index == 0:
                runs.append((path, []))
            runs[-1][1].append(index)
        joined, output = pypdfium2.PdfDocument.new(), io.BytesIO()
        for path, indexes in runs:
            joined.import_pages(pypdfium2.PdfDocument(path), indexes)
        joined.save(output)
        return output.getvalue()

    def spread(self, files: int, pages: int) -> list[bytes]:
        """Files that start at even distances through the reports."""
        return [self.cut(number * self.pages // files, pages) for number in range(files)]


def unseen(pdf: bytes) -> bytes:
    """The same document in bytes that no server has stored."""
    return pdf + f"\n%{secrets.token_hex(8)}\n".encode()
