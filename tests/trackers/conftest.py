import secrets

import pytest


class Saved:
    """A tracker on a server."""

    def __init__(self, server, spans, collection="series", **more):
        self.server, self.name = server, f"Tracker {secrets.token_hex(4)}"
        ids = [span["id"] for span in spans]
        self.id = server.post("/v1/trackers", name=self.name, collection=collection, spans=ids, **more)["id"]
        self.path = f"/v1/trackers/{self.id}"

    def read(self):
        return self.server.get(self.path)

    def points(self, row=0):
        return self.read()["series"][row]["points"]

    def point_path(self, document, row=0):
        return f"{self.path}/picks/{self.server.get(f'{self.path}/picks')['picks'][row]['id']}/points/{document}"

    def review(self, document, review, span=None, row=0):
        body = {"review": review, "span": span and span["id"]}
        path = self.point_path(document, row)
        point = self.server.http.put(path, json=body).raise_for_status().json()
        points = self.server.get(path.partition("/points/")[0])["points"]
        assert (point["document"], point["review"], point["match"]) in [
            (one["document"], one["review"], one["match"]) for one in points
        ]
        return points

    def download(self, name, **params):
        return self.server.http.get(f"{self.path}/{name}", params=params).raise_for_status().content


@pytest.fixture
def save(server):
    """Saves trackers and deletes them after the test."""
    made = []

    def save(spans, on=server, **more):
        made.append(Saved(on, spans, **more))
        return made[-1]

    yield save
    for tracker in made:
        if tracker.server is server:
            server.http.delete(tracker.path)


@pytest.fixture
def own_series(samples):
    """Stores some issues as new bytes in a new collection, for a test that changes or deletes them."""

    def store(server, *issues, collection=None):
        collection, tail = collection or secrets.token_hex(4), f"% {secrets.token_hex(8)}\n".encode()
        return collection, [server.add(samples[i].pdf + tail, samples[i].name, collection=collection) for i in issues]

    return store
