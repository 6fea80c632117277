"""Ingest beside the other pipelines, and search while idle and under load."""

import statistics
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice, takewhile

from benchmarks import baselines
from benchmarks.harness import (
    Run,
    cpu_seconds,
    figures,
    heading,
    memory,
    row,
    seconds,
    spread,
    time_searches,
    upload_all,
)
from benchmarks.inputs import unseen
from tests.servers import Server

SEARCH_PAUSE = 0.02  # between searches under load, so that they do not become the load


def measure(run: Run) -> None:
    reports, pages = run.corpus.reports, run.corpus.pages
    pdfs = [report.path.read_bytes() for report in reports]
    heading(f"Ingest of {len(reports)} reports, {pages:,} pages", "Pipeline", "Pages/s")
    for name, pipeline, work in (
        ("pdfium only opening each page's text", baselines.pdfium_alone, baselines.whole(reports)),
        ("pdfplumber's words alone", baselines.pdfplumber_words, baselines.sampled(reports, run.scaled(8))),
        ("The paper's recipe", baselines.paper_recipe, baselines.sampled(reports, 1)),
    ):
        row(name, f"{baselines.pages_a_second(pipeline, work):,.1f}")
    peer = baselines.pages_a_second(baselines.peer, baselines.whole(reports))
    row("The peer", f"{peer:.1f}")
    with run.server() as server:
        upload_all(server, run.corpus.spread(2, 20))  # the other pipelines start warm too
        cpu, documents = cpu_seconds(server), []
        ours = pages / seconds(lambda: documents.extend(upload_all(server, pdfs)))
        row("spangraph, from upload to searchable and durable", f"{ours:.1f}")
        heading("Service", "Measure", "Result")
        row("Ingest against the peer", f"{ours / peer:.2f}x")
        row("CPU a page, all processes", f"{(cpu_seconds(server) - cpu) / pages * 1000:.1f} ms")
        row("Memory after that, mapped files aside", f"{memory(server) / 1e9:.2f} GB")
        alone = [seconds(server.add, unseen(pdf)) for pdf in run.corpus.spread(run.scaled(9), 100)]
        slowest = f"slowest of {len(alone)} {max(alone):.2f} s"
        row("One 100-page report alone, upload to ready", f"median {statistics.median(alone):.2f} s, {slowest}")
        _search(run, server, documents, pdfs)


def _search(run: Run, server: Server, documents: list[str], pdfs: list[bytes]) -> None:
    spans = [span for document in documents[:8] for span in figures(server, document, 50)]
    asked = list(zip(islice(cycle(spans), run.scaled(400, 20)), cycle(reversed(documents))))
    kinds = {
        "Search in one document": [{"span": span["id"], "documents": [target]} for span, target in asked],
        "Search by words in one document": [
            {"text": span["context"]["row"] or "net income", "documents": [target]} for span, target in asked
        ],
        "Search in all documents": [{"span": span["id"]} for span, _ in asked],
    }
    for name, queries in kinds.items():
        row(name, spread(time_searches(server, queries)))
    mixed = cycle(query for queries in zip(*kinds.values(), strict=True) for query in queries)
    with ThreadPoolExecutor(1) as thread:
        ingest = thread.submit(upload_all, server, pdfs)
        times = time_searches(server, takewhile(lambda _: not ingest.done(), mixed), SEARCH_PAUSE)
        ingest.result()
    for place, name in enumerate(kinds):
        row(f"{name}, during ingest", spread(times[place :: len(kinds)]))
