"""The terms of one file's chunks, packed so that a query can probe them without unpacking."""

import sys
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from palace.index.postings import MAX_COUNT
from palace_scanners.chunks import Chunk
from palace_scanners.facts import Fact


class ChunkTerms(Fact):
    chunks: list[Chunk]
    lengths: list[int]
    ends: list[int]
    """Where each chunk's entries end in `keys` and `counts`."""
    keys: bytes
    counts: bytes

    @classmethod
    def build(cls, chunks: list[Chunk], terms: list[list[int]]) -> "ChunkTerms":
        keys, counts, ends = array("I"), bytearray(), []
        for chunk_terms in terms:
            counted = Counter(chunk_terms)
            keys.extend(counted)
            fits = len(chunk_terms) <= MAX_COUNT
            counts.extend(counted.values() if fits else [min(n, MAX_COUNT) for n in counted.values()])
            ends.append(len(keys))
        return cls(chunks, [len(chunk_terms) for chunk_terms in terms], ends, keys.tobytes(), bytes(counts))

    def occurrences(self, key: int) -> Iterator[tuple[int, int]]:
        """The position of each chunk that holds a term, and the count."""
        needle, find = key.to_bytes(4, sys.byteorder), self.keys.find
        offset = find(needle)
        while offset >= 0:
            if not offset & 3:
                yield bisect_right(self.ends, offset >> 2), self.counts[offset >> 2]
            offset = find(needle, offset + 1)
