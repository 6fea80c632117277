"""Every route, command and view, on small and large files and in small and large libraries."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.harness import Run, figures, heading, row, upload_all
from benchmarks.inputs import unseen
from benchmarks.views import time_views
from spangraph.samples import write_samples
from tests.servers import Server, spangraph

PICKS = 10
TRACKED = 500  # documents; the most that a series may run through by default
Timing = tuple[str, float | str]  # a name, with its seconds or what went wrong


@dataclass
class Stopwatch:
    server: Server
    reply: Any = None  # to the last request

    def request(self, name: str, method: str, path: str, **options: Any) -> Timing:
        started = time.perf_counter()
        self.reply = self.server.http.request(method, path, **options)
        return name, time.perf_counter() - started if self.reply.is_success else f"HTTP {self.reply.status_code}"

    def get(self, name: str, path: str, **params: Any) -> Timing:
        return self.request(name, "GET", path, params=params)

    def post(self, name: str, path: str, /, **body: Any) -> Timing:
        return self.request(name, "POST", path, json=body)

    def command(self, name: str, *arguments: object) -> Timing:
        """`name` starts with the command."""
        command, *rest = name.split(", ")
        label = ", ".join([f"`spangraph {command}`", *rest])
        return label, _time_command(command, *arguments, url=self.server.url, data_dir=self.server.data_dir)


def measure_files(run: Run) -> None:
    long = run.scaled(2000, 20)
    with run.server() as server:
        other = server.add(run.corpus.reports[0].path.read_bytes())
        pages = [span["page"] for span in server.spans(other) if span["kind"] == "cell" and span["value"] is not None]
        busiest = max(set(pages), key=pages.count)
        pdfs = run.corpus.cut(busiest - 1, 2), run.corpus.cut(0, long)
        columns = [dict(_file(Stopwatch(server), run.folder, pdf, other)) for pdf in pdfs]
    _print("By size of file", ["2 pages", f"{long:,} pages"], columns)


def measure_libraries(run: Run, server: Server, documents: list[str]) -> None:
    """`server` holds a large library. The small one is five reports on a server of their own."""
    with run.server() as small:
        few = upload_all(small, [report.path.read_bytes() for report in run.corpus.reports[:5]])
        column = dict(_library(Stopwatch(small), run.folder, few))
    columns = [column, dict(_library(Stopwatch(server), run.folder, documents))]
    _print("By size of library", [f"{len(ids):,} documents" for ids in (few, documents)], columns)


def measure_training(run: Run) -> None:
    heading("Fine-tuning on the sample reports", "Reports", "Steps", "`spangraph train`")
    for issues in 3, run.scaled(40, 4):
        folder, steps = run.folder / f"training-{issues}", run.scaled(50)
        reports = write_samples(folder / "reports", issues)
        options = "--series", folder / "reports", "--cache", folder / "cache", "--out", folder / "out", "--steps", steps
        row(len(reports), steps, _shown(_time_command("train", *options)))


def _time_command(*arguments: object, **settings: object) -> float | str:
    started = time.perf_counter()
    status = spangraph(*arguments, **settings).returncode
    return f"exit {status}" if status else time.perf_counter() - started


def _file(watch: Stopwatch, folder: Path, pdf: bytes, other: str) -> Iterator[Timing]:
    """`other` is a report of ordinary size, to match with."""
    yield watch.request("Upload to ready", "POST", "/v1/documents?wait=true", files={"file": unseen(pdf)})
    document = watch.reply.json()["id"]
    at, spans = f"/v1/documents/{document}", figures(watch.server, document, PICKS)
    span, (a, b, c) = spans[len(spans) // 2], (one["id"] for one in spans[:3])
    page = span["page"]
    yield watch.request("Embed without storing, as JSON", "POST", "/v1/embed", files={"file": pdf})
    yield watch.request("Embed without storing, as .npy", "POST", "/v1/embed.npy", files={"file": pdf})
    yield watch.get("Status", at)
    yield watch.get("Source PDF", f"{at}/source.pdf")
    yield watch.get("Spans of one page", f"{at}/spans", page=page)
    yield watch.get("All spans", f"{at}/spans")
    yield watch.get("All spans with embeddings", f"{at}/spans", embeddings=True)
    yield watch.get("Embeddings as .npy", f"{at}/embeddings.npy")
    yield watch.get("Page sizes", f"{at}/pages")
    yield watch.get("List of tables", f"{at}/tables")
    yield watch.get("Edges of one page", f"{at}/pages/{page}/edges")
    yield watch.get("Page picture", f"{at}/pages/{page}.png")
    yield watch.get("Explain", f"/v1/spans/{span['id']}/explain")
    yield watch.get("Explain another span", f"/v1/spans/{a}/explain")
    yield watch.get("Projection of one page", f"{at}/projection", page=page)
    yield watch.get("Projection of the document", f"{at}/projection")
    yield watch.post("Search in it by span", "/v1/search", span=a, documents=[document])
    yield watch.post("Search in it by words", "/v1/search", text="net income", documents=[document])
    yield watch.post("Analogy", "/v1/analogy", a=a, b=b, c=c, documents=[document])
    picks = [one["id"] for one in figures(watch.server, other, PICKS)]
    yield watch.post(f"Track {PICKS} figures into it", "/v1/track", spans=picks, documents=[document])
    yield watch.post("Align it with a report", "/v1/align", a=document, b=other)
    tracker = watch.server.post("/v1/trackers", name=document, spans=[one["id"] for one in spans])["id"]
    yield watch.get("Highlighted PDF", f"/v1/trackers/{tracker}/documents/{document}/highlighted.pdf")
    place = f"{document}?page={page}&box={','.join(map(str, span['bbox']))}"
    views = {"reader": f"documents/{place}", "compare": f"compare/{place}&with={other}"}
    yield from time_views(watch.server.url, views)
    yield watch.request("Delete", "DELETE", f"{at}?force=true")
    watch.server.http.delete(f"/v1/trackers/{tracker}")
    (path := folder / "timed.pdf").write_bytes(pdf)
    yield watch.command("embed", path, "--out", folder / "timed.npy")
    yield watch.command("add", path)
    yield watch.command("remove", path.name)


def _library(watch: Stopwatch, folder: Path, documents: list[str]) -> Iterator[Timing]:
    picks = [span["id"] for span in figures(watch.server, documents[0], PICKS)]
    yield watch.get("List 100 documents", "/v1/documents")
    yield watch.get("List collections", "/v1/collections")
    yield watch.get("Metrics", "/metrics")
    yield watch.post("Search by span", "/v1/search", span=picks[0])
    yield watch.post("Search by words", "/v1/search", text="net income")
    yield watch.post("Search, one hit a document, k = 100", "/v1/search", span=picks[0], per_document=1, k=100)
    yield watch.post("Analogy", "/v1/analogy", **dict(zip("abc", picks, strict=False)))
    for document in documents[:TRACKED]:
        watch.server.http.put(f"/v1/collections/timed/documents/{document}").raise_for_status()
    yield watch.post(f"Track one figure through up to {TRACKED}", "/v1/track", spans=picks[:1], collection="timed")
    yield watch.post(
        f"Save a tracker of {PICKS} figures over those", "/v1/trackers", name="timed", spans=picks, collection="timed"
    )
    tracker = f"trackers/{watch.reply.json()['id']}"
    yield watch.get("Read it", f"/v1/{tracker}")
    yield watch.get("Read it again", f"/v1/{tracker}")
    pick = f"/v1/{tracker}/picks/{watch.reply.json()['series'][0]['id']}"
    yield watch.request("Review a point", "PUT", f"{pick}/points/{documents[1]}", json={"review": "rejected"})
    yield watch.get("Read the reviewed series", pick)
    for kind in "xlsx", "csv", "json":
        yield watch.get(f"Export it as .{kind}", f"/v1/{tracker}/export.{kind}")
    yield watch.get("Export its reviews as pairs", f"/v1/{tracker}/pairs.zip")
    yield from time_views(watch.server.url, {"library": "", "search": "search?q=net+income", "tracker": tracker})
    yield watch.command("list")
    yield watch.command("search", "net income")
    yield watch.command("track, saved tracker", "--tracker", "timed", "--out", folder / "timed.xlsx")
    yield watch.command("backup", watch.server.data_dir.with_name("backup"))
    yield watch.request("Delete a document", "DELETE", f"/v1/documents/{documents[-1]}")


def _print(title: str, sizes: list[str], columns: Iterable[dict[str, float | str]]) -> None:
    heading(title, "First call", *sizes)
    for timings in zip(*(column.items() for column in columns), strict=True):
        row(timings[0][0], *(_shown(result) for _, result in timings))


def _shown(result: float | str) -> str:
    if isinstance(result, str):
        return result
    return f"{result * 1000:.0f} ms" if result < 1 else f"{result:.1f} s"
