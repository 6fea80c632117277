import io
import os
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import safetensors.numpy
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from spangraph.network.checkpoint import SHIPPED, WEIGHTS
from tests.servers import until


def assert_problem(reply, status, code, mentions=""):
    assert reply.headers["content-type"] == "application/problem+json", reply.text
    assert (reply.status_code, reply.json()["code"]) == (status, code), reply.text
    assert mentions in reply.json()["detail"]


def pages_of(*pages, size=(612, 792)):
    """A PDF with these lines on each page."""
    canvas = Canvas(out := io.BytesIO(), size)
    for lines in pages:
        for number, line in enumerate(lines):
            canvas.drawString(72, size[1] - 72 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def encrypted(pdf, password):
    writer = PdfWriter(clone_from=io.BytesIO(pdf))
    writer.encrypt(password, algorithm="AES-256")
    writer.write(out := io.BytesIO())
    return out.getvalue()


def another_model(folder):
    """The shipped checkpoint with slightly other weights."""
    shutil.copytree(SHIPPED, folder)
    weights = safetensors.numpy.load_file(folder / WEIGHTS)
    changed = {
        name: (tensor * 0.9).astype(tensor.dtype) if tensor.ndim == 2 else tensor for name, tensor in weights.items()
    }
    safetensors.numpy.save_file(changed, folder / WEIGHTS)
    return folder


def files_holding(folder, content):
    """A running server renames drafts and removes folders meanwhile, and what has gone holds nothing."""
    found = []
    for file in (Path(parent, name) for parent, _, names in os.walk(folder) for name in names):
        with suppress(FileNotFoundError):
            if file.is_file() and content in file.read_bytes():
                found.append(file)
    return found


def held(faults, stage):
    """The process that waits in a stage."""
    until((faults / f"in-{stage}").exists, f"a job to reach {stage}")
    return psutil.Process(int((faults / f"in-{stage}").read_text()))


def assert_ready_once(server, document):
    record = server.settled(document)
    assert record["status"] == "ready", record
    hits = [hit["span"]["id"] for hit in server.search(text="net income", documents=[document], k=1000)]
    assert len(hits) == len(set(hits)) == record["span_count"]
    assert server.http.delete(f"/v1/documents/{document}").status_code == 204
