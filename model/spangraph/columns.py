"""Column types, and reading them back from bytes without a copy."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, overload

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

_DTYPES = {
    "BOOL": "?",
    "U8": "u1",
    "I8": "i1",
    "I16": "<i2",
    "I32": "<i4",
    "I64": "<i8",
    "F16": "<f2",
    "F32": "<f4",
    "F64": "<f8",
}


class Strings(Sequence[str]):
    """A column of text kept as UTF-8, so that showing one span does not decode a whole document."""

    def __init__(self, data: Array, bounds: Ints) -> None:
        self.data = data
        self.bounds = bounds  # [strings + 1]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Strings:
        encoded = [text.encode(errors="replace") for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)], dtype=np.int32))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[str]:
        data = self.data.tobytes()
        return (data[start:stop].decode() for start, stop in pairwise(self.bounds.tolist()))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        index = range(len(self))[index]
        return self.data[self.bounds[index] : self.bounds[index + 1]].tobytes().decode()


def pack(columns: Mapping[str, Array], facts: Mapping[str, Any]) -> bytes:
    """Named arrays and a few JSON facts as one safetensors file."""
    arrays = {name: np.ascontiguousarray(column) for name, column in columns.items()}
    return safetensors.numpy.save(arrays, {"facts": json.dumps(facts)})


def unpack(data: bytes | memoryview) -> tuple[dict[str, Array], dict[str, Any]]:
    """Undo `pack`. The arrays are read-only views, so a mapped file is only read where it is used."""
    body = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(bytes(data[8:body]))
    facts = json.loads(header.pop("__metadata__")["facts"])
    columns = {
        name: np.ndarray(entry["shape"], _DTYPES[entry["dtype"]], data, body + entry["data_offsets"][0])
        for name, entry in header.items()
    }
    return columns, facts


def ranges(start: Ints, stop: Ints) -> Ints:
    """Every index of each `range(start, stop)`, one range after another."""
    length = stop - start
    indexes: Ints = np.repeat(start - (np.cumsum(length) - length), length) + np.arange(length.sum())
    return indexes


def rank_in_group(key: Ints) -> tuple[Ints, Ints]:
    """For each entry, how many earlier ones share its key, and how many share it in all."""
    order = np.argsort(key, kind="stable")
    first, last = (np.searchsorted(key[order], key, side) for side in ("left", "right"))
    place = np.empty_like(order)
    place[order] = np.arange(len(key))
    return place - first, last - first
