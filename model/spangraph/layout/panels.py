"""Split a page into panels that are each read from the top down: columns of prose, and tables side by side."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from spangraph.layout.figures import names_date
from spangraph.layout.pieces import MARK, NUMBER, WORDS, Line, Piece, lines_of, step
from spangraph.layout.wording import is_enumerator

_LEAST_LINES = 3  # that start at a gutter
_DEEPEST_INDENT = 9  # in steps of 2 points
_MOST_TRIES = 6  # gutters tried in one panel, which keeps a page of scattered words linear


def split_panels(lines: list[Line], depth: int = 4) -> Iterator[list[Line]]:
    """The page's panels in reading order."""
    for gutter in _gutters(lines) if depth else ():
        runs = [run for run in _clear_runs(lines, gutter) if _is_two_panels(lines, run, gutter)]
        if not runs:
            continue
        done = 0
        for run in runs:
            pieces = [piece for line in lines[run] for piece in line]
            yield from split_panels(lines[done : run.start], depth - 1)
            yield from split_panels(lines_of(p for p in pieces if p.x0 < gutter), depth - 1)
            yield from split_panels(lines_of(p for p in pieces if p.x0 >= gutter), depth - 1)
            done = run.stop
        yield from split_panels(lines[done:], depth - 1)
        return
    if lines:
        yield lines


def _gutters(lines: list[Line]) -> list[float]:
    """Places just left of where several lines of words start, well inside the page, the likeliest first."""
    if len(lines) < _LEAST_LINES:
        return []
    margin = min(line[0].x0 for line in lines) + 90
    starts = Counter(
        [round(piece.x0 / 2) for line in lines for piece in line if piece.x0 > margin and piece.sort in (WORDS, MARK)]
    )
    # Indented lines may outnumber those at the panel's edge.
    edges = (
        min(other for other in range(start - _DEEPEST_INDENT, start + 1) if starts[other] > 1)
        for start, count in starts.most_common(_MOST_TRIES)
        if count >= _LEAST_LINES
    )
    return [2 * edge - 3.0 for edge in dict.fromkeys(edges)]


def _halves(line: Line, gutter: float) -> tuple[Line, Line]:
    count = sum(piece.x0 < gutter for piece in line)
    return line[:count], line[count:]


def _opens(right: Line, gutter: float) -> bool:
    """Whether the right half of a line starts as a panel's line does, with words at the gutter."""
    first = next((piece for piece in right if piece.sort is not MARK), None)
    return first is not None and first.sort is WORDS and first.x0 < gutter + 3.5 * first.size


def _has_figures(half: Line) -> bool:
    return any(piece.sort is NUMBER for piece in half[1:])


def _clear_runs(lines: list[Line], gutter: float) -> Iterator[slice]:
    """Runs of lines that leave the gutter clear. The rows and headings of a table that lies across it do not."""

    def is_clear(number: int) -> bool:
        for piece in lines[number]:
            if piece.x1 > gutter:
                if piece.x0 < gutter:
                    return False
                break
        left, right = _halves(lines[number], gutter)
        return not (
            left
            and right
            and right[0].sort is NUMBER
            and abs(left[-1].y - right[0].y) < 1
            and left[0].sort is WORDS
            and len(left[0].text) < 45
            and not _opens(right, gutter)
        )

    for clear, group in groupby(range(len(lines)), is_clear):
        numbers = list(group)
        opening = [number for number in numbers if _opens(_halves(lines[number], gutter)[1], gutter)] if clear else []
        if len(opening) >= _LEAST_LINES:
            stop = opening[-1] + 1
            while stop <= numbers[-1] and _trails(lines[stop - 1], lines[stop], gutter):
                stop += 1
            yield slice(numbers[0], stop)


def _trails(above: Line, line: Line, gutter: float) -> bool:
    """Whether a line below the right panel's last words still belongs to one of the two panels."""
    return line[-1].x1 < gutter or line[0].y - above[0].y < 1.5 * line[0].size


