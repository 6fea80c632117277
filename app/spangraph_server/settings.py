"""Every setting and limit. Each is read from the environment as SPANGRAPH_<NAME>."""

import os
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, HttpUrl, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from spangraph.errors import InputError

MEGABYTE = 1 << 20


def usable_cores() -> int:
    """The cores that this process may use: a container's quota counts, the host's size does not."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(cores, -(-int(quota) // int(period)))
    except OSError, ValueError:  # no cgroups, or the quota is "max"
        return cores


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SPANGRAPH_", env_ignore_empty=True, frozen=True)

    host: str = Field("127.0.0.1", description="Address to listen on. Any but loopback requires a key")
    port: int = Field(8000, ge=0, le=65535, description="Port to listen on")
    api_key: SecretStr | None = Field(None, description="Key that clients send as a bearer token")
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = Field(
        (), description="Host names besides loopback that a server without a key answers to, separated by commas"
    )
    public_url: HttpUrl | None = Field(
        None, description="Where users reach the server, for links in exports. Unset: the address asked"
    )

    data_dir: Path = Field(Path("spangraph-data"), description="Folder for everything that is kept on this machine")
    database_url: SecretStr | None = Field(None, description="PostgreSQL URL. Unset: SQLite in the data folder")
    blob_url: str | None = Field(None, description="A shared folder or s3://BUCKET/PREFIX. Unset: in the data folder")
    broker_url: SecretStr | None = Field(None, description="Redis URL. Unset: the server runs its own jobs")

    model: Path | None = Field(None, description="Checkpoint folder. Unset: the shipped model")
    device: str | None = Field(None, description="cpu, cuda or cuda:N. Unset: CUDA when there is one")
    cores: int = Field(default_factory=usable_cores, ge=1, description="Processes that read pages")
    query_process: bool = Field(True, description="Give queries a model process apart from that for documents")
    exact_spans: int = Field(200_000, ge=0, description="Searches over more spans than this go through the index")
    cache_mb: int = Field(256, ge=0, description="Memory for the vectors of the documents last searched exactly")

    max_upload_mb: float = Field(200, gt=0, description="Size of one PDF")
    max_request_mb: float = Field(4, gt=0, description="Size of any other request body")
    max_pages: int = Field(5000, ge=1, description="Pages in one PDF")
    max_page_spans: int = Field(20_000, ge=1, description="Spans on one page")
    max_picture_megapixels: float = Field(25, gt=0, le=25, description="Size of one page picture")
    max_k: int = Field(1000, ge=1, description="Hits from one search")
    max_picks: int = Field(5000, ge=1, description="Picks in one tracker or one request")
    max_track_documents: int = Field(500, ge=1, description="Documents that one series runs through")
    max_points: int = Field(60_000, ge=1, description="Picks times documents in one reply; figures in an alignment")
    max_queue: int = Field(2000, ge=1, description="Uploaded documents that are not yet processed")
    max_waiting: int = Field(256, ge=0, description="Requests of one kind that wait for a worker process")
    job_seconds: int = Field(500, ge=1, description="Time to read one range of pages, or to embed 100 pages")
    request_seconds: int = Field(60, ge=1, description="Time to check an upload, draw a page or answer from the model")
    job_memory_mb: int = Field(4096, ge=128, description="Memory of each process that opens PDFs")
    lease_seconds: float = Field(30, gt=0, description="Silence from a worker after which its job goes to another")
    shutdown_seconds: int = Field(20, ge=0, description="Time that open requests get to finish at shutdown")

    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="Least level that is logged")
    log_format: Literal["auto", "json", "text"] = Field("auto", description="auto: text on a terminal, otherwise JSON")

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_names(cls, names: Any) -> Any:
        return names.lower().replace(",", " ").split() if isinstance(names, str) else names

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _any_case(cls, word: str) -> str:
        return word.lower()

    @field_validator("api_key")
    @classmethod
    def _trim_key(cls, key: SecretStr | None) -> SecretStr | None:
        """A key from a secret file often ends in a line break, which no header can carry."""
        text = key and key.get_secret_value().strip()
        return SecretStr(text) if text else None

    @model_validator(mode="after")
    def _check_mode(self) -> Self:
        if self.broker_url and not (self.database_url and self.blob_url):
            raise ValueError("workers on a broker need SPANGRAPH_DATABASE_URL and SPANGRAPH_BLOB_URL as well")
        if self.database_url and not self.blob_url:
            raise ValueError("a shared database needs shared blobs: set SPANGRAPH_BLOB_URL as well")
        return self

    @classmethod
    def load(cls, **options: Any) -> Self:
        """The environment's settings, overridden by those of a command's options that were given."""
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            faults = (
                "".join(f"SPANGRAPH_{name}: ".upper() for name in fault["loc"][:1])
                + fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()
            )
            raise InputError(f"Bad settings: {'; '.join(faults)}.") from None
