"""The stores that a server or a worker opens, and its hold on the data folder."""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from spangraph.errors import InputError
from spangraph_server.settings import Settings
from spangraph_server.store.blobs import open_blobs
from spangraph_server.store.changes import Changes
from spangraph_server.store.collections import Collections
from spangraph_server.store.database import Database
from spangraph_server.store.documents import Documents


class Storage:
    def __init__(self, settings: Settings, folder: Path) -> None:
        """`folder` is this process's own, for its scratch files, its copies of blobs and its index."""
        self.folder = folder.resolve()
        with ExitStack() as stack:
            stack.enter_context(hold(self.folder))
            self.scratch_folder = self.folder / "scratch"
            shutil.rmtree(self.scratch_folder, ignore_errors=True)
            self.scratch_folder.mkdir()
            self.database = Database(settings)
            stack.callback(self.database.close)
            self.database.migrate()
            self.blobs = open_blobs(settings, self.folder / "copies")
            self.changes = Changes(self.database)
            self.collections = Collections(self.database)
            self.documents = Documents(self.database, self.blobs, self.changes, self.collections)
            self.close = stack.pop_all().close

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for one request. What a crash leaves in it goes at the next start."""
        with tempfile.TemporaryDirectory(dir=self.scratch_folder) as folder:
            yield Path(folder)


class FolderInUse(InputError):
    pass


@contextmanager
def hold(folder: Path) -> Iterator[None]:
    """Keep other processes out of a folder. The lock ends with this process, however that ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("a")
    except OSError as error:
        raise InputError(f"Cannot use {folder} as the data folder: {error.strerror}. Choose another.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FolderInUse(
                f"Another spangraph is already using the data folder {folder}. Stop it, or choose another folder."
            ) from None
        yield
