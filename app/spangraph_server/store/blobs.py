"""Files that are written once and read by mapping them. A key is FOLDER/NAME, with a folder for each document."""

import mmap
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Protocol

from spangraph.columns import unpack
from spangraph.extras import require
from spangraph.layout.document import Document
from spangraph.report import Report
from spangraph_server.settings import Settings

Content = bytes | memoryview | BinaryIO


class Blobs(Protocol):
    def put(self, key: str, content: Content) -> None:
        """Durable when it returns."""

    def path(self, key: str) -> Path:
        """The blob as a file on this machine. Raises FileNotFoundError."""

    def keys(self, folder: str) -> list[str]: ...

    def remove(self, key: str) -> None: ...

    def remove_folder(self, folder: str) -> None: ...

    def copied_folders(self) -> set[str]:
        """Those of which this machine has copies, where blobs are kept elsewhere."""

    def forget(self, folder: str) -> None:
        """Drop this machine's copies."""


class FolderBlobs:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def put(self, key: str, content: Content) -> None:
        target = self.root / key
        if not target.parent.is_dir():
            target.parent.mkdir(exist_ok=True)
            sync(self.root)
        write_durably(target, content)

    def path(self, key: str) -> Path:
        return (self.root / key).resolve(strict=True)

    def keys(self, folder: str) -> list[str]:
        try:
            return [f"{folder}/{file.name}" for file in (self.root / folder).iterdir()]
        except FileNotFoundError:
            return []

    def remove(self, key: str) -> None:
        (self.root / key).unlink(missing_ok=True)

    def remove_folder(self, folder: str) -> None:
        for key in self.keys(folder):  # one by one, since a job may be adding and renaming files meanwhile
            self.remove(key)
        with suppress(OSError):
            (self.root / folder).rmdir()

    def copied_folders(self) -> set[str]:
        return set()

    def forget(self, folder: str) -> None:
        pass


def open_blobs(settings: Settings, copies: Path) -> Blobs:
    """`copies` is where blobs from S3 are kept while they are in use."""
    url = settings.blob_url
    if url is None:
        return FolderBlobs(settings.data_dir / "blobs")
    if "://" in url and not url.startswith("file://"):
        require("obstore", "distributed", "S3")
        from spangraph_server.store.s3 import S3Blobs

        return S3Blobs(url, FolderBlobs(copies))
    return FolderBlobs(Path(url.removeprefix("file://")))


def write_durably(target: Path, content: Content) -> None:
    """After a crash or a power cut, the file is either whole or missing."""
    draft = target.with_name(f"{target.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("wb") as file:
            if isinstance(content, bytes | memoryview):
                file.write(content)
            else:
                shutil.copyfileobj(content, file, 1 << 20)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    sync(target.parent)


def sync(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def open_report(document: str, spans: Path, vectors: Path) -> Report:
    return Report(document, Document.from_bytes(mapped(spans)), unpack(mapped(vectors))[0]["vectors"])


def mapped(path: Path) -> memoryview:
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
