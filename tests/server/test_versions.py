"""What is stored outlives the model, the reader, the process and the machine."""

import errno
import sqlite3
import tarfile
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
from sqlalchemy.exc import OperationalError

from spangraph.errors import InputError
from spangraph_server.service import Service
from spangraph_server.settings import Settings
from spangraph_server.store.backup import back_up, restore
from spangraph_server.store.migrations import all_tables
from spangraph_server.store.storage import Storage
from tests.server.helpers import another_model, assert_problem, pages_of
from tests.servers import spangraph


def test_a_new_version_processes_documents_anew_and_old_span_ids_never_mean_other_spans(
    start_server, faults, fresh, tmp_path
):
    server = start_server(module="tests.server.faulty", FAULTS=faults)
    document = server.add(fresh(), collection="kept")
    span = server.cell(document, 3, "Net income")
    server.stop()

    (faults / "hold-extract").touch()
    (faults / "other.pdf").write_bytes(pages_of(*[[f"Line {chr(65 + n % 26)}" for n in range(45)]] * 6))
    server.start(ready=False, model=another_model(tmp_path / "model"))  # a held job can hold up the warm-up
    assert_problem(server.http.get(f"/v1/spans/{span['id']}"), 409, "not_ready")
    assert server.search(text="net income") == []
    (faults / "hold-extract").unlink()
    record = server.settled(document)
    assert (record["status"], record["collections"]) == ("ready", ["kept"])
    assert record["span_count"] > int(span["id"].rpartition("-")[2])
    assert_problem(server.http.get(f"/v1/spans/{span['id']}"), 410, "gone")
    server.wait_for("embed done")
    assert sorted(file.suffix for file in server.data_dir.glob("blobs/*/*")) == [".pdf", ".spans", ".vectors"]


def contents(settings):
    with closing(Storage(settings, settings.data_dir)) as storage, storage.database.read() as sql:
        tables = [table for table in all_tables() if table.name not in ("state", "changes", "trash")]
        return {table.name: sorted(map(repr, sql.execute(table.select()))) for table in tables}


def test_a_backup_of_a_running_server_restores_into_an_empty_folder(server, series, tmp_path):
    backup, restored = tmp_path / "backup", tmp_path / "restored"
    assert spangraph("backup", backup, "--data-dir", server.data_dir).returncode == 0
    assert spangraph("restore", backup, "--data-dir", restored).returncode == 0
    pick = server.cell(series[0], 4, "Total assets")["id"]
    with Service(Settings(data_dir=restored)) as service:
        assert service.collections.members("series") == server.get("/v1/collections/series")["documents"]
        place = service.catalog.place(pick)
        assert place.span.text == server.get(f"/v1/spans/{pick}")["text"]
        assert place.vector.tolist() == pytest.approx(server.get(f"/v1/spans/{pick}", embeddings=True)["embedding"])

    for refused, cause in [
        (lambda: back_up(Settings(data_dir=restored), backup), "exists already"),
        (lambda: back_up(Settings(data_dir=tmp_path / "typo"), tmp_path / "new"), "neither a data folder"),
        (lambda: restore(backup, Settings(data_dir=restored)), "here already"),
        (lambda: restore(backup, Settings(data_dir=server.data_dir)), "already using"),
    ]:
        with pytest.raises(ValueError, match=cause):
            refused()
    next(restored.glob("blobs/*/source.pdf")).unlink()
    with pytest.raises(ValueError, match="is missing"):
        back_up(Settings(data_dir=restored), tmp_path / "new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup", "restored"]


def test_a_disk_error_is_a_message_and_the_command_can_be_run_again(server, series, tmp_path, monkeypatch):
    source, backup, restored = (
        Settings(data_dir=server.data_dir),
        tmp_path / "backup",
        Settings(data_dir=tmp_path / "restored"),
    )
    full = sqlite3.OperationalError("database or disk is full")
    for run in partial(back_up, source, backup), partial(restore, backup, restored):
        for target, fault, cause in [
            ("blobs.write_durably", OSError(errno.ENOSPC, "No space left on device"), "No space left"),
            ("changes.Changes.append", OperationalError("INSERT", None, full), "disk is full"),
        ]:
            with monkeypatch.context() as patch, pytest.raises(InputError, match=cause):
                patch.setattr(f"spangraph_server.store.{target}", Mock(side_effect=fault))
                run()
        assert run() >= len(series)
    assert contents(restored) == contents(Settings(data_dir=backup))


def test_a_backup_moves_a_library_to_postgres_and_s3_and_back(server, series, postgres, s3, tmp_path, monkeypatch):
    for name, value in s3.variables().items():
        monkeypatch.setenv(name, value)
    shared = Settings(
        data_dir=tmp_path / "node", database_url=postgres.new_database(), blob_url=f"s3://{s3.bucket}/moved"
    )
    count = back_up(Settings(data_dir=server.data_dir), tmp_path / "first")
    assert restore(tmp_path / "first", shared) == back_up(shared, tmp_path / "second") == count >= len(series)

    first, second = (Settings(data_dir=tmp_path / name) for name in ("first", "second"))
    assert contents(first) == contents(second)
    blobs = [{file.parts[-2:]: file.read_bytes() for file in one.data_dir.glob("blobs/*/*")} for one in (first, second)]
    assert blobs[0] == blobs[1]
    with closing(Storage(shared, shared.data_dir)) as storage:
        highest = storage.documents.listed()[-1].number
        record, is_new = storage.documents.add("f" * 24, next(first.data_dir.glob("blobs/*/*.pdf")), "new.pdf", 1, [])
        assert is_new and record.number > highest


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).with_name("stored").glob("*.tar.gz")), ids=lambda path: path.name
)
def test_a_data_folder_from_an_earlier_version_opens_with_its_tracker_and_correction(archive, start_server, tmp_path):
    """Never remake an archive. It holds two generated reports, and a correction that no matcher would make."""
    with tarfile.open(archive) as files:
        files.extractall(tmp_path, filter="data")
    server = start_server(data_dir=tmp_path / "data", model=another_model(tmp_path / "model"))
    documents = [server.settled(document) for document in server.get("/v1/collections/annual")["documents"]]
    assert [(one["name"], one["status"]) for one in documents] == [("2023.pdf", "ready"), ("2024.pdf", "ready")]
    assert server.search(text="revenue", kinds=["cell"], k=1)[0]["span"]["context"]["row"] == "Revenue"
    (tracker,) = server.get("/v1/trackers")["trackers"]
    series = server.get(f"/v1/trackers/{tracker['id']}")["series"]
    assert [[(point["match"]["text"], point["review"]) for point in one["points"]] for one in series] == [
        [("12,480", None), ("13,905", None)],
        [("3,165", None), ("9,870", "corrected")],
    ]
