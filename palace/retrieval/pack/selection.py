"""The chunks that a pack could hold, most useful first."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import Graph
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.chunks import CHUNK_FEATURES, WHOLE, FileChunk, Shortlist, chunks_in
from palace.retrieval.search.ranker import Hit
from palace.retrieval.search.weights import weights_for
from palace_scanners.chunks import Chunk
from palace_scanners.facts import CALLABLE_KINDS, Symbol

PACKED_FILES = 20
RELEVANT_WITHIN = 7.5
"""Scores are log odds. A chunk this far below the best is noise, and is left out even when there is room."""
RUNNERS_UP = 12
"""These stay if they match at all, so that a clear winner doesn't leave the pack without its users."""
COST_AVERSION = 0.8
"""At 1 the order is by chance of being needed per token; at 0, by chance alone."""
WRAPPING_TERMS = 12
"""What an excerpt costs before its first line, in the unit of a chunk's length."""
HEADING_TERMS = 60
"""And what a file costs before its first excerpt."""
LEADERS, MAX_NEEDED, NEEDED_BELOW = 2, 12, 2.0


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


def pieces_of(candidates: Candidates, file: FileEntry) -> list[tuple[Chunk, Symbol | None]]:
    return [(found.chunk, found.symbol) for found in chunks_in(candidates, file)]


def shortlist_of(candidates: Candidates, hits: list[Hit]) -> Shortlist:
    best = [hit for hit in hits if hit.file.role != Role.GENERATED][:PACKED_FILES]
    return Shortlist(candidates, {hit.file: hit.score for hit in best})


def ranked_pieces(candidates: Candidates, hits: list[Hit]) -> list[Piece]:
    """The likeliest chunk, then the others by how likely they are for what they cost."""
    shortlist, weights = shortlist_of(candidates, hits), weights_for("chunks", candidates.query)
    weighted = [(feature, weights[feature.__name__]) for feature in CHUNK_FEATURES]
    scored = [(sum([w * feature(shortlist, p) for feature, w in weighted]), p) for p in shortlist.chunks]
    scored.sort(key=lambda pair: -round(pair[0], 6))
    best = scored[0][0] if scored else 0.0
    relevant = [
        (score, found)
        for rank, (score, found) in enumerate(scored)
        if score > best - RELEVANT_WITHIN or (rank < RUNNERS_UP and shortlist.match(found, WHOLE))
    ]
    relevant += _needed(candidates, relevant[:LEADERS])
    pieces: list[Piece] = []
    ceilings: dict[FileEntry, float] = {}
    for score, found in sorted(relevant, key=lambda pair: -round(pair[0], 6)):
        cost = WRAPPING_TERMS + candidates.lookup.scorer.chunk_terms(found.file).lengths[found.position]
        cost += HEADING_TERMS * (found.file not in ceilings)
        priority = score - COST_AVERSION * math.log(cost) if pieces else score
        # A file's later pieces are cheap only once its first has paid for the heading.
        priority = min(priority, ceilings.setdefault(found.file, priority))
        pieces.append(Piece(found.file, found.chunk, found.symbol, priority))
    return in_order(pieces)


def _needed(
    candidates: Candidates, leaders: list[tuple[float, FileChunk]]
) -> Iterator[tuple[float, FileChunk]]:
    """The definitions that the best symbols call. They share a part of their caller's score."""
    graph = Graph(candidates.index)
    for score, leader in leaders:
        if leader.symbol is None or leader.symbol.kind not in CALLABLE_KINDS:
            continue
        edges = graph.calls_in(leader.file, Definition(leader.file, leader.chunk.symbol, leader.symbol))
        targets = list(dict.fromkeys(e.target for e in edges if e.resolved))[:MAX_NEEDED]
        for target in targets:
            if target.file.role != Role.GENERATED and candidates.keeps(target.file):
                chunks = chunks_in(candidates, target.file)
                holding = (p for p in chunks if p.chunk.start_line <= target.symbol.line <= p.chunk.end_line)
                yield from ((score - NEEDED_BELOW - math.log(len(targets)), found) for found in holding)


def in_order(pieces: Iterable[Piece]) -> list[Piece]:
    return sorted(
        pieces, key=lambda piece: (-round(piece.priority, 6), piece.file.path, piece.chunk.start_line)
    )
