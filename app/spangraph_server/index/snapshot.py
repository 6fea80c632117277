"""The index as one file: a header, then every list's ids and codes, each part with a CRC-32."""

import struct
import zlib
from pathlib import Path
from typing import BinaryIO

import numpy as np

from spangraph.columns import pack, unpack
from spangraph_server.index.catalogue import Catalogue, Entry
from spangraph_server.index.lists import InvertedLists
from spangraph_server.index.tree import Tree

MAGIC = b"SGINDEX1"
PREAMBLE = struct.Struct("<8sII")  # magic, the header's length, its checksum


class UnusableSnapshot(Exception):
    pass


def write(file: BinaryIO, fingerprint: str, lists: InvertedLists, catalogue: Catalogue) -> None:
    sizes = np.array([lists.size(number) for number in range(lists.count)])
    facts = {"fingerprint": fingerprint, "entries": list(catalogue.entries.items()), "end": catalogue.end}
    header = pack({**vars(lists.tree), "sizes": sizes}, facts)
    file.write(PREAMBLE.pack(MAGIC, len(header), zlib.crc32(header)) + header)
    checksum = 0
    for number in range(lists.count):
        for column in lists.contents(number):
            file.write(column.data)
            checksum = zlib.crc32(column.data, checksum)
    file.write(checksum.to_bytes(4))


def read(path: Path, fingerprint: str) -> tuple[InvertedLists, Catalogue]:
    with path.open("rb") as file:
        magic, length, checksum = PREAMBLE.unpack(file.read(PREAMBLE.size).ljust(PREAMBLE.size))
        if magic != MAGIC or zlib.crc32(header := file.read(length)) != checksum:
            raise UnusableSnapshot("its header is damaged")
        columns, facts = unpack(header)
        if facts["fingerprint"] != fingerprint:
            raise UnusableSnapshot(f"it is for version {facts['fingerprint']}, not {fingerprint}")
        sizes = columns.pop("sizes").tolist()
        lists = InvertedLists(Tree(**{name: column.copy() for name, column in columns.items()}))
        checksum = 0
        for number, size in enumerate(sizes):
            for column in lists.allot(number, size):
                file.readinto(column.data)
                checksum = zlib.crc32(column.data, checksum)
        if file.read(5) != checksum.to_bytes(4):
            raise UnusableSnapshot("its vectors are damaged or cut short")
    return lists, Catalogue({number: Entry(*entry) for number, entry in facts["entries"]}, facts["end"])
