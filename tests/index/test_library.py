import threading
import time

import numpy as np
import pytest

from spangraph_server.index import LibraryIndex, library


def unit(rng, count, dimensions=32):
    centres = np.random.default_rng(0).normal(size=(40, dimensions))
    vectors = centres[rng.integers(40, size=count)] + 0.5 * rng.normal(size=(count, dimensions))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)


def pairs(found):
    return list(zip(found.documents.tolist(), found.spans.tolist(), strict=True))


def nearest(held, query, n):
    scores = {(d, s): x for d, v in held.items() for s, x in enumerate(v.astype("f4") @ query.astype("f4"))}
    return sorted(scores, key=scores.get, reverse=True)[:n]


@pytest.fixture
def open_index(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "QUIET_SECONDS", 3600)  # nothing is regrouped or saved until a test asks
    opened = []

    def open_index(fingerprint="v1", dimensions=32, **options):
        opened.append(LibraryIndex(tmp_path / "index", fingerprint, dimensions, **options))
        return opened[-1]

    yield open_index
    for index in opened:
        index.close()


def fill(index, documents=6, spans=301, dimensions=32):
    rng = np.random.default_rng(1)
    held = {number: unit(rng, spans, dimensions) for number in range(1, documents + 1)}
    for number, vectors in held.items():
        index.add(number, vectors, f"key{number}")
    return held


def test_a_small_library_is_searched_exactly(open_index):
    index = open_index()
    held = fill(index)
    found = index.search(held[2][7], 5)
    assert index.exact
    assert pairs(found) == nearest(held, held[2][7], 5)
    assert found.scores[0] == pytest.approx(1, abs=1e-3)


def test_an_empty_library_and_an_empty_document_give_no_candidates(open_index):
    index = open_index()
    assert pairs(index.search(np.ones(32), 5)) == []
    index.add(1, np.empty((0, 32), np.float16))
    assert pairs(index.search(np.ones(32), 5)) == []
    assert 1 in index


def test_vectors_of_another_length_are_refused(open_index):
    with pytest.raises(ValueError, match="32 dimensions"):
        open_index().add(1, np.ones((3, 8), np.float16))


@pytest.mark.parametrize("dimensions", [7, 128, 360])
def test_a_large_library_finds_the_nearest_among_its_candidates(open_index, monkeypatch, dimensions):
    monkeypatch.setattr(library, "SCANNED_PER_ROOT", 1)
    index = open_index(dimensions=dimensions, exact_spans=1000)
    held = fill(index, 8, 500, dimensions)
    index.settle()
    assert not index.exact
    queries = unit(np.random.default_rng(2), 20, dimensions)
    recalled = [len(set(nearest(held, query, 10)) & set(pairs(index.search(query, 50)))) for query in queries]
    assert np.mean(recalled) >= 9.8


@pytest.mark.parametrize("exact_spans", [10**6, 100])
def test_filters_hold_and_the_search_widens_until_it_has_enough(open_index, monkeypatch, exact_spans):
    monkeypatch.setattr(library, "SCANNED_PER_ROOT", 1)
    index = open_index(exact_spans=exact_spans)
    query = fill(index)[2][0]
    index.settle()
    assert set(index.search(query, 1500, exclude=[2, 99]).documents) == {1, 3, 4, 5, 6}
    assert sorted(pairs(index.search(query, 10**9, allow=[2, 3, 99], exclude=[2]))) == [(3, s) for s in range(301)]
    assert len(index.search(query, 290, allow=[4]).spans) == 290
    assert pairs(index.search(query, 5, allow=[])) == []


@pytest.mark.parametrize("exact_spans", [10**6, 100])
def test_sifting_out_a_document_finds_what_a_selector_finds(open_index, monkeypatch, exact_spans):
    index = open_index(exact_spans=exact_spans)
    held = fill(index)
    index.add(7, np.repeat(held[1][:1], 50, axis=0))  # all nearer than any other, so that sifting leaves too few
    index.settle()
    for query, excluded in (held[1][0], 7), (held[2][5], 2), (held[6][9], 1):
        found = []
        for mostly in 0, 1:
            monkeypatch.setattr(library, "MOSTLY", mostly)
            found.append(index.search(query, 10, exclude=[excluded]))
        assert excluded not in found[0].documents
        assert found[0].scores == pytest.approx(found[1].scores, abs=1e-5)


