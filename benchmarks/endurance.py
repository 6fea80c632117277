"""Uploads under random kills, memory over many documents, and the cost of a page in a long one."""

import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil

from benchmarks.harness import UPLOADS_AT_ONCE, Run, cpu_seconds, heading, memory, row, seconds, upload_all
from benchmarks.inputs import unseen
from spangraph.network.checkpoint import describe
from spangraph_server.index.library import EXACT_SPANS

SECONDS_BETWEEN_KILLS = 0.3, 1.5
CLIENT_PAUSE = 0.4  # between a client's uploads, so that they last through many kills
REST_SECONDS = 2  # in which idle processes hand freed memory back


def kills(run: Run) -> None:
    distinct = run.corpus.spread(run.scaled(30, 2), 4)
    with run.server() as server:
        expected = [[span["text"] for span in server.spans(one)] for one in upload_all(server, distinct)]

        def send(number: int) -> str:
            """As a client would: again and again until it is acknowledged."""
            pdf = unseen(distinct[number % len(distinct)])
            while True:
                time.sleep(CLIENT_PAUSE)
                with suppress(httpx.TransportError):
                    reply = httpx.post(f"{server.url}/v1/documents", files={"file": pdf}, timeout=60, trust_env=False)
                    if reply.is_success:
                        return reply.json()["id"]

        chance, killed = random.Random(0), Counter()
        port = httpx.URL(server.url).port
        with ThreadPoolExecutor(UPLOADS_AT_ONCE) as threads:
            uploads = [threads.submit(send, number) for number in range(run.scaled(300, 8))]
            while not all(upload.done() for upload in uploads):
                time.sleep(chance.uniform(*SECONDS_BETWEEN_KILLS))
                if chance.random() < 0.3:
                    server.kill()  # fails if a child outlives it
                    server.start(port=port)
                    killed["server"] += 1
                else:
                    with suppress(psutil.NoSuchProcess):
                        chance.choice(server.children()).kill()
                        killed["child"] += 1
        documents = [upload.result() for upload in uploads]
        ready = [(n, one) for n, one in enumerate(documents) if server.settled(one)["status"] == "ready"]
        intact = sum(
            [span["text"] for span in server.spans(one)] == expected[n % len(distinct)]
            and len(server.search(text="total", documents=[one], k=1)) == 1
            for n, one in ready
        )
        stored = len(server.get("/v1/documents", limit=1000)["documents"]) - len(distinct)
    heading("Random kills", "Measure", "Result")
    row("Uploads acknowledged", len(documents))
    row("`kill -9` of the server, and of one of its processes", f"{killed['server']} and {killed['child']}")
    row("Stored", stored)
    row("Ready", len(ready))
    row("Searchable, with the spans of an undisturbed upload", intact)


def growth(run: Run) -> None:
    step, pdfs = run.scaled(100, 2), run.corpus.spread(run.scaled(100, 2) * 5, 10)
    heading(
        "Memory over documents of 10 pages, mapped files aside",
        "Documents",
        "Less the index, straight after",
        f"All processes, {REST_SECONDS} s later",
        "Less the index",
        "Of which the API process",
    )
    with run.server() as server:
        spans = 0
        for done in range(0, len(pdfs), step):
            documents = upload_all(server, pdfs[done : done + step])
            spans += sum(server.get(f"/v1/documents/{one}")["span_count"] for one in documents)
            index = spans * (describe().dimensions * (1 if spans > EXACT_SPANS else 2) + 8)
            busy = memory(server) - index
            time.sleep(REST_SECONDS)
            used = memory(server)
            api = memory(server, children=False) - index
            row(done + len(documents), *(f"{size / 1e6:,.0f} MB" for size in (busy, used, used - index, api)))


def length(run: Run) -> None:
    short = run.scaled(200, 5)
    heading("The same pages in short files and in one long one", "Files", "Wall ms a page", "CPU ms a page")
    with run.server() as server:
        upload_all(server, run.corpus.spread(2, 20))
        for count, pages in (10, short), (1, 10 * short):
            pdfs = [run.corpus.cut(number * pages, pages) for number in range(count)]
            cpu = cpu_seconds(server)
            wall = statistics.mean(seconds(server.add, pdf) for pdf in pdfs) / pages
            cpu = (cpu_seconds(server) - cpu) / count / pages
            row(f"{count} of {pages:,} pages", f"{wall * 1000:.1f}", f"{cpu * 1000:.1f}")
