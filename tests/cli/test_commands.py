"""The commands, and through them the client."""

import csv
import json
import secrets
import socket
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader

from spangraph.errors import InputError
from spangraph_server.cli import main
from spangraph_server.cli.picks import read_texts
from spangraph_server.client import Client, ServiceError
from tests.pdfs import edited
from tests.servers import environment, spangraph


@pytest.fixture
def run(server, monkeypatch, capsys, tmp_path):
    """Runs a command in this process and in `tmp_path`, against the session's server."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPANGRAPH_URL", server.url)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spangraph", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=printed.out, err=printed.err)

    return run


@pytest.fixture
def reports(samples, tmp_path):
    """A folder with three issues as bytes that no server has stored, named out of their order in time."""
    (folder := tmp_path / "reports").mkdir()
    for name, sample in zip(("c.pdf", "B.PDF", "a.pdf"), samples, strict=False):
        (folder / name).write_bytes(sample.pdf + f"% {secrets.token_hex(8)}\n".encode())
    return folder


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_track_from_a_cold_start(reports, samples, tmp_path):
    (reports / "broken.pdf").write_text("not a PDF")
    (tmp_path / "picks.txt").write_text("total assets\n\npurple elephants\n")
    (scratch := tmp_path / "t").mkdir()
    book = tmp_path / "my figures.xlsx"
    result = spangraph(
        "track", reports, "-p", "net income", "--picks", tmp_path / "picks.txt", "-o", book, TMPDIR=scratch
    )
    assert result.returncode == 1 and "broken.pdf: The file is not a PDF" in result.stderr
    assert (
        "Reading PDFs: 0 of" in result.stderr
        and "Weak match: “purple elephants”" in result.stderr
        and "WEAK" in result.stdout
    )
    assert not list(scratch.glob("spangraph-*"))

    sheet = openpyxl.load_workbook(book)["Figures"]
    assert [cell.value for cell in sheet[6][4:8]] == [
        *(s.figure("income", "Net income") for s in samples[:3]),
        "could not be read",
    ]
    assert sheet["E8"].number_format.startswith('"? "') and not sheet["E7"].number_format.startswith('"? "')
    link = sheet["F6"].hyperlink
    page = tmp_path / link.target.replace("\\", "/")
    assert page.name.startswith("B-") and f'id="{link.location}"' in page.read_text()
    assert PdfReader(next(page.parent.glob("B-*-highlighted.pdf"))).pages[2].annotations


def test_commands_work_on_a_data_folder_with_no_server(reports, tmp_path, closed_port):
    folder = tmp_path / "library"
    missing = spangraph("list", port=closed_port, data_dir=folder)
    assert missing.returncode == 1 and "No server answers" in missing.stderr and not folder.exists()
    assert spangraph("add", reports / "a.pdf", "--data-dir", folder).returncode == 0
    assert "a.pdf" in spangraph("list", port=closed_port, data_dir=folder).stdout


def test_add_carries_on_past_a_document_whose_job_failed(run, reports, monkeypatch):
    real = Client.document

    def document(client, given):
        found, lost = real(client, given), {"code": "unavailable", "detail": "The worker was lost."}
        return found | {"status": "failed", "error": lost} if found["name"] == "B.PDF" else found

    monkeypatch.setattr(Client, "document", document)
    added = run("add", reports, "--json")
    assert added.status == 1 and "B.PDF: The worker was lost." in added.err
    assert [one["name"] for one in json.loads(added.out)["documents"]] == ["a.pdf", "c.pdf"]


def test_add_search_list_and_remove(run, reports, samples):
    name, collection = f"[red]{secrets.token_hex(4)}\x1b[2J.pdf", secrets.token_hex(4)
    (reports / "c.pdf").rename(reports / name)
    (reports / "locked.pdf").write_bytes(edited(samples[3].pdf, lambda writer: writer.encrypt("secret")))
    added = run("add", reports, "missing\x1b[2J.pdf", "-c", collection, "--json")
    assert added.status == 1 and "\x1b" not in added.out + added.err
    assert [failure["code"] for failure in json.loads(added.out)["failed"]] == ["password_required", "unreadable"]
    assert run("add", reports / "locked.pdf", "--password", "secret", "-c", collection).status == 0

    listed = run("list", "-c", collection).out
    shown = name.replace("\x1b", "")
    assert len(listed.splitlines()) == 5 and shown in listed
    hits = json.loads(run("search", "total", "assets", "-c", collection, "--per-document", 1, "--json").out)["hits"]
    assert len({hit["span"]["document"] for hit in hits}) == 4
    assert shown in run("search", "--span", hits[0]["span"]["id"], "-d", shown, "-k", 1).out

    removed = run("remove", "no such file", shown)
    assert removed.status == 1 and "no such file" in removed.err
    assert len(json.loads(run("list", "-c", collection, "--json").out)["documents"]) == 3


def test_embed(run, reports, tmp_path):
    assert run("embed", reports / "a.pdf", "-o", "a.npy", "-o", "a.json").status == 0
    spans = json.loads((tmp_path / "a.json").read_text())["spans"]
    assert np.array_equal(np.load(tmp_path / "a.npy"), np.array([span["embedding"] for span in spans], "f4"))
    assert "Total net sales" in run("embed", reports / "a.pdf").out


def test_a_saved_tracker_takes_new_files_and_travels_as_json(run, server, reports, samples, tmp_path):
    name = secrets.token_hex(4)
    with Client(server.url) as client:
        first, second = (client.add(reports / file, collections=[name])["id"] for file in ("c.pdf", "B.PDF"))
        tracker = client.create_tracker(f"Q {name}", name)["id"]
        (pick,) = client.add_picks(tracker, [server.cell(first, 4, "Total assets")["id"]])
        client.review(tracker, pick["id"], second, "rejected")
        assert client.series(tracker)["series"][0]["points"][1]["status"] == "absent"
        assert name in run("list", "--trackers").out
        assert "--force" in run("remove", first).err

        assert run("track", reports / "a.pdf", "--tracker", f"q {name}", "-o", "t.csv", "-o", "t.json").status == 0
        assert client.export(tracker, "csv") == (tmp_path / "t.csv").read_bytes()
        client.delete_tracker(tracker)
        with pytest.raises(ServiceError) as refusal:
            client.series(tracker)
        assert (refusal.value.code, refusal.value.status) == ("not_found", 404)

    assert run("track", reports, "--tracker", "t.json", "-o", "again.csv").status == 0
    (row,) = rows_of(tmp_path / "again.csv")
    assert (row["c.pdf"], row["B.PDF"]) == (str(samples[0].figure("balance", "Total assets")), "absent")


def test_track_never_replaces_a_workbook_that_it_was_not_told_to(run, series, tmp_path):
    (tmp_path / "figures.xlsx").write_text("someone's work")
    assert run("track", "-c", "series", "-p", "net income", "--from", "instruments-2024-q2.pdf").status == 0
    assert (tmp_path / "figures.xlsx").read_text() == "someone's work" and (tmp_path / "figures-2.xlsx").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["track", "reports"], "Say what to track"),
        (["track", "-p", "sales"], "Give the PDFs"),
        (["track", "reports", "-p", "sales", "-o", "a.pdf"], "Cannot tell the format"),
        (["track", "reports", "-p", "sales", "-o", "no/a.csv"], "Cannot write"),
        (["track", "reports", "--picks", "none.txt"], "Cannot read"),
        (["track", "reports", "--picks", "reports/a.pdf"], "not UTF-8"),
        (["track", "--tracker", "no such"], "There is no tracker"),
        (["track", "nothing.pdf", "-p", "sales"], "None of the files"),
        (["search"], "Give words"),
        (["list", "-c", "no such"], "There is no collection"),
        (["list", "--data-dir", "typo"], "There is no data folder"),
    ],
)
def test_a_refusal_names_its_cause(run, reports, arguments, cause):
    result = run(*arguments)
    assert result.status == 1 and cause in result.err and not result.out


def test_a_server_that_is_away_or_holds_the_folder_is_named(run, server, closed_port):
    assert "No answer from" in run("list", "--url", f"127.0.0.1:{closed_port}").err
    assert "--url" in spangraph("list", "--data-dir", server.data_dir).stderr


@pytest.mark.parametrize(
    "saved",
    [
        "Net sales\nSelling, general\n",
        "\ufeffNet sales\r\n\r\n  Selling,\u00a0general \r\n",
        'Net sales,,\n,,\n"Selling, general",,\n',
        'sep=;\r"Net sales";\rSelling, general;\t',
    ],
)
def test_a_file_of_picks_may_be_saved_in_any_usual_way(tmp_path, saved):
    (tmp_path / "picks").write_bytes(saved.encode())
    assert read_texts(tmp_path / "picks") == ["Net sales", "Selling, general"]


def test_an_empty_file_of_picks_is_refused(tmp_path):
    (tmp_path / "picks").write_text("\n,,\n")
    with pytest.raises(InputError, match="no picks"):
        read_texts(tmp_path / "picks")


@pytest.mark.parametrize("module", ["cli", "client"])
def test_help_and_the_client_import_nothing_heavy(module):
    heavy = {"torch", "numpy", "faiss", "fastapi", "sqlalchemy", "pydantic"}
    code = f"import sys, spangraph_server.{module}; print(sorted({heavy} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", code], env=environment({}), capture_output=True, text=True).stdout
        == "[]\n"
    )
