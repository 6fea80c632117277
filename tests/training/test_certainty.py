"""Fitting the weights that judge the periods of sentences."""

import json
import sys

from spangraph.training import certainty
from tests.layout.typed import Typed


def test_words_take_the_side_that_the_tags_give_them(tmp_path, monkeypatch):
    page = Typed(
        "Annual report for the fiscal year ended December 31, 2023",
        "We paid $101 million of rent in 2022. We wrote off $201 million of goods bought in 2022.",
    )
    tags = [
        {"page": 2, "bbox": page.document.box[page[text]].tolist(), "text": text, "concept": text}
        | {"start": f"{year}-01-01", "end": f"{year}-12-31"}
        for text, year in (("$101", 2022), ("$201", 2023))
    ]
    for company in "abcdef":
        (tmp_path / f"{company}_10-K.pdf").write_bytes(page.data)
        (tmp_path / f"{company}_10-K.jsonl").write_text("\n".join(map(json.dumps, tags)))
    monkeypatch.setattr(sys, "argv", ["certainty", str(tmp_path), "--out", str(tmp_path)])
    monkeypatch.setattr(certainty, "PENALTY", 0.1)
    certainty.main()
    weights = json.loads((tmp_path / "sure_ends.json").read_text())["after"]
    assert weights["rent"] > 0 > weights["bought"]
