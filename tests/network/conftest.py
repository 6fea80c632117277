import pytest

from spangraph import Model


@pytest.fixture(scope="session")
def model():
    return Model.load(device="cpu")


@pytest.fixture(scope="session")
def reports(model, samples):
    return [model.embed(sample.pdf) for sample in samples]