def _is_prose(starts: list[Piece]) -> bool:
    """Running text has long lines, many of which start in lower case. Row labels have neither."""
    long = [piece for piece in starts if piece.x1 - piece.x0 > 11 * piece.size]
    carried = sum(not piece.text[0].isupper() and not piece.text[0].isdigit() for piece in long)
    return len(long) >= _LEAST_LINES and carried >= max(2, 0.3 * len(long))


def _is_two_panels(lines: list[Line], run: slice, gutter: float) -> bool:
    """Each side must stand alone, as prose or as labelled rows. A table's column of words does not."""
    halves = [_halves(line, gutter) for line in lines[run]]
    lefts = [left for left, _ in halves if left]
    rights = [right for _, right in halves if _opens(right, gutter)]
    left_rows = [
        left for left in lefts if _has_figures(left) and any(len(p.text) > 2 and p.sort is WORDS for p in left)
    ]
    labels = [right[0].text for right in rights if _has_figures(right)]
    names = {label for label in labels if len(label) > 4 and label[0].isalpha() and not names_date(label[:18])}
    # A column of words repeats itself and keeps step with its rows. Another table's labels need do neither.
    astray = sum(
        not _has_figures(left) or abs(left[-1].y - right[-1].y) > 1.5
        for left, right in halves
        if left and _has_figures(right)
    )
    right_is_table = len(names) >= _LEAST_LINES and (len(names) > 0.7 * len(labels) or astray > 0.3 * len(labels))
    if _is_prose([left[-1] for left in lefts if len(left) <= 2 and left[-1].x1 > gutter - 7 * left[-1].size]):
        return True
    right_is_prose = _is_prose([right[-1] for right in rights if len(right) <= 2])
    for inner, outer in ((run.start, run.start - 1), (run.stop - 1, run.stop)):  # the same rows go on across the gutter
        if 0 <= outer < len(lines) and abs(step(lines[inner][0], lines[outer][0])) < 2.2:
            right_is_table &= not all(map(_has_figures, _halves(lines[outer], gutter)))
    return len(left_rows) >= 2 and (right_is_table or right_is_prose)


def put_labels_first(lines: list[Line]) -> None:
    """Where amounts or codes stand left of their row labels, move them and their headings past the right edge.

    Only the pieces move, so every later rule can count on labels coming first.
    """
    labels = [label for line in lines if line[0].sort is NUMBER and (label := _inner_label(line))]
    edge = min((label.x0 for label in labels), default=0.0) - 1
    rows = [line[0] for line in lines if line[0].sort is NUMBER and line[0].x1 < edge] if labels else []
    starts = sum(abs(line[0].x0 - edge) < 3 for line in lines) if rows else 0  # the lines of wrapped labels
    if len(rows) < _LEAST_LINES or len(labels) + starts // 2 < max(_LEAST_LINES, len(rows) / 3):
        return
    shift = max(line[-1].x1 for line in lines) - min(line[0].x0 for line in lines) + labels[0].size
    top, bottom = rows[0].y - 14 * rows[0].size, rows[-1].y + 4 * rows[-1].size
    for line in lines:
        left, right = _halves(line, edge)
        if not left or left[-1].x1 > edge + 2 or not top < line[0].y < bottom:
            continue
        if left[-1].sort is WORDS and is_enumerator(left[-1].text) and right:  # it numbers the label
            right.insert(0, left.pop())
        if (right and all(piece.sort is not NUMBER for piece in right)) or all(
            piece.sort is not WORDS for piece in left
        ):
            for piece in left:
                piece.x0 += shift
                piece.x1 += shift
            line[:] = right + left


def _inner_label(line: Line) -> Piece | None:
    """The words of a line that has figures on both sides of them, or several on their left."""
    at = next((number for number, piece in enumerate(line) if piece.sort is WORDS and len(piece.text) > 2), None)
    if at is None or (is_enumerator(line[0].text) and len(line[0].text) < 4) or "%" in line[0].text:
        return None
    return (
        line[at]
        if (at > 1 or _has_figures(line[at:])) and line[at].text[0].isalpha() and not names_date(line[at].text[:18])
        else None
    )
