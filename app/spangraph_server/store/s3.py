"""Blobs in an S3 bucket. Those that are read are copied to a local folder, since they are read by mapping."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import S3Store

from spangraph.errors import InputError
from spangraph_server.store.blobs import Content, FolderBlobs


class S3Blobs:
    """The endpoint, the region and the credentials come from the usual AWS_* variables."""

    def __init__(self, url: str, copies: FolderBlobs) -> None:
        if not url.startswith("s3://"):
            raise InputError("SPANGRAPH_BLOB_URL must be a folder or read s3://BUCKET/PREFIX.")
        self._copies = copies
        try:
            self._store = S3Store.from_url(
                url,
                client_options={"allow_http": os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://")},
                retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
            )
            self.keys("check")
        except (BaseError, OSError) as error:
            remedy = "Check that the bucket exists, and the AWS_* variables"
            raise InputError(f"Cannot use {url}. {remedy}. {_first_line(error)}") from None

    def put(self, key: str, content: Content) -> None:
        with _as_os_errors():
            self._store.put(key, content)

    def path(self, key: str) -> Path:
        try:
            return self._copies.path(key)
        except FileNotFoundError:
            with _as_os_errors():
                content = self._store.get(key).bytes()
            self._copies.put(key, memoryview(content))
            return self._copies.path(key)

    def keys(self, folder: str) -> list[str]:
        with _as_os_errors():
            return [entry["path"] for entry in self._store.list(folder).collect()]

    def remove(self, key: str) -> None:
        self._copies.remove(key)
        with _as_os_errors():
            self._store.delete(key)

    def remove_folder(self, folder: str) -> None:
        self.forget(folder)
        for key in self.keys(folder):
            self.remove(key)

    def copied_folders(self) -> set[str]:
        return {folder.name for folder in self._copies.root.iterdir()}

    def forget(self, folder: str) -> None:
        self._copies.remove_folder(folder)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except BaseError as error:
        raise OSError(_first_line(error)) from None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
