"""Time spangraph on a folder of real reports, and print the results as Markdown."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import endurance, ingest, library, wide
from benchmarks.harness import Run
from benchmarks.inputs import Corpus
from spangraph_server.settings import usable_cores

PARTS = {
    "ingest": ingest.measure,
    "library": library.measure,
    "files": wide.measure_files,
    "training": wide.measure_training,
    "kills": endurance.kills,
    "growth": endurance.growth,
    "length": endurance.length,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path, help="real reports, at least two, in this folder or below it")
    parser.add_argument("--pattern", default="*.pdf", help="which files to take (default: %(default)s)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="parts to run (default: all)")
    parser.add_argument("--scale", type=float, default=1.0, help="shrink every size by this, for a trial")
    parser.add_argument("--work", type=Path, help="a folder on disk with 10 GB free (default: the temporary folder)")
    options = parser.parse_args()
    corpus = Corpus(options.folder, options.pattern)
    if len(corpus.reports) < 2:
        parser.error(f"{options.folder} has {len(corpus.reports)} files like {options.pattern}; two are needed")
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # every pipeline already has a process on each core
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    print(f"{usable_cores()} cores, {platform.machine()}, {platform.system()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        for part in options.only:
            PARTS[part](Run(corpus, Path(folder), options.scale))


if __name__ == "__main__":
    main()
