import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from spangraph import Model
from spangraph.errors import InputError
from spangraph.layout.document import Edge, Kind, Role
from spangraph.matching.search import Query, search
from spangraph.network.checkpoint import SHIPPED, describe
from spangraph.network.graph import cut
from spangraph.network.repeats import find_repeats
from spangraph.network.transformer import GraphTransformer


def cell(report, page, row, column=0, section=None):
    document = report.document
    for index in document.on_page(page):
        if document.role[index] == Role.BODY and document.column[index] == column:
            context = document.span(index).context
            if context.row == row and section in (None, context.section):
                return report[index]
    raise LookupError(row)


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize("row", ["Total net sales", "Research and development", "Net income"])
def test_a_cell_finds_its_counterpart_in_the_next_quarter(model, reports, samples, row, column):
    hit = model.search(cell(reports[1], 3, row, column), [reports[2]])[0]
    assert hit.span.value == samples[2].figure("income", row, column)


@pytest.mark.parametrize(
    ("words", "column"),
    [("revenue", 0), ("turnover 2024", 1), ("net sales, six months", 2), ("revenue for the six months 2024", 3)],
)
def test_words_find_the_cell_of_the_period_that_they_name(model, reports, samples, words, column):
    assert model.search(words, [reports[5]])[0].span.value == samples[5].figure("income", "Total net sales", column)


@pytest.mark.parametrize(
    ("phrase", "line"),
    [("sensors and equipment for laboratories", "designs sensors"), ("segments contributed", "segments contributed")],
)
def test_a_phrase_finds_its_line(model, reports, phrase, line):
    assert line in model.search(phrase, [reports[0]])[0].span.text


def test_a_figure_in_a_sentence_finds_its_cell_and_never_its_own_line(model, reports, samples):
    report, sales = reports[2], samples[2].figure("income", "Total net sales")
    document = report.document
    figure = next(
        i
        for i in document.on_page(2)
        if document.kind[i] == Kind.FIGURE and document.value[i] == round(float(sales) / 1000, 1)
    )
    assert model.search(report[figure], [report], kinds=["cell"], pages=[3])[0].span.value == sales
    found = {hit.place.index for hit in model.search(report[figure], [report], k=len(report))}
    assert set(range(len(report))) - found == {figure, document.edges[figure, Edge.HOST]}


def test_analogy_moves_along_a_row(reports):
    report = reports[2]
    a, b, c = cell(report, 3, "Total net sales"), cell(report, 3, "Total net sales", 3), cell(report, 3, "Net income")
    assert search(Query.of_analogy(a, b, c), [report], pages=[3])[0].place == cell(report, 3, "Net income", 3)


def test_filters_and_order(model, reports):
    hits = model.search(cell(reports[0], 3, "Net income"), reports[1:], k=8, pages=[5], kinds=["cell"], per_document=2)
    assert len(hits) == 8
    assert {(hit.span.page, hit.span.kind) for hit in hits} == {(5, "cell")}
    assert max(sum(hit.place.report is report for hit in hits) for report in reports) == 2
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_vectors_do_not_carry_the_exact_figure(model, reports):
    document = reports[1].document
    before = reports[1].vectors
    place = cell(reports[1], 3, "Total net sales")
    value = np.where(document.value == place.span.value, place.span.value + 1, document.value)
    assert np.array_equal(model.embed_documents([replace(document, value=value)])[0][place.index], before[place.index])


def test_documents_in_one_batch_do_not_affect_each_other(model, reports):
    for report, vectors in zip(reports, model.embed_documents([r.document for r in reports]), strict=True):
        assert np.allclose(report.vectors, vectors, atol=2e-3)


