"""Real Redis, PostgreSQL and S3 (SeaweedFS) servers on loopback, and a spangraph cluster on top of them."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.servers import PATIENCE, Process, Server, until

HOST = "127.0.0.1"


def program(name):
    """Its path. Without it the test is skipped, or fails in CI."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*debian, os.environ["PATH"]]))
    if not found:
        required = os.environ.get("CI") == "true"
        (pytest.fail if required else pytest.skip)(f"{name} is not installed, so distributed mode is not tested")
    return found


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


class Backend:
    """A server with a folder of its own, which can be stopped and started again on the same port."""

    user = None
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="spangraph-test-"))
        self.log = self.folder / "log"
        (self.port,) = free_ports(1)
        self.process = None

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log, user=self.user)
        until(self._answers, type(self).__name__)
        return self

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(Exception):
            self.ping()
            return True
        return False

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(PATIENCE)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Backend):
    """It saves nothing, so it always starts empty."""

    def command(self):
        return [program("redis-server"), "--bind", HOST, "--port", str(self.port), "--save", ""]

    def url(self, number=0):
        return f"redis://{HOST}:{self.port}/{number}"

    def ping(self):
        socket.create_connection((HOST, self.port)).close()


class Postgres(Backend):
    stop_signal = signal.SIGQUIT  # at once, as in a crash

    def command(self):
        postgres, data = program("postgres"), self.folder / "data"
        if os.geteuid() == 0:  # it refuses to run as root
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        if not data.exists():
            initdb = [program("initdb"), data, "-U", "spangraph", "-A", "trust", "-E", "UTF8", "--no-sync"]
            subprocess.run(initdb, cwd=self.folder, user=self.user, check=True, capture_output=True)
        return [postgres, "-D", data, "-h", HOST, "-p", str(self.port), "-k", "", "-F"]

    def url(self, name="postgres"):
        return f"postgresql://spangraph@{HOST}:{self.port}/{name}"

    def ping(self):
        self.execute("SELECT 1")

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class S3(Backend):
    """Clients always get its endpoint and its keys, so none looks for credentials anywhere else."""

    bucket, key, secret = "reports", "test-key", "test-secret"

    def command(self):
        keys = [{"accessKey": self.key, "secretKey": self.secret}]
        identity = {"name": "test", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
        ports = dict(zip([*names, "s3.port.grpc", "s3.port"], free_ports(8), strict=True))
        self.port = ports["s3.port"]
        options = ports | {
            "ip": HOST,
            "dir": self.folder,
            "master.peers": "none",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 32,
            "volume.minFreeSpace": "10MiB",
            "filer.localSocket": self.folder / "filer.sock",
            "s3.localSocket": self.folder / "s3.sock",
            "s3.port.iceberg": 0,
            "s3.config": "s3.json",
        }
        return [program("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]

    def variables(self):
        return {
            "AWS_ENDPOINT_URL": f"http://{HOST}:{self.port}",
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
        }

    def store(self):
        from obstore.store import S3Store

        config = {name.lower(): value for name, value in self.variables().items()}
        options = {"allow_http": True}
        return S3Store(self.bucket, config=config, client_options=options, retry_config={"max_retries": 0})

    def ping(self):
        self.store().put("ping", b"ping")  # an administrator's first write creates the bucket

    def keys(self, prefix):
        return [entry["path"] for entry in self.store().list(prefix).collect()]


class Cluster:
    """A server and a worker for each stage, selected by settings alone."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self.settings = settings
        self.server = Server(folder / "server", **settings)
        self.workers = {stage: Process(folder / stage, "worker", stage, **settings) for stage in ("extract", "embed")}
        self.replicas = []

    def start(self):
        for worker in self.workers.values():
            worker.start()
        self.server.start()
        for worker in self.workers.values():
            worker.wait_for("ready")
        return self

    def add_replica(self, **settings):
        self.replicas.append(Server(self.folder / f"replica-{len(self.replicas)}", **self.settings | settings))
        return self.replicas[-1].start()

    def stop(self):
        with ExitStack() as stack:
            for process in (self.server, *self.workers.values(), *self.replicas):
                stack.callback(process.stop)
