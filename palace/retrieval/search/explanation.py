"""The few places in a ranked file that show why it matched."""

from collections.abc import Iterator

from palace.index.snapshot import FileEntry
from palace.retrieval.excerpts import best_window, excerpt_of
from palace.retrieval.search.candidates import Candidates
from palace_outputs.document import Excerpt
from palace_scanners.facts import NO_SYMBOL, Symbol
from palace_scanners.terms import terms_of

MAX_MATCHES = 2
MATCH_LINES = 5
WORTH_SHOWING = 0.6
"""A further match needs this share of the best one's score."""

LineRange = tuple[str, int, int]


def matches_in(evidence: Candidates, file: FileEntry) -> list[Excerpt]:
    shown: list[LineRange] = []
    for name, start, end in _places(evidence, file):
        overlaps = any(start <= last and first <= end for _, first, last in shown)
        if not overlaps and (not name or all(name != other for other, _, _ in shown)):
            shown.append((name, start, end))
        if len(shown) == MAX_MATCHES:
            break
    return [excerpt_of(evidence.index, file, *place) for place in shown]


def is_named(evidence: Candidates, symbol: Symbol) -> bool:
    return symbol.name.lower() in evidence.query.identifiers


def _places(evidence: Candidates, file: FileEntry) -> Iterator[LineRange]:
    symbols, lines = evidence.index.symbols(file), evidence.index.lines(file)
    if evidence.query.is_identifier:
        yield from map(_head, _named_exactly(evidence, symbols))
    chunks = evidence.scorer.chunk_terms(file).chunks
    whole, title = evidence.chunks[file.id]
    scores = {position: score + title[position] for position, score in whole.items()} or {0: 0.0}
    best = max(scores.values())
    for position in sorted(scores, key=lambda p: (-round(scores[p], 6), p)):
        if not chunks or scores[position] < WORTH_SHOWING * best:
            return
        chunk = chunks[position]
        symbol = symbols[chunk.symbol] if chunk.symbol != NO_SYMBOL else None
        if symbol and chunk.start_line <= symbol.line <= chunk.end_line and _name_matches(evidence, symbol):
            yield _head(symbol)
        else:
            window = best_window(lines, chunk.start_line, chunk.end_line, MATCH_LINES, evidence.weights)
            yield (symbol.qualified if symbol else "", *window)


def _named_exactly(evidence: Candidates, symbols: list[Symbol]) -> list[Symbol]:
    query = evidence.query
    wanted = query.dotted_names[0][-1].lower() if query.dotted_names else next(iter(query.identifiers), "")
    named = [symbol for symbol in symbols if symbol.name.lower().strip("$") == wanted]
    return sorted(named, key=lambda s: (s.qualified.lower() not in query.members, s.name not in query.text))


def _name_matches(evidence: Candidates, symbol: Symbol) -> bool:
    """Whether the name carries enough of the query for the definition to be the place to show."""
    weights = evidence.title_weights
    in_name = sum(weights.get(term, 0.0) for term in set(terms_of(symbol.name)))
    return is_named(evidence, symbol) or in_name >= 0.5 * sum(weights.values())


def _head(symbol: Symbol) -> LineRange:
    return symbol.qualified, symbol.line, min(symbol.end_line, symbol.line + MATCH_LINES - 1)
