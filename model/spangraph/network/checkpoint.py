"""A checkpoint folder: its files, and what can be said of it without loading torch."""

import json
from dataclasses import dataclass
from pathlib import Path

from spangraph.errors import InputError
from spangraph.fingerprint import PACKAGE, digest, reader_fingerprint
from spangraph.network.config import Config

SHIPPED = PACKAGE / "weights"
CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
_FEATURE_CODE = ("network/*.py", "matching/arithmetic.py", "matching/arrays.py", "matching/periods.py")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: Config
    fingerprint: str  # of everything between a PDF and its vectors

    @property
    def dimensions(self) -> int:
        return self.config.dimensions


def read_config(folder: Path) -> Config:
    for name in (CONFIG, WEIGHTS):
        if not (folder / name).is_file():
            raise InputError(
                f"{folder} is not a checkpoint: it has no {name}. Name a folder that `spangraph train` wrote."
            )
    try:
        config = Config(**json.loads((folder / CONFIG).read_bytes()))
    except (TypeError, ValueError) as error:
        raise InputError(f"{folder / CONFIG} does not describe a spangraph network: {error}") from error
    if config.format != Config.format:
        raise InputError(f"{folder} is in checkpoint format {config.format}, not {Config.format}. Upgrade spangraph.")
    if config.encoder is None and not (folder / TOKENIZER).is_file():
        raise InputError(f"{folder} has no {TOKENIZER}. Copy the whole folder that `spangraph train` wrote.")
    return config


def describe(path: str | Path | None = None) -> Checkpoint:
    """The checkpoint in a folder, or the one that ships with the package."""
    folder = SHIPPED if path is None else Path(path)
    config = read_config(folder)
    code = [file for pattern in _FEATURE_CODE for file in sorted(PACKAGE.glob(pattern))]
    return Checkpoint(folder, config, digest([folder / CONFIG, folder / WEIGHTS, *code], reader_fingerprint()))
