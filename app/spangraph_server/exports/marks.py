"""The boxes that a table's points cover in one document."""

from dataclasses import dataclass
from typing import Literal

from spangraph_server.client.types import Span, Table
from spangraph_server.exports.grid import period_name
from spangraph_server.text import one_line

Look = Literal["matched", "restated", "uncertain"]
COLOURS: dict[Look, str] = {"matched": "8fe3b0", "restated": "c7adff", "uncertain": "ffc145"}  # in rising caution


@dataclass(frozen=True, slots=True)
class Mark:
    span: Span
    look: Look
    note: str


def marks_in(table: Table, document: str) -> list[Mark]:
    """One for each span. Where picks share a span, it has all their notes and the most cautious look."""
    marks: dict[str, Mark] = {}

    def add(span: Span, look: Look, name: str) -> None:
        if span["document"] == document:
            note = one_line(f"{name}: {span['text']}, {period_name(span)}, {look}")
            if earlier := marks.get(span["id"]):
                look = max(look, earlier.look, key=list(COLOURS).index)
                note = earlier.note if note in earlier.note else f"{earlier.note}\n{note}"
            marks[span["id"]] = Mark(span, look, note)

    for series in table["series"]:
        changes = [point["restatement"] for point in series["points"] if point["restatement"]]
        restated = {span["id"]: span for change in changes for span in (change["original"], change["restated"])}
        for point in series["points"]:
            if (match := point["match"]) and match["id"] not in restated:
                add(match, "matched" if point["status"] == "matched" else "uncertain", series["label"])
        for span in restated.values():
            add(span, "restated", series["label"])
    return list(marks.values())
