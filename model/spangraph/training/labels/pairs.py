"""Pairs that someone labelled, in CSV with a header row or in JSON Lines with the same names as keys.

    left_file,left_page,left_x,left_y,right_file,right_page,right_x,right_y
    2023.pdf,4,356.0,234.5,2024.pdf,5,356.0,241.0
    2023.pdf,9,410.2,120.0,2024.pdf,,,

A file is a path from the folder of the pairs file. Pages count from 1, and x and y give a point inside the span, in
points from the top left of the page. A row with no right page or point says that the right file has no counterpart.
An optional `company` keeps files together when companies are held out; files that are paired stay together anyway.
"""

import csv
import io
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spangraph.errors import InputError
from spangraph.layout.document import Document

COLUMNS = ("left_file", "left_page", "left_x", "left_y", "right_file", "right_page", "right_x", "right_y")
_EMPTY = {"", "-", "na", "n/a", "null", "none"}

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Side:
    file: Path
    point: tuple[int, float, float] | None  # page, x and y
    where: str  # the file and line that said so

    def span_in(self, document: Document) -> int | None:
        if self.point is None:
            return None
        page, x, y = self.point
        if page > document.page_count:
            raise InputError(f"{self.where}: {self.file.name} has {document.page_count} pages, so no page {page}.")
        span = document.span_at(page, x, y)
        if span is None:
            raise InputError(
                f"{self.where}: page {page} of {self.file.name} has no text at x={x:g}, y={y:g}. "
                "Give a point inside the figure, in points from the top left of the page."
            )
        return span


@dataclass(frozen=True, slots=True)
class Pair:
    left: Side
    right: Side
    company: str


def read_pairs(path: Path) -> list[Pair]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8 or as JSON Lines.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    pairs = []
    is_json = path.suffix.casefold() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{")
    for line, row in (_json_rows if is_json else _csv_rows)(path, text):
        where = f"{path}, line {line}"
        left, right = (_side(row, side, path.parent, where) for side in ("left", "right"))
        pairs.append(Pair(left, right, _field(row, "company")))
    if not pairs:
        raise InputError(f"{path} holds no pairs. Give a row for each, with {', '.join(COLUMNS)}.")
    return pairs


def _name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", heading.strip()).casefold())


def _json_rows(path: Path, text: str) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except ValueError as error:
                raise InputError(f"{path}, line {number}: this is not JSON. Put one object on each line.") from error
            if not isinstance(row, dict):
                raise InputError(f"{path}, line {number}: this is not a JSON object. Put one object on each line.")
            yield number, {_name(key): value for key, value in row.items()}


def _csv_rows(path: Path, text: str) -> Iterator[tuple[int, Row]]:
    """The rows under the header, which is the first line to name the columns, whatever separates them."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            header = next((names for cells in reader if COLUMNS[0] in (names := list(map(_name, cells)))), None)
            if header is None:
                continue
            if faulty := [name for name in COLUMNS if header.count(name) != 1]:
                raise InputError(f"{path}, line {reader.line_num}: the header needs {', '.join(faulty)} exactly once.")
            for cells in reader:
                if any(cell.strip() for cell in cells[len(header) :]):
                    raise InputError(
                        f"{path}, line {reader.line_num}: there are more values than headings. "
                        f"Put quotes around any value that holds {separator!r}."
                    )
                if any(cell.strip() for cell in cells) and list(map(_name, cells)) != header:
                    yield reader.line_num, dict(zip(header, cells, strict=False))
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}.") from error
        return
    raise InputError(f"{path} has no header row. Begin it with {','.join(COLUMNS)}.")


def _field(row: Row, name: str) -> str:
    value = row.get(name)
    text = "" if value is None else str(value).strip()
    return "" if text.casefold() in _EMPTY else text


def _side(row: Row, side: str, folder: Path, where: str) -> Side:
    name = _field(row, f"{side}_file")
    if not name:
        raise InputError(f"{where}: {side}_file is empty. Name a PDF.")
    file = (folder / name.replace("\\", "/")).resolve()
    if not file.is_file():
        raise InputError(f"{where}: there is no file {file}. Paths start from the folder of the pairs file.")
    names = [f"{side}_{part}" for part in ("page", "x", "y")]
    if side == "right" and all(name in row and not _field(row, name) for name in names):
        return Side(file, None, where)
    page, x, y = (_number(row, name, where) for name in names)
    if page < 1 or not page.is_integer():
        raise InputError(f"{where}: {side}_page is {page:g}. Pages are whole numbers from 1.")
    return Side(file, (int(page), x, y), where)


def _number(row: Row, name: str, where: str) -> float:
    text = _field(row, name)
    if re.fullmatch(r"[1-9],\d{3}", text):
        raise InputError(f"{where}: {name} is {text!r}, which reads two ways. Write it with no thousands separator.")
    try:
        *whole, last = re.split(r"[.,]", re.sub(r"\s", "", text))  # the last mark is the decimal one
        number = float(f"{''.join(whole)}.{last}" if whole else last)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{where}: {name} is {repr(text) if text else 'missing'}. It must be a number.")
    return number
