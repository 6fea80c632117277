"""Other ways through the same PDFs. Each gets one warm process a core and stores nothing."""

import io
import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2

from benchmarks.inputs import Pdf
from spangraph_server.settings import usable_cores

Pipeline = Callable[[Path, range], None]

BERT = "google-bert/bert-base-uncased"
PEER_MODEL = "Xenova/all-MiniLM-L6-v2"
CHUNK_TOKENS = 128
PEER_BATCH = 2  # chunks; the fastest of 1 to 32, by a little


def pdfium_alone(path: Path, pages: range) -> None:
    document = pypdfium2.PdfDocument(path.read_bytes())
    for index in pages:
        page = document[index]
        page.get_textpage()
        page.close()


def _words_by_page(path: Path, pages: range, **options: Any) -> Iterator[list[str]]:
    import pdfplumber

    with pdfplumber.open(io.BytesIO(path.read_bytes()), pages=[index + 1 for index in pages]) as document:
        for page in document.pages:
            yield [word["text"] for word in page.extract_words(**options)]
            page.close()


def pdfplumber_words(path: Path, pages: range) -> None:
    list(_words_by_page(path, pages))


@cache
def _paper_model() -> tuple[Any, Any, Any]:
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    layers = [torch.nn.TransformerEncoderLayer(360, 8, 4 * 360, batch_first=True) for _ in range(8)]
    network = torch.nn.Sequential(torch.nn.Linear(768, 360), *layers).eval()
    return transformers.AutoTokenizer.from_pretrained(BERT), transformers.AutoModel.from_pretrained(BERT), network


def paper_recipe(path: Path, pages: range) -> None:
    """pdfplumber, BERT-base on each span, then 8 layers of 360, in float32. In its favour, no graph is built."""
    import torch

    tokenizer, bert, network = _paper_model()
    for spans in filter(None, _words_by_page(path, pages, keep_blank_chars=True)):
        spans.sort(key=len)
        batches = (
            tokenizer(spans[at : at + 16], padding=True, truncation=True, return_tensors="pt")
            for at in range(0, len(spans), 16)
        )
        with torch.inference_mode():
            network(torch.cat([bert(**tokens).last_hidden_state[:, 0] for tokens in batches])[None])


@cache
def _peer_model() -> tuple[Any, Any]:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(PEER_MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return tokenizer, onnxruntime.InferenceSession(hf_hub_download(PEER_MODEL, "onnx/model_quantized.onnx"), options)


def peer(path: Path, pages: range) -> None:
    """pdfium's text through int8 MiniLM. Chunks run on across pages without overlap, so no token is wasted."""
    tokenizer, session = _peer_model()
    document = pypdfium2.PdfDocument(path.read_bytes())
    text = "\n".join(document[index].get_textpage().get_text_range() for index in pages)
    tokens = tokenizer.encode_batch_fast([text], add_special_tokens=False)[0].ids
    first, last, body = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]"), CHUNK_TOKENS - 2
    chunks = [[first, *tokens[start : start + body], last] for start in range(0, len(tokens), body)]
    full = chunks[:-1]
    for batch in filter(None, [*(full[at : at + PEER_BATCH] for at in range(0, len(full), PEER_BATCH)), chunks[-1:]]):
        ids = np.array(batch)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors = session.run(None, feed)[0].mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)


def _warm_up(pipeline: Pipeline, path: Path, everyone: Barrier) -> None:
    try:
        pipeline(path, range(1))
    finally:
        everyone.wait()


def pages_a_second(pipeline: Pipeline, work: Sequence[tuple[Path, range]]) -> float:
    cores, spawn = usable_cores(), multiprocessing.get_context("spawn")
    everyone = spawn.Barrier(cores + 1)
    with ProcessPoolExecutor(cores, spawn, _warm_up, (pipeline, work[0][0], everyone)) as pool:
        for _ in range(cores):
            pool.submit(int)  # each starts a process
        everyone.wait()
        started = time.perf_counter()
        list(pool.map(pipeline, *zip(*sorted(work, key=lambda task: -len(task[1])), strict=True)))
        return sum(len(pages) for _, pages in work) / (time.perf_counter() - started)


def whole(reports: Sequence[Pdf]) -> list[tuple[Path, range]]:
    return [(report.path, range(report.pages)) for report in reports]


def sampled(reports: Sequence[Pdf], pages: int) -> list[tuple[Path, range]]:
    """A few pages from all through each report, for the pipelines that would take minutes."""
    steps = [max(1, report.pages // pages) for report in reports]
    return [(one.path, range(step // 2, one.pages, step)) for one, step in zip(reports, steps, strict=True)]
