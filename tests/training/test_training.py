import json
import string
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from spangraph import Model
from spangraph.errors import InputError
from spangraph.matching.calibration import Calibration
from spangraph.network.checkpoint import SHIPPED
from spangraph.network.graph import cut
from spangraph.network.start import untrained
from spangraph.samples import write_samples
from spangraph.training import calibration, layoutlm, presets
from spangraph.training import job as jobs
from spangraph.training.course import Course
from spangraph.training.evaluation import evaluate, folds
from spangraph.training.exercises import span_exercises
from spangraph.training.labels import Corpus, build_corpus
from spangraph.training.loop import Trainer
from spangraph.training.losses import info_nce, margin_loss
from spangraph.training.page_pairs import page_pairs
from spangraph.training.reproduction import Experiment, write_results
from spangraph_server.cli import app

CPU = torch.device("cpu")
QUICK = replace(presets.FINE_TUNING, steps=6, draws=2, questions=16, hard_negatives=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    write_samples(folder / "reports")
    return folder


@pytest.fixture(scope="module")
def corpus(folder):
    return build_corpus([folder / "reports"], cache=folder / "cache", workers=1)


def tiny(folder, kind):
    """A language model of a few thousand weights, which spells every word out."""
    import transformers

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(pieces), hidden_size=24, num_hidden_layers=1, num_attention_heads=2, intermediate_size=24
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def encoder(folder):
    return tiny(folder / "bert", "bert")


def spangraph(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def test_equation_4_takes_the_hardest_negative():
    cosines = torch.tensor([[0.5, 0.875, 0.0, 1.0]])  # distances 1, 0.5, 1.41 and 0
    right, wrong = torch.tensor([[[True, False, False, False]], [[False, True, True, False]]])
    assert margin_loss(cosines, right, wrong, margin=0.8) == pytest.approx(1 + 0.3)


def test_a_repeat_of_the_answer_is_no_mistake():
    cosines = torch.tensor([[0.9, 1.0, -1.0]])
    right, wrong = torch.tensor([[[True, False, False]], [[False, False, True]]])
    assert info_nce(cosines, right, wrong, 0.05) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("change", [{}, {"attention": "flat"}, {"edges": "four", "layers": 2}])
def test_a_network_learns_from_random_word_vectors(corpus, change):
    shipped = Model.load(device="cpu")
    config, vocabulary = replace(presets.DEFAULT, **change), shipped.features.vocabulary
    torch.manual_seed(0)
    network = untrained(config, vocabulary, torch.randn(vocabulary.pieces, 32))
    model = Model(network, type(shipped.features)(config, vocabulary))
    exercises = [x for x in span_exercises(corpus, 0) if x.suite == "series-tables"]
    recipe = replace(presets.FROM_SCRATCH, steps=25, draws=1, questions=32, augmentation=0.0, refresh=10)
    trainer = Trainer(model, course := Course(corpus, exercises, model.features), recipe)
    trainer.examine(course)
    list(trainer.run())
    trainer.examine(course)
    assert trainer.held_losses[1][1] < 0.8 * trainer.held_losses[0][1]


def test_an_interrupted_job_resumes_to_the_same_weights(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_SAVE_SECONDS", 0)
    whole, broken = (jobs.Job(tmp_path / name, SHIPPED, QUICK, tmp_path, holdout=0, device="cpu") for name in "ab")
    steps = []

    def interrupt(stage, done, total):
        if stage == "Training":
            steps.append(done)
            if steps == [1, 2, 3]:
                raise KeyboardInterrupt

    jobs.train(corpus, whole)
    with pytest.raises(KeyboardInterrupt):
        jobs.train(corpus, broken, interrupt)
    jobs.train(corpus, broken, interrupt)
    assert steps == [1, 2, 3, 4, 5, 6]
    assert (whole.out / "loss.csv").read_text() == (broken.out / "loss.csv").read_text()
    one, other = (Model.load(job.out, "cpu").network.state_dict() for job in (whole, broken))
    assert all(torch.allclose(one[name], other[name], atol=1e-3) for name in one)
    assert not list(broken.out.glob("resume*"))


def test_a_model_from_scratch_is_calibrated_on_companies_that_were_left_out(corpus, tmp_path, monkeypatch):
    vocabulary = Model.load(device="cpu").features.vocabulary
    monkeypatch.setattr(presets, "pretrained_tokens", lambda width: (vocabulary, torch.randn(vocabulary.pieces, width)))
    monkeypatch.setattr(jobs, "_CALIBRATING_COMPANIES", 2)
    monkeypatch.setattr(calibration, "fit_afresh", partial(calibration.fit_afresh, steps=100))
    first = Corpus(corpus.sources, [links for links in corpus.links if links.b == links.a + 1][::3], corpus.concepts)
    job, stages = jobs.Job(tmp_path / "out", presets.DEFAULT, replace(QUICK, steps=2), tmp_path, 0, device="cpu"), []
    jobs.train(first, job, lambda stage, *_: stages.append(stage))
    assert {"Calibrating, half 1", "Calibrating, half 2"} <= set(stages)
    fitted = Calibration.load(job.out)
    assert fitted.features == Calibration.load().features
    assert not np.allclose(fitted.mean, Calibration.load().mean)


def test_with_few_companies_the_latest_reports_are_held_out(corpus):
    kept, held = jobs.hold_out(corpus, 0.2, 0)
    unseen = {s.name for s in corpus.sources} - {s.name for s in kept.sources}
    assert [name[-11:] for name in unseen] == ["2025-q2.pdf"] * 2
    assert all(max(links.a, links.b) < len(kept.sources) for links in kept.links)
    assert all(unseen & {held.sources[links.a].name, held.sources[links.b].name} for links in held.links)


def test_folds_hold_out_each_company_once(corpus):
    parts = list(folds(corpus, 2, 0))
    assert sorted(held.companies[0] for _, held in parts) == corpus.companies
    assert all(not set(kept.companies) & set(held.companies) for kept, held in parts)
    with pytest.raises(InputError, match="2 here"):
        list(folds(corpus, 3, 0))


def test_train_then_evaluate_from_the_command_line(folder, corpus, tmp_path):
    out, shared = tmp_path / "model", ["--cache", folder / "cache", "--device", "cpu"]
    assert "top1 before" in spangraph("train", "--out", out, "--steps", 2, *shared).stdout
    assert {"README.md", "loss.svg", "model.safetensors", "calibration.json"} <= {file.name for file in out.iterdir()}
    with pytest.raises(InputError, match="will not overwrite"):
        spangraph("train", "--out", out, *shared)
    shown = spangraph("evaluate", "--series", folder / "reports/orchards", "--model", out, "--json", *shared)
    assert json.loads(shown.stdout)["series-tables"]["top1"] > 0.95


@pytest.mark.parametrize("words", [["--order", 5], ["--edges", "four"], ["--model", SHIPPED, "--from-scratch"]])
def test_options_that_would_be_ignored_are_refused(tmp_path, words):
    with pytest.raises(InputError, match="--"):
        spangraph("train", "--out", tmp_path, *words)


def test_a_far_neighbours_key_counts_for_nothing(corpus, encoder):
    model = presets.new_model(replace(presets.PAPER, encoder=encoder, layers=1, order=5), CPU, 0)
    graph = model.features.of_document(page_pairs(corpus, 1, 0).sources[0].document)
    attention = []
    batch = cut(graph, np.array([len(graph) // 2]), 1)
    model.network(batch, attention)
    down, right = np.array(np.divmod(batch.relation[0], 11)) - 5
    there = batch.links[0] >= 0
    weights, far = attention[0][0, 0].detach().numpy(), there & (down**2 + right**2 > 1)
    assert (np.abs(down) + np.abs(right)).max() <= 5
    assert far.sum() > 10 and np.ptp(weights[far]) < 1e-6 < np.ptp(weights[there & ~far])
    assert not weights[~there].any()


def test_the_paper_preset_trains_and_serves(folder, corpus, encoder, samples, tmp_path, start_server):
    out = tmp_path / "paper"
    options = ["--encoder", encoder, "--pooling", "cls", "--order", 1, "--page-pairs", 2, "--cache", folder / "cache"]
    spangraph("train", "--series", folder / "reports", "--preset", "paper", "--steps", 2, "--out", out, *options)
    http = start_server(model=out).http
    upload = http.post("/v1/documents?wait=true", files={"file": ("report.pdf", samples[0].pdf)}).json()
    span = http.get(f"/v1/documents/{upload['id']}/spans?page=3&embeddings=true").json()["spans"][20]
    assert len(span["embedding"]) == 360
    assert http.post("/v1/search", json={"text": "net sales", "k": 3}).json()["hits"]
    weights = http.get(f"/v1/spans/{span['id']}/explain").json()["weights"]
    assert len(weights) > 5 and {entry["span"]["page"] for entry in weights} == {3}


def test_the_papers_experiments_run(corpus, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(layoutlm, "NAME", tiny(tmp_path / "layoutlm", "layoutlm"))
    config = replace(presets.PAPER, encoder=encoder, layers=2, width=24, feedforward=24)
    results = Experiment(page_pairs(corpus, 4, 0), config, 1, 2, 0, CPU, tmp_path).run(lambda *_: None)
    assert list(results) == ["Order 1", "Order 5", "Order 8", "LayoutLM"]
    assert len({scores["pairs"]["cases"] for scores in results.values()}) == 1
    assert all(scores["pairs"]["top1"] < scores["pairs"]["top10"] for scores in results.values())
    assert "| analogy |" in write_results(tmp_path / "results", results)


def test_the_shipped_model_matches_the_samples(corpus):
    scores = evaluate(Model.load(device="cpu"), corpus, span_exercises(corpus, 0))
    assert scores["series-tables"]["top1"] > 0.97 and scores["analogy"]["top1"] > 0.97


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        spangraph("train", "--out", tmp_path, "--cache", tmp_path / ".cache")
    assert (tmp_path / "README.md").read_text() == "mine"
