"""Fixtures for every test that needs a running service."""

from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from tests.backends import S3, Cluster, Postgres, Redis
from tests.servers import Server

# No property test may depend on chance or on the machine's speed.
settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")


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


@pytest.fixture(scope="session")
def redis():
    with closing(Redis()) as backend:
        yield backend.start()


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as backend:
        yield backend.start()


@pytest.fixture(scope="session")
def s3():
    with closing(S3()) as backend:
        yield backend.start()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, redis, postgres, s3):
    """Distributed mode for the whole session."""
    running = Cluster(
        tmp_path_factory.mktemp("cluster"),
        broker_url=redis.url(),
        database_url=postgres.new_database(),
        blob_url=f"s3://{s3.bucket}/cluster",
        **s3.variables(),
    )
    try:
        yield running.start()
    finally:
        running.stop()


@pytest.fixture(scope="session", params=["embedded", "distributed"])
def any_server(request):
    """Runs a test once in each mode."""
    if request.param == "embedded":
        return request.getfixturevalue("server")
    return request.getfixturevalue("cluster").server
