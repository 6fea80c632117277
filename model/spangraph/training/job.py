"""The training job: from folders of PDFs to a checkpoint that can be served."""

import hashlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from spangraph.errors import InputError
from spangraph.matching.calibration import Calibration
from spangraph.model import Model, best_device
from spangraph.network.checkpoint import CONFIG, describe
from spangraph.network.config import Config
from spangraph.network.paper import PaperFeatures
from spangraph.training.calibration import calibrate, first_calibration
from spangraph.training.card import comparison, write_card
from spangraph.training.course import Course
from spangraph.training.evaluation import Scores, embed_corpus, evaluate, folds
from spangraph.training.exercises import Exercise, span_exercises
from spangraph.training.labels import Corpus
from spangraph.training.loop import Trainer
from spangraph.training.page_pairs import page_pairs
from spangraph.training.presets import DEFAULT, centre_features, new_model
from spangraph.training.progress import Progress, silent
from spangraph.training.queries import text_exercises
from spangraph.training.recipe import Recipe

_FEWEST_COMPANIES = 5  # with fewer, a user wants the model to learn from all of them
_CALIBRATING_COMPANIES = 30  # from which a model trained from scratch gets a calibration from scratch too
_CALIBRATING_STEPS = 400  # for each of the two models whose mistakes that calibration learns from
_SAVE_SECONDS = 30  # the most work that an interruption loses
_CHECKS = 10  # points on the held-out loss curve


@dataclass(frozen=True)
class Job:
    out: Path
    start: Path | Config  # a checkpoint to fine-tune, or a network to train from scratch
    recipe: Recipe
    cache: Path
    holdout: float = 0.15
    page_pairs: int = 70  # that a network with a language model trains on
    folds: int = 0  # of a cross-validation before the final run
    device: str | None = None

    def check(self) -> None:
        """Refuse at once what would otherwise fail, or overwrite a model, after all the work."""
        if (self.out / CONFIG).exists():
            raise InputError(f"{self.out} holds a checkpoint, and training will not overwrite it. Name a new folder.")
        if self.out.is_file() or (any(self.out.glob("[!.]*")) and not any(self.out.glob("resume-*"))):
            raise InputError(f"{self.out} is not an empty folder, and training will not write there. Name a new one.")
        best_device(self.device)
        self.out.mkdir(parents=True, exist_ok=True)

    def model(self) -> Model:
        if isinstance(self.start, Path):
            return Model.load(self.start, self.device)
        return new_model(self.start, best_device(self.device), self.recipe.seed, self.cache)


def hold_out(corpus: Corpus, fraction: float, seed: int) -> tuple[Corpus, Corpus]:
    """Whole companies if there are enough, or else the latest report of each company that has three."""
    if len(corpus.companies) >= _FEWEST_COMPANIES or not fraction:
        return corpus.split(fraction, seed)
    reports = [[i for i, source in enumerate(corpus.sources) if source.company == name] for name in corpus.companies]
    latest = {own[-1] for own in reports if len(own) >= 3}
    earlier = [links for links in corpus.links if not latest & {links.a, links.b}]
    later = [links for links in corpus.links if latest & {links.a, links.b}]
    if not earlier or not later:
        return corpus.split(0, seed)
    # The latest reports come last, so that leaving them out renumbers nothing.
    order = sorted(range(len(corpus.sources)), key=latest.__contains__)
    sources = [corpus.sources[i] for i in order]
    earlier, later = ([replace(x, a=order.index(x.a), b=order.index(x.b)) for x in part] for part in (earlier, later))
    return Corpus(sources[: -len(latest)], earlier, corpus.concepts), Corpus(sources, later, corpus.concepts)


def exercises_for(model: Model, corpus: Corpus, seed: int) -> list[Exercise]:
    with_words = model.network.config.encoder is None  # the paper does not train on queries
    return span_exercises(corpus, seed) + (list(text_exercises(corpus, seed)) if with_words else [])


def _course(model: Model, corpus: Corpus, job: Job) -> Course:
    course = Course(corpus, exercises_for(model, corpus, job.recipe.seed), model.features)
    if isinstance(model.features, PaperFeatures):
        model.features.encoder.save(job.cache)
    return course