@pytest.mark.parametrize("layers", [1, 2, 3])
def test_part_of_a_graph_gives_the_same_vectors_as_the_whole(model, reports, layers):
    torch.manual_seed(layers)
    network = GraphTransformer(replace(model.network.config, layers=layers))
    network.bags.load_state_dict(model.network.bags.state_dict())
    graph = model.features.of_document(reports[1].document)
    some = np.random.default_rng(layers).permutation(len(graph))[:20]
    with torch.no_grad():
        whole, part = (network(cut(graph, spans, layers)) for spans in (np.arange(len(graph)), some))
    assert torch.allclose(whole[some], part, atol=1e-4)


def test_a_figure_reads_the_other_table_that_repeats_it(reports):
    first, _ = find_repeats(reports[1].document)
    repeat = reports[1][first[cell(reports[1], 3, "Net income", 2).index]].span
    assert (repeat.page, repeat.context.row) == (5, "Net income")


def test_rollout_leads_to_the_row_label_and_the_heading(model, reports):
    document, index = reports[1].document, cell(reports[1], 3, "Research and development", 1).index
    weights = model.explain(document, index)
    assert sum(weight for _, weight in weights) == pytest.approx(1, abs=1e-4)
    assert weights[0][0] == index
    assert document.edges[index, Edge.ROW] in [span for span, _ in weights[1:3]]


def test_running_out_of_memory_shrinks_the_batch(reports, monkeypatch):
    model = Model.load(device="cpu")
    forward = model.network.forward

    def small_memory(batch):
        if batch.sizes[-1] > 100:
            raise torch.OutOfMemoryError
        return forward(batch)

    monkeypatch.setattr(model.network, "forward", small_memory)
    assert np.allclose(model.embed_documents([reports[0].document])[0], reports[0].vectors, atol=2e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_cuda_gives_the_cpus_vectors(reports):
    assert np.allclose(
        Model.load(device="cuda").embed_documents([reports[1].document])[0], reports[1].vectors, atol=5e-3
    )


def test_the_shipped_checkpoint_is_small_and_holds_no_pickle():
    files = [file for file in SHIPPED.iterdir() if file.is_file()]
    assert sum(file.stat().st_size for file in files) <= 25_000_000
    assert {file.suffix for file in files} <= {".json", ".safetensors", ".md", ".svg", ".csv"}


def test_a_saved_model_has_the_same_fingerprint_and_another_does_not(model, tmp_path):
    model.save(tmp_path)
    assert describe(tmp_path).fingerprint == model.fingerprint
    other = Model.load(tmp_path, "cpu")
    other.network.out.weight.data.neg_()
    other.save(tmp_path)
    assert describe(tmp_path).fingerprint != model.fingerprint


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", b"junk", "damaged"),
        ("config.json", b"[1", "does not describe"),
        ("config.json", json.dumps({"format": 99}).encode(), "format 99"),
        ("tokenizer.json", None, "no tokenizer.json"),
        ("config.json", None, "not a checkpoint"),
    ],
)
def test_a_broken_checkpoint_is_named(tmp_path, file, content, message):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / file).unlink() if content is None else (folder / file).write_bytes(content)
    with pytest.raises(InputError, match=message):
        Model.load(folder)


def test_an_unknown_device_is_named():
    with pytest.raises(InputError, match="no device 'cuda:99'"):
        Model.load(device="cuda:99")


def test_searching_needs_no_torch():
    code = (
        f"import sys; sys.path[:0] = {sys.path!r}; import spangraph.matching.search; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("words", "year"),
    [("accounts payable 2023", 2023), ("FY24 capex", 2024), ("5.875% notes due 2036", None), ("2014 Plan", None)],
)
def test_a_querys_year_is_its_period_unless_it_names_a_thing(words, year):
    assert Query.of_text(words, np.ones(2)).period.year == year


@pytest.mark.parametrize("words", ["revenue February 31, 2024", "sales 00/00/0000", "Q4 FY99 99 months", "2024"])
def test_any_date_in_a_query_gets_an_answer(model, reports, words):
    assert np.isfinite(model.search(words, reports[:1])[0].score)
