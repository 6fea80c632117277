"""Fixtures for every test that needs a running service."""

import pytest

from tests.servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One embedded server for the whole session. Other tests store documents in it too, so name yours in queries."""
    running = Server(tmp_path_factory.mktemp("server"))
    try:
        yield running.start()
    finally:
        running.stop()


@pytest.fixture
def start_server(tmp_path):
    """Starts a server of the test's own, with any settings. Each start imports torch, so prefer `server`."""
    started = []

    def start(**settings):
        started.append(Server(tmp_path / f"server-{len(started)}", **{"query_process": False, **settings}))
        return started[-1].start()

    yield start
    for running in started:
        running.stop()


@pytest.fixture(scope="session")
def samples():
    """Six consecutive quarterly reports, with the figures that they print."""
    from spangraph.samples import sample_series

    return sample_series()


@pytest.fixture(scope="session")
def series(server, samples):
    """The ids of `samples` in `server`, which make up its collection "series". Tests must not delete them."""
    return [server.add(sample.pdf, sample.name, collection="series") for sample in samples]