def _trainer(model: Model, corpus: Corpus, job: Job) -> Trainer:
    course = _course(model, corpus, job)
    if isinstance(job.start, Config):
        centre_features(model, course.graph)
    return Trainer(model, course, job.recipe)


def _resume_file(job: Job, course: Course) -> Path:
    """Named after all that decides the run, so that only the same run resumes from it."""
    start = describe(job.start).fingerprint if isinstance(job.start, Path) else job.start
    run = hashlib.sha256(repr((start, job.recipe, course.first, list(course.suites))).encode())
    run.update(course.graph.links.tobytes())
    return job.out / f"resume-{run.hexdigest()[:16]}.safetensors"


def _fold_models(corpus: Corpus, job: Job, stage: str, progress: Progress) -> Iterator[tuple[Model, Corpus]]:
    """For each of the job's folds, a trained model and the companies that it has not seen."""
    for number, (kept, held) in enumerate(folds(corpus, job.folds, job.recipe.seed), 1):
        model = job.model()
        for step, _ in enumerate(_trainer(model, kept, job).run(), 1):
            progress(f"{stage} {number}", step, job.recipe.steps)
        yield model, held


def _first_calibration(corpus: Corpus, job: Job, progress: Progress) -> Calibration | None:
    """None where the shipped calibration is the better start."""
    if job.start != DEFAULT or len(corpus.companies) < _CALIBRATING_COMPANIES:
        return None
    brief = replace(job, folds=2, recipe=replace(job.recipe, steps=min(job.recipe.steps, _CALIBRATING_STEPS)))
    unseen = (
        (held, [report.vectors for report in embed_corpus(model, held)], model.embed_documents)
        for model, held in _fold_models(corpus, brief, "Calibrating, half", progress)
    )
    return first_calibration(unseen, job.recipe.seed)


def _cross_validate(corpus: Corpus, job: Job, progress: Progress) -> str:
    total: Scores = {}
    for number, (model, held) in enumerate(_fold_models(corpus, job, "Fold", progress), 1):
        scores = evaluate(model, held, exercises_for(model, held, job.recipe.seed))
        total |= {f"{suite}, fold {number}": row for suite, row in scores.items()}
    return f"\n\nCross-validation by company:\n\n{comparison({}, dict(sorted(total.items())))}"


def train(corpus: Corpus, job: Job, progress: Progress = silent) -> str:
    """Train, write the checkpoint, and return its held-out results as Markdown. The same call resumes a broken run."""
    job.check()
    model, recipe = job.model(), job.recipe
    if model.network.config.encoder is not None:
        corpus = page_pairs(corpus, job.page_pairs, recipe.seed)
    validation = _cross_validate(corpus, job, progress) if job.folds else ""
    kept, held = hold_out(corpus, job.holdout, recipe.seed)
    progress("Building graphs", 0, 1)
    trainer = _trainer(model, kept, job)
    exam = _course(model, held, job) if held.links else None
    questions = [exercise for suite in exam.suites.values() for exercise in suite] if exam else []
    before = evaluate(model, held, questions) if isinstance(job.start, Path) else {}
    progress("Building graphs", 1, 1)

    state, saved = _resume_file(job, trainer.course), time.monotonic()
    if state.exists():
        trainer.restore(state)
    for _ in trainer.run():
        step = len(trainer.losses)
        if exam and step % max(recipe.steps // _CHECKS, 10) == 0:
            trainer.examine(exam)
        if time.monotonic() - saved > _SAVE_SECONDS:
            trainer.save(state)
            saved = time.monotonic()
        progress("Training", step, recipe.steps)
    trainer.save(state)

    prior = _first_calibration(kept, job, progress)
    progress("Measuring and calibrating", 0, 1)
    reports = embed_corpus(model, held)
    results = comparison(before, evaluate(model, held, questions, reports)) + validation
    calibration = calibrate(held, [report.vectors for report in reports], model.embed_documents, recipe.seed, prior)
    start = "a trained checkpoint" if isinstance(job.start, Path) else "scratch"
    write_card(job.out, model, recipe, start, kept, held, results, (trainer.losses, trainer.held_losses))
    calibration.save(job.out)
    model.save(job.out)
    for leftover in job.out.glob("resume-*"):
        leftover.unlink()
    progress("Measuring and calibrating", 1, 1)
    return results
