import gzip
import json
import subprocess
import sys
from dataclasses import fields
from datetime import timedelta

import numpy as np
import pytest

from spangraph.errors import InputError
from spangraph.layout import read_document
from spangraph.layout.document import NONE, Kind, Role
from spangraph.samples import COMPANIES, sample_series
from spangraph.training.labels import Corpus, Source, build_corpus
from spangraph.training.labels.companies import company_name, merge_companies
from spangraph.training.labels.pairs import COLUMNS, read_pairs
from spangraph.training.labels.series import mine_series
from tests.matching.pages import cell, centre, showing, table, table_pdf

LABELS = ["Apples", "Pears", "Plums", "Cherries", "Quinces", "Figs"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two companies' reports, under names that sort against time."""
    root = tmp_path_factory.mktemp("series")
    for company, issues in zip(COMPANIES, (6, 2), strict=False):
        (root / company.slug).mkdir()
        for number, sample in enumerate(sample_series(company, issues)):
            (root / company.slug / f"{9 - number}.PDF").write_bytes(sample.pdf)
    return root


@pytest.fixture(scope="module")
def corpus(folder, cache):
    return build_corpus(series=[folder], cache=cache, workers=1)


def linked(corpus, a, b, span):
    (links,) = (links for links in corpus.links if (links.a, links.b) == (a, b))
    return links.right[links.left == span].tolist()


def texts(a, b, links):
    cells = a.role[links.left] == Role.BODY
    return {(a.text[i], b.text[j]) for i, j in zip(links.left[cells], links.right[cells], strict=True)}


def test_reports_are_ordered_by_their_own_periods(corpus):
    assert [source.name[-5] for source in corpus.sources] == list("98765498")


def test_every_mined_cell_keeps_its_row_and_the_role_of_its_column(corpus):
    checked = 0
    for links in corpus.links:
        a, b = corpus.sources[links.a].document, corpus.sources[links.b].document
        for i, j in zip(links.left, links.right, strict=True):
            if a.role[i] == Role.BODY and a.page[i] == b.page[j] > 2 and b.span(j).context.row != "Closed businesses":
                own, theirs = a.span(i).context, b.span(j).context
                assert (own.row, own.section, a.column[i] % 2) == (theirs.row, theirs.section, b.column[j] % 2)
                checked += 1
    assert checked > 1200


def test_a_first_quarter_goes_with_the_next_quarter(corpus):
    first, second = (source.document for source in corpus.sources[:2])
    assert linked(corpus, 0, 1, cell(first, 3, "Gross profit")) == [cell(second, 3, "Gross profit")]


def test_links_are_chained_over_a_gap(corpus):
    first, third = corpus.sources[0].document, corpus.sources[2].document
    assert linked(corpus, 0, 2, cell(first, 3, "Gross profit")) == [cell(third, 3, "Gross profit")]


def test_figures_in_a_reworded_sentence_are_linked_in_order():
    def report(year, new, old):
        line = f"Spending on new orchards and sheds was ${new} million and ${old} million in {year} and {year - 1}."
        return table("Review", [str(year), str(year - 1)], [("Land", 1, 2), ("Trees", 3, 4)], prose=[line])

    a, b = report(2023, 47, 45), report(2024, 52, 47)
    (links,) = mine_series([a, b])
    figures = a.kind[links.left] == Kind.FIGURE
    assert set(zip(a.value[links.left[figures]], b.value[links.right[figures]], strict=True)) >= {(47, 52), (45, 47)}


def test_a_bulletin_with_no_dates_is_paired_by_position():
    weeks = np.random.default_rng(0).integers(1_001, 99_999, (4, len(LABELS))).tolist()
    headings = ["Antes", "Ontem", "Hoje"]
    a, b = (table("Boletim", headings, zip(LABELS, *weeks[i : i + 3], strict=True)) for i in (0, 1))
    expected = {(f"{x:,}", f"{y:,}") for i in range(3) for x, y in zip(weeks[i], weeks[i + 1], strict=True)}
    assert texts(a, b, mine_series([a, b])[0]) == expected


def test_last_years_table_printed_again_is_not_its_counterpart():
    rows = list(zip(LABELS, *np.random.default_rng(0).integers(1_001, 99_999, (2, len(LABELS))).tolist(), strict=True))
    assert mine_series([table(title, ["Cost", "Value"], rows) for title in ("Holdings", "Holdings before")]) == []


def test_the_corpus_survives_its_file(corpus, tmp_path):
    corpus.save(tmp_path / "corpus")
    loaded = Corpus.load(tmp_path / "corpus")
    for before, after in zip(corpus.sources, loaded.sources, strict=True):
        assert (before.name, before.company) == (after.name, after.company)
        for field in fields(before.document):
            own, theirs = getattr(before.document, field.name), getattr(after.document, field.name)
            if field.name == "box":
                np.testing.assert_allclose(own, theirs, atol=0.07)
            else:
                np.testing.assert_array_equal(np.array(own), np.array(theirs))
    for before, after in zip(corpus.links, loaded.links, strict=True):
        assert (before.a, before.b, before.right.tolist()) == (after.a, after.b, after.right.tolist())


def test_labels_and_calibration_need_no_torch():
    heavy = "{'reportlab', 'torch'} & set(sys.modules)"
    code = f"import sys; sys.path[:0] = {sys.path}; import spangraph.training.calibration; assert not {heavy}, {heavy}"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_split_keeps_companies_whole(corpus):
    kept, held = corpus.split(0.1, seed=0)
    assert len(kept.companies) == len(held.companies) == 1
    assert len(kept.links) + len(held.links) == len(corpus.links)
    assert all(links.b < len(part.sources) for part in (kept, held) for links in part.links)
    assert kept.split(0.9, seed=0)[1].sources == []


def test_cached_reports_are_not_read_again(corpus, folder, cache):
    steps = []
    build_corpus(series=[folder], cache=cache, progress=lambda *step: steps.append(step))
    assert steps == [(8, 8)]


def test_one_company_is_known_by_its_cover():
    def source(company, cover):
        return Source.untagged(company, company_name(company), table(cover, ["2024"], [("Sales", 1)]))

    sources = [
        source("Plum_Tree-annual", "Plum Tree Inc. 12-3456789"),
        source("plum_tree quarterly", "Results"),
        source("plmt", "PLMT 12-3456789"),
        source("pt", "The Plum Tree Company"),
        source("other", "Pear Company 98-7654321"),
    ]
    assert [source.company for source in merge_companies(sources, [])] == ["plmt"] * 4 + ["other"]


def test_a_source_with_no_labels_says_why(tmp_path, cache, caplog):
    with pytest.raises(InputError, match="holds no PDFs"):
        build_corpus(series=[tmp_path])
    (tmp_path / "a.pdf").write_bytes(table_pdf("Sales", ["2023", "2022"], [("Apples", 1234, 2345), ("Figs", 1, 2)]))
    (tmp_path / "b.pdf").write_bytes(b"not a PDF")
    with pytest.raises(InputError, match="two or more different, readable reports, and has 1"):
        build_corpus(series=[tmp_path], cache=cache, workers=1)
    assert "b.pdf" in caplog.text
    (tmp_path / "b.pdf").write_bytes(table_pdf("Staff", ["2023", "2022"], [("Pickers", 77, 88), ("Packers", 5, 6)]))
    with pytest.raises(InputError, match="repeats a column"):
        build_corpus(series=[tmp_path], cache=cache)
    with pytest.raises(InputError, match="holds no tags"):
        build_corpus(tagged=[tmp_path])


def write_filing(path, pdf):
    """Tag a sample's statements by their row labels, and the net sales in its prose."""
    document, lines = read_document(pdf), []
    for span in map(document.span, np.flatnonzero(document.is_number)):
        in_prose = span.page == 2 and span.kind == "figure" and span.value == 463.2
        if (span.page > 2 and span.context.row and span.period) or in_prose:
            end, months = span.period.end, span.period.months
            tag = {"page": span.page, "bbox": span.bbox, "text": span.text.strip("$()"), "end": str(end)}
            tag["start"] = str(end - timedelta(round(months * 30.4) - 1)) if months else None
            tag["concept"] = "Total net sales" if in_prose else span.context.row
            tag["dimensions"] = {"segment": span.context.section} if span.page == 6 else {}
            lines.append(json.dumps(tag))
    path.write_bytes(pdf)
    path.with_suffix(".jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))


def test_tags_link_by_concept_dimensions_and_role(tmp_path, cache):
    for number, sample in enumerate(sample_series()[:3]):
        write_filing(tmp_path / f"imi_{9 - number}.pdf", sample.pdf)
    corpus = build_corpus(tagged=[tmp_path], cache=cache, workers=1)
    first, second, third = (source.document for source in corpus.sources)
    for place in [(3, "Gross profit", 1), (3, "Gross profit", 2), (4, "Goodwill", 1), (6, "Net sales", 0, "Marine")]:
        assert linked(corpus, 1, 2, cell(second, *place)) == [cell(third, *place)]
    for place in [(3, "Gross profit", 0), (5, "Dividends paid", 1)]:
        assert linked(corpus, 0, 1, cell(first, *place)) == [cell(second, *place)]
    (within,) = (links for links in corpus.links if links.origin == "within")
    assert within.right.tolist() == [cell(second, 3, "Total net sales")]
    source = corpus.sources[1]
    assert corpus.concepts[source.concept[cell(second, 4, "Goodwill")]] == "Goodwill"
    assert not source.plain[cell(second, 6, "Net sales")]
    assert source.item[0] == NONE

    (tmp_path / "imi_9.jsonl.gz").write_bytes(gzip.compress(b'\n{"page": 1}'))
    with pytest.raises(InputError, match=r"imi_9\.jsonl\.gz, line 2: it has no 'bbox'"):
        build_corpus(tagged=[tmp_path], cache=cache)


@pytest.fixture
def pair_rows(tmp_path):
    """A pair and an absence between two files in `tmp_path`."""
    pdfs = {"a.pdf": [("Apples", 11), ("Figs", 12)], "b.pdf": [("Pears", 21), ("Apples", 22)]}
    for name, rows in pdfs.items():
        (tmp_path / name).write_bytes(table_pdf("Sales", ["2024"], rows))
    a, b = (read_document((tmp_path / name).read_bytes()) for name in pdfs)
    return [
        ["a.pdf", *centre(a, showing(a, "11")), "b.pdf", *centre(b, showing(b, "22"))],
        ["a.pdf", *centre(a, showing(a, "12")), "b.pdf", None, None, None],
    ]


def as_csv(rows, separator=",", header=COLUMNS):
    return "".join(separator.join("" if x is None else str(x) for x in row) + "\n" for row in [header, *rows])


def test_labelled_pairs_become_links(tmp_path, pair_rows, cache):
    (tmp_path / "pairs.csv").write_text(as_csv(pair_rows))
    corpus = build_corpus(pairs=[tmp_path / "pairs.csv"], cache=cache, workers=1)
    (links,), (a, b) = corpus.links, (source.document for source in corpus.sources)
    assert (a.text[links.left[0]], b.text[links.right[0]], a.text[links.absent[0]]) == ("11", "22", "12")
    assert len(corpus.companies) == 1

    pair_rows[1][2] = 5
    (tmp_path / "pairs.csv").write_text(as_csv(pair_rows))
    with pytest.raises(InputError, match=r"pairs\.csv, line 3: page 1 of a\.pdf has no text at x=5"):
        build_corpus(pairs=[tmp_path / "pairs.csv"], cache=cache)


def test_pairs_read_alike_however_they_were_saved(tmp_path, pair_rows):
    def read(text):
        (tmp_path / "pairs").write_text(text, encoding="utf-8")
        return [(pair.left.file, pair.left.point, pair.right.point) for pair in read_pairs(tmp_path / "pairs")]

    commas = [[str(x).replace(".", ",") if isinstance(x, float) else x for x in row] for row in pair_rows]
    for text in [
        "\ufeffMy pairs\n\n" + as_csv(pair_rows).replace("\n", "\r\n") + ",,,\n",
        as_csv(commas, ";", [name.replace("_", " ").title() for name in COLUMNS]),
        as_csv([row[::-1] for row in pair_rows], "\t", COLUMNS[::-1]),
        "\n\n".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) for row in pair_rows),
    ]:
        assert read(text) == read(as_csv(pair_rows))


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        (0, "c.pdf", "there is no file"),
        (1, 0, "left_page is 0"),
        (2, "far", "left_x is 'far'"),
        (7, None, "right_y is missing"),
    ],
)
def test_a_bad_pair_is_named_by_file_and_line(tmp_path, pair_rows, column, value, message):
    pair_rows[0][column] = value
    (tmp_path / "pairs.csv").write_text(as_csv(pair_rows))
    with pytest.raises(InputError, match=rf"pairs\.csv, line 2: {message}"):
        read_pairs(tmp_path / "pairs.csv")
