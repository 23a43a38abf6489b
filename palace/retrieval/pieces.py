"""The chunks that a pack could hold, most useful first."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from palace.index.reader import FileEntry
from palace.index.roles import Role
from palace.retrieval.evidence import Evidence
from palace.retrieval.matches import is_named
from palace.retrieval.ranking import Hit
from palace_scanners.chunks import Chunk
from palace_scanners.facts import NO_SYMBOL, Symbol

PACKED_FILES = 20
RELEVANT_WITHIN = 5.5
"""A chunk this far below the best is noise, and is left out even when there is room."""


@dataclass(frozen=True)
class Piece:
    file: FileEntry
    chunk: Chunk
    symbol: Symbol | None
    priority: float
    focus: int = 0
    """The line to show when only part fits; without one, the query decides."""

    @property
    def name(self) -> str:
        return self.symbol.qualified if self.symbol else ""


def pieces_of(evidence: Evidence, file: FileEntry) -> list[tuple[Chunk, Symbol | None]]:
    symbols = evidence.index.symbols(file)
    chunks = evidence.scorer.chunk_terms(file).chunks
    return [(chunk, symbols[chunk.symbol] if chunk.symbol != NO_SYMBOL else None) for chunk in chunks]


def ranked_pieces(evidence: Evidence, hits: list[Hit]) -> list[Piece]:
    hits = [hit for hit in hits if hit.file.role != Role.GENERATED][:PACKED_FILES]
    best_whole, best_title = (
        max((s for hit in hits for s in evidence.chunks[hit.file.id][part].values()), default=0.0) or 1.0
        for part in (0, 1)
    )
    pieces = []
    for hit in hits:
        whole, title = evidence.chunks[hit.file.id]
        lengths = evidence.scorer.chunk_terms(hit.file).lengths
        for position, (chunk, symbol) in enumerate(pieces_of(evidence, hit.file)):
            priority = (
                0.6 * hit.score
                + 3 * whole.get(position, 0.0) / best_whole
                + 1.5 * title.get(position, 0.0) / best_title
                + 0.5 * bool(symbol and is_named(evidence, symbol))
                - 0.1 * math.log(1 + lengths[position])
            )
            pieces.append(Piece(hit.file, chunk, symbol, priority))
    best = max((piece.priority for piece in pieces), default=0.0)
    return in_order(piece for piece in pieces if piece.priority > best - RELEVANT_WITHIN)


def in_order(pieces: Iterable[Piece]) -> list[Piece]:
    return sorted(
        pieces, key=lambda piece: (-round(piece.priority, 6), piece.file.path, piece.chunk.start_line)
    )
