"""Fitting the weights that tell balances from flows."""

import json
import sys
from datetime import date

import pytest

from spangraph.training import balances
from tests.layout.typed import Typed

PAGES = (
    "Annual report for the fiscal year ended December 31, 2023",
    """
                    2023      2022
    Barrels          101       102
    Pumping          201       202
    """,
)


def write_filing(folder, company):
    page = Typed(*PAGES)
    (folder / f"{company}_10-K.pdf").write_bytes(page.data)
    tags = [
        {
            "page": 2,
            "bbox": page.document.box[page[text]].tolist(),
            "text": text,
            "concept": text,
            "start": start,
            "end": date(2023, 12, 31).isoformat(),
        }
        for text, start in (("101", None), ("201", "2023-01-01"))
    ]
    (folder / f"{company}_10-K.jsonl").write_text("\n".join(map(json.dumps, tags)))


def test_words_take_the_side_that_the_tags_give_them(tmp_path, monkeypatch):
    for company in "abc":
        write_filing(tmp_path, company)
    monkeypatch.setattr(sys, "argv", ["balances", str(tmp_path), "--out", str(tmp_path / "weights.json")])
    balances.main()
    weights = json.loads((tmp_path / "weights.json").read_text())["label"]
    assert weights["barrels"] > 0 > weights["pumping"]


def test_too_few_companies_leave_the_weights_alone(tmp_path, monkeypatch, capsys):
    write_filing(tmp_path, "a")
    monkeypatch.setattr(sys, "argv", ["balances", str(tmp_path), "--out", str(tmp_path / "weights.json")])
    with pytest.raises(SystemExit):
        balances.main()
    assert "at least 3 companies" in capsys.readouterr().err
    assert not (tmp_path / "weights.json").exists()
