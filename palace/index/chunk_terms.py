"""The terms of each chunk of a file, by which chunks are ranked."""

import sys
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

import msgspec

from palace.index.postings import MAX_COUNT, capped
from palace_scanners.chunks import Chunk
from palace_scanners.facts import Fact


def stem_of(path: str) -> str:
    """Return the part of a file's name whose terms count in each of its chunks."""
    return path.rpartition("/")[2].partition(".")[0]


class ChunkTerms(Fact):
    """The terms of each chunk of one file, with their counts, packed into arrays."""

    chunks: list[Chunk]
    lengths: list[int]
    ends: list[int]
    """Where each chunk's entries end in `keys` and `counts`."""
    keys: bytes
    counts: bytes
    everywhere: dict[int, int] = msgspec.field(default_factory=dict)
    """The counts that every chunk has besides. They come from the file's name, and so are not stored."""

    @classmethod
    def build(cls, chunks: list[Chunk], terms: list[list[int]]) -> "ChunkTerms":
        keys, ends = array("I"), []
        counts: list[int] = []
        for counted in map(Counter, terms):
            keys.fromlist([*counted])
            counts += counted.values()
            ends.append(len(counts))
        return cls(chunks, list(map(len, terms)), ends, keys.tobytes(), capped(counts))

    def add_everywhere(self, keys: list[int]) -> None:
        self.everywhere = Counter(keys)
        self.lengths = [length + len(keys) for length in self.lengths]

    def occurrences(self, key: int) -> Iterator[tuple[int, int]]:
        """The position of each chunk that holds a term, and the count."""
        if key not in self.everywhere:
            return self._stored(key)
        stored, more = dict(self._stored(key)), self.everywhere[key]
        return ((n, min(stored.get(n, 0) + more, MAX_COUNT)) for n in range(len(self.chunks)))

    def _stored(self, key: int) -> Iterator[tuple[int, int]]:
        needle, find = key.to_bytes(4, sys.byteorder), self.keys.find
        offset = find(needle)
        while offset >= 0:
            if not offset & 3:
                yield bisect_right(self.ends, offset >> 2), self.counts[offset >> 2]
            offset = find(needle, offset + 1)
