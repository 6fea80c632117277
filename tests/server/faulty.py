"""`spangraph` with faults that a test switches on by creating files in the folder $FAULTS.

| File | Effect |
|---|---|
| hold-extract, hold-embed | A child in this stage writes its pid to in-STAGE, and waits until the file is gone |
| before-METHOD, after-METHOD | The process removes the file and kills itself, with SIGKILL, at that method |
| full | Writing spans or vectors finds the disk full |
| other.pdf | It is read in place of every PDF, as a new version of the reader might see them |

A PDF with the comment %crash, %hang or %greedy does that to the process that reads it.
Only %hang is held to SPANGRAPH_JOB_SECONDS, so a short limit cannot fail a good PDF on a slow machine.
The model leaves a file batch-of-N for each size of batch that it gets.
"""

import errno
import os
import signal
import time
from pathlib import Path

from spangraph_server.jobs import model_tasks, pdf_tasks
from spangraph_server.jobs.processes import Pool

FAULTS = Path(os.environ["FAULTS"])
AMPLE_SECONDS = 600
real_lay_out_range, real_embed_documents = pdf_tasks.lay_out_range, model_tasks.embed_documents
real_call = Pool.call


def hold(stage):
    if (FAULTS / f"hold-{stage}").exists():
        (draft := FAULTS / str(os.getpid())).write_text(str(os.getpid()))
        draft.replace(FAULTS / f"in-{stage}")
    while (FAULTS / f"hold-{stage}").exists():
        time.sleep(0.02)


def lay_out_range(pdf, numbers):
    hold("extract")
    data = pdf.read_bytes()
    if b"%crash" in data:
        os.kill(os.getpid(), signal.SIGSEGV)
    if b"%hang" in data:
        time.sleep(3600)
    if b"%greedy" in data:
        bytes(8 << 30)
    return real_lay_out_range(other if (other := FAULTS / "other.pdf").exists() else pdf, numbers)


def embed_documents(spans, threads):
    hold("embed")
    (FAULTS / f"batch-of-{len(spans)}").touch()
    return real_embed_documents(spans, threads)


def call(pool, function, *arguments, seconds, **options):
    hangs = function is lay_out_range and b"%hang" in arguments[0].read_bytes()
    return real_call(pool, function, *arguments, seconds=seconds if hangs else AMPLE_SECONDS, **options)


def die_at(moment):
    if (FAULTS / moment).exists():
        (FAULTS / moment).unlink()
        os.kill(os.getpid(), signal.SIGKILL)


def make_mortal(owner, name):
    real = getattr(owner, name)

    def method(*arguments, **options):
        die_at(f"before-{name}")
        result = real(*arguments, **options)
        die_at(f"after-{name}")
        return result

    setattr(owner, name, method)


def main():
    from spangraph_server import cli
    from spangraph_server.jobs.ledger import Ledger
    from spangraph_server.store import blobs

    pdf_tasks.lay_out_range, model_tasks.embed_documents = lay_out_range, embed_documents
    Pool.call = call
    real_write = blobs.write_durably

    def write_durably(target, content):
        if (FAULTS / "full").exists() and target.suffix != ".pdf":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real_write(target, content)

    blobs.write_durably = write_durably
    for name in ("commit_spans", "commit_vectors"):
        make_mortal(Ledger, name)
    for name in ("put", "remove_folder"):
        make_mortal(blobs.FolderBlobs, name)
    cli.main()


if __name__ == "__main__":
    from tests.server import faulty  # so that children can import its functions by name

    faulty.main()
