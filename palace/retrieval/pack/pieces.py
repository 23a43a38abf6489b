"""The code that is worth its tokens: which chunks to show, and which of their lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from palace.index.snapshot import FileEntry
from palace.retrieval.pack.connections import CERTAIN, Connection
from palace.retrieval.pack.forecast import Forecast
from palace.retrieval.pack.shortlist import WHOLE, FileChunk
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.excerpts import best_window, excerpt_of, is_comment, licence_length
from palace_outputs.document import Excerpt
from palace_outputs.tokens import estimate_tokens
from palace_scanners.facts import TYPE_KINDS

USUAL_BUDGET = 2800
"""The ceiling of an answer that sizes itself."""
TOKENS_PER_CERTAINTY = 4500
"""A chunk may take this many tokens, times the chance that it will change. A larger budget raises it."""
MAX_PIECES = 80
RUNNERS_UP = 12
LEAD_AS_CODE = 0.08
"""In a larger budget, the share of a lead's value that counts as a chance for its code."""
MIN_PIECE_TOKENS = 60
NAMED_TOKENS = 300
"""The definition of a name that the caller gave may take this many, however unlikely it is to change."""
FIRST_PIECE_TOKENS = 500
"""The best chunk may take this many, however unsure the ranking is."""
SHORT_COMMENT_LINES = 3
MIN_WINDOW_LINES = 5
MIN_WINDOW_TOKENS = 200
"""A chunk that is worth fewer tokens than this is shown whole or not at all."""


@dataclass(frozen=True)
class Piece:
    found: FileChunk
    worth: float = math.inf
    """The most tokens that it may take."""


def pieces_to_show(forecast: Forecast, connections: Sequence[Connection], budget: int) -> list[Piece]:
    """The best chunk of the first file, then the others by their chance for each token."""
    if not forecast.chunks:
        return []
    price = TOKENS_PER_CERTAINTY * max(1.0, budget / USUAL_BUDGET) ** 2.9
    chunks = {found[:2]: found for _, found in forecast.chunks[:MAX_PIECES]}
    chances = {found[:2]: chance for chance, found in forecast.chunks[:MAX_PIECES]}
    if budget > USUAL_BUDGET:  # its reader may not be able to open a lead, so what would be one is shown
        matching = (
            found for _, found in forecast.chunks[:RUNNERS_UP] if forecast.shortlist.match(found, WHOLE)
        )
        for found, value in [*((each, CERTAIN) for each in matching), *(each[:2] for each in connections)]:
            chunks.setdefault(found[:2], found)
            chances[found[:2]] = max(chances.get(found[:2], 0.0), LEAD_AS_CODE * value)
    for found in _named(connections, chances):
        chunks.setdefault(found[:2], found)
        chances[found[:2]] = max(chances.get(found[:2], 0.0), NAMED_TOKENS / price)
    chunk_terms = forecast.ranking.candidates.lookup.scorer.chunk_terms

    def chance_per_token(key: tuple[FileEntry, int]) -> float:
        return round(chances[key] / math.sqrt(40 + chunk_terms(key[0]).lengths[key[1]]), 9)

    first_file = forecast.first_file
    first = next((key for key in chances if key[0] == first_file), next(iter(chances)))
    return [Piece(chunks[first], max(FIRST_PIECE_TOKENS, price * chances[first]))] + [
        Piece(chunks[key], price * chances[key])
        for key in sorted(chances, key=chance_per_token, reverse=True)
        if key != first and price * chances[key] >= MIN_PIECE_TOKENS
    ]


def _named(connections: Sequence[Connection], chances: dict[tuple[FileEntry, int], float]) -> list[FileChunk]:
    """The likeliest definition of each function or value that the caller named, and would open next."""
    named: dict[str, FileChunk] = {}
    for each in sorted(connections, key=lambda each: -chances.get(each.found[:2], 0.0)):
        if each.defines and each.found.symbol and each.found.symbol.kind not in TYPE_KINDS:
            named.setdefault(each.defines, each.found)
    return list(named.values())


def excerpt_within(candidates: Candidates, piece: Piece, tokens: float) -> Excerpt | None:
    """The whole piece if it fits, and otherwise the part of it that matters."""
    found, index = piece.found, candidates.index
    lines = index.lines(found.file)
    start, end = useful_lines(candidates, found)
    cost = estimate_tokens("\n".join(lines[start - 1 : end])) if end - start < tokens else math.inf
    if cost <= tokens:
        return excerpt_of(index, found.file, found.name, start, end)
    if piece.worth < MIN_WINDOW_TOKENS:
        return None
    size = int(min(end - start, tokens / 6))
    while size >= (1 if piece.worth >= FIRST_PIECE_TOKENS else MIN_WINDOW_LINES):
        first, last = window_of(candidates, found, (start, end), size)
        if (cost := estimate_tokens("\n".join(lines[first - 1 : last]))) <= tokens:
            excerpt = excerpt_of(index, found.file, found.name, first, last)
            excerpt.partial = True
            return excerpt
        size = min(size - 1, int(size * tokens / cost * 0.95))
    return None


def useful_lines(candidates: Candidates, found: FileChunk, focus: int = 0) -> tuple[int, int]:
    """A chunk's lines, less a licence or a long comment above it unless the task is about that."""
    lines, start, end = candidates.index.lines(found.file), found.chunk.start_line, found.chunk.end_line
    skipped = 0
    if found.symbol:
        above = lines[start - 1 : min(found.symbol.line - 1, end)]
        comment = max((number for number, line in enumerate(above, 1) if is_comment(line)), default=0)
        skipped = comment if comment > SHORT_COMMENT_LINES and not candidates.query.is_about_comments else 0
    elif start == 1:
        skipped = licence_length(lines[:end], candidates.lookup.weights)
    phrases = (guess for guess in candidates.rarities if " " in guess.name)
    wanted = [focus, *(line for guess in phrases for line in guess.lines_in(found.file))]
    if start + skipped <= end and not any(start <= line < start + skipped for line in wanted):
        start += skipped
    while start < end and not lines[start - 1].strip():
        start += 1
    return start, end


def window_of(
    candidates: Candidates, found: FileChunk, span: tuple[int, int], size: int, focus: int = 0
) -> tuple[int, int]:
    """At most `size` lines of a span, around the focus, or where the guesses and the query's words stand."""
    start, end = span
    if focus:
        first = max(start, min(focus - size // 3, end - size + 1))
        return first, min(end, first + size - 1)
    marked: dict[int, float] = {}
    for guess, rarity in candidates.rarities.items():
        for line in guess.lines_in(found.file):
            marked[line] = marked.get(line, 0.0) + rarity**0.5
    marked |= {frame.line: 1.0 for file, frame in candidates.lookup.frames if file == found.file}
    return best_window(
        candidates.index.lines(found.file), start, end, size, candidates.lookup.weights, marked
    )
