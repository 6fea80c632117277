"""Real spangraph processes on loopback, for tests to talk to, stop and kill."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parent.parent
PATIENCE = 120  # seconds; only a failing test waits this long


def until(condition, what="the condition"):
    """Wait for a true value and return it."""
    deadline, pause = time.monotonic() + PATIENCE, 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause := min(2 * pause, 0.1))
    return value


def environment(settings):
    """The test's settings and none of the developer's. Upper-case names are passed as they are."""
    left_out = "SPANGRAPH_", "AWS_", "PYTHONDONTWRITEBYTECODE"  # without bytecode, each start takes twice as long
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(left_out)}
    own = {name if name.isupper() else f"SPANGRAPH_{name.upper()}": str(value) for name, value in settings.items()}
    return inherited | {"PYTHONPATH": os.pathsep.join(str(ROOT / part) for part in ("app", "model", "."))} | own


def spangraph(*arguments, **settings):
    """Run a command to its end."""
    command = [sys.executable, "-m", "spangraph_server", *map(str, arguments)]
    return subprocess.run(command, env=environment(settings), capture_output=True, text=True, timeout=PATIENCE)


def json_of(reply):
    assert reply.is_success, reply.text
    return reply.json()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Process:
    """A `spangraph` command that runs until it is stopped. Its data and its log are in `folder`."""

    def __init__(self, folder, *arguments, module="spangraph_server", **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = folder / "data"
        self.log = folder / "log.jsonl"
        self.command = [sys.executable, "-m", module, *arguments]
        self.settings = {"data_dir": self.data_dir, "cores": 2, **settings}
        self.process = None

    def start(self, **settings):
        self.settings |= settings
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(self.command, env=environment(self.settings), stdout=log, stderr=log)
        return self

    def events(self, message):
        text = self.log.read_text()
        lines = [json.loads(line) for line in re.findall(r'^{"time".*}$', text, re.MULTILINE)]
        return [line for line in lines if line["message"] == message]

    def wait_for(self, message):
        until(lambda: self.events(message) or self.process.poll() is not None, f"{message!r} in {self.log}")
        assert self.events(message), self.log.read_text()
        return self.events(message)[0]

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self, how=signal.SIGTERM):
        """Returns its exit status, once it has gone and has left no process behind."""
        if self.process and self.process.poll() is None:
            children = self.children()
            self.process.send_signal(how)
            try:
                self.process.wait(PATIENCE)
            finally:
                self.process.kill()
            until(lambda: not any(map(is_alive, children)), "its children to end")
        return self.process and self.process.returncode

    def kill(self):
        self.stop(signal.SIGKILL)


class Server(Process):
    def __init__(self, folder, **settings):
        super().__init__(folder, "serve", **{"port": 0, **settings})
        self.http = None

    def start(self, ready=True, **settings):
        super().start(**settings)
        self.url = self.wait_for("listening")["url"]
        key = self.settings.get("api_key")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE, trust_env=False)
        if ready:
            self.wait_for("ready")
        return self

    def stop(self, how=signal.SIGTERM):
        status = super().stop(how)
        if self.http:
            self.http.close()
        return status

    def get(self, path, **params):
        return json_of(self.http.get(path, params=params or None))

    def post(self, path, **body):
        return json_of(self.http.post(path, json=body))

    def upload(self, pdf, name="report.pdf", wait=True, **form):
        return self.http.post("/v1/documents", params={"wait": wait}, files={"file": (name, pdf)}, data=form)

    def add(self, pdf, name="report.pdf", wait=True, **form):
        """The id of an upload that must succeed."""
        return json_of(self.upload(pdf, name, wait, **form))["id"]

    def settled(self, document):
        """A document, once it is ready or has failed."""
        until(lambda: self.get(f"/v1/documents/{document}")["status"] in ("ready", "failed"), f"document {document}")
        return self.get(f"/v1/documents/{document}")

    def spans(self, document, **params):
        return self.get(f"/v1/documents/{document}/spans", **params)["spans"]

    def cell(self, document, page, row, column=0):
        """The figure in a column of the first row with this label."""
        spans = self.spans(document, page=page)
        label = next(span for span in spans if span["text"] == row)
        beside = [span for span in spans if abs(span["bbox"][3] - label["bbox"][3]) < 3 and span["value"] is not None]
        return sorted(beside, key=lambda span: span["bbox"][0])[column]

    def search(self, **body):
        return self.post("/v1/search", **body)["hits"]
