import secrets

import pytest


@pytest.fixture
def fresh(samples):
    """Makes a sample report as bytes that no server has stored."""
    return lambda issue=1: samples[issue].pdf + f"% {secrets.token_hex(8)}\n".encode()


@pytest.fixture(scope="session")
def ids(any_server, samples):
    """The first three samples, stored in `any_server` as the collection "three"."""
    return [any_server.add(sample.pdf, sample.name, collection="three") for sample in samples[:3]]


@pytest.fixture
def faults(tmp_path):
    """The folder whose files steer `faulty`."""
    (folder := tmp_path / "faults").mkdir()
    return folder