def test_identical_vectors_can_be_grouped(open_index):
    index = open_index(exact_spans=100)
    index.add(1, np.repeat(unit(np.random.default_rng(0), 1), 2000, axis=0))
    index.settle()
    assert len(index.search(np.ones(32), 2000).spans) == 2000
    assert not index._outgrown()


def test_random_changes_and_restarts_leave_exactly_what_was_added(open_index):
    rng, held, index = np.random.default_rng(3), {}, open_index(exact_spans=300)
    for _ in range(80):
        number, action = int(rng.integers(12)), rng.random()
        if action < 0.55:
            held[number] = unit(rng, int(rng.integers(200)))
            index.add(number, held[number])
        elif action < 0.8:
            held.pop(number, None)
            index.remove(number)
        elif action < 0.9:
            index.settle()
        else:
            index.close()
            index = open_index(exact_spans=300)
        everything = sorted((number, span) for number in held for span in range(len(held[number])))
        assert sorted(pairs(index.search(np.ones(32), 10**6))) == everything


def test_searches_and_changes_during_regrouping_stay_correct(open_index, monkeypatch):
    monkeypatch.setattr(library, "BATCH", 64)
    index = open_index(exact_spans=500)
    held = fill(index, 2)
    stop, wrong = threading.Event(), []

    def search():
        while not stop.is_set():
            try:
                found = index.search(held[1][5], 400)
                assert pairs(found)[0] == (1, 5) and len(set(pairs(found))) == 400 and found.spans.max() < 301
            except Exception as error:
                wrong.append(error)

    def regroup():
        while not stop.wait(0.001):
            index.settle()

    threads = [threading.Thread(target=work) for work in (search, search, regroup)]
    for thread in threads:
        thread.start()
    rng = np.random.default_rng(4)
    for number in range(3, 60):
        held[number] = unit(rng, 301)
        index.add(number, held[number])
        if number % 4 == 0:
            index.remove(number - 1)
            del held[number - 1]
    stop.set()
    for thread in threads:
        thread.join()
    assert wrong == []
    assert sorted(pairs(index.search(np.ones(32), 10**6))) == [(d, s) for d in held for s in range(301)]


def test_a_snapshot_knows_its_documents(open_index):
    index = open_index(exact_spans=100)
    held = fill(index, 2)
    index.settle()
    index.add(3, held[1])  # never saved, as after a crash
    reopened = open_index()
    assert reopened.documents() == {1: "key1", 2: "key2"}
    assert pairs(reopened.search(held[2][9], 1)) == [(2, 9)]


def test_a_snapshot_of_another_version_is_dropped(open_index, tmp_path):
    index = open_index()
    fill(index)
    index.close()
    assert open_index("v2").documents() == {}
    assert not (tmp_path / "index").exists()


def test_any_damage_to_a_snapshot_is_noticed(open_index, tmp_path):
    index, path = open_index(exact_spans=100), tmp_path / "index"
    fill(index)
    index.settle()
    good = path.read_bytes()
    places = [0, 9, 13, 17, 200, len(good) - 1, *np.random.default_rng(5).integers(len(good), size=10)]
    for place in places:
        for damaged in good[:place], good[:place] + bytes([good[place] ^ 4]) + good[place + 1 :]:
            path.write_bytes(damaged)
            assert open_index().documents() == {}


def test_a_removed_document_leaves_the_disk_unasked(open_index, tmp_path, monkeypatch):
    monkeypatch.setattr(library, "QUIET_SECONDS", 0.02)
    index = open_index()
    secret = fill(index)[3][0].tobytes()
    index.settle()
    assert secret in (tmp_path / "index").read_bytes()
    index.remove(3)
    deadline = time.monotonic() + 60
    while secret in (tmp_path / "index").read_bytes():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_full_disk_costs_only_the_snapshot(open_index, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    index = open_index()
    held = fill(index)
    monkeypatch.setattr(library.snapshot, "write", full)
    index.settle()
    assert list(tmp_path.iterdir()) == []
    assert pairs(index.search(held[1][0], 1)) == [(1, 0)]
