"""Places that complete a change, whatever their rank: where the names stand, callers, callees and tests."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from palace.index.postings import Field, key_of
from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.definitions import Definition, definitions_in
from palace.retrieval.graph.calls import Graph
from palace.retrieval.links.names import templates_in
from palace.retrieval.pack.forecast import Forecast
from palace.retrieval.pack.shortlist import FileChunk, chunk_holding, chunk_of_frame, chunks_in
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.excerpts import is_comment
from palace.retrieval.search.guesses import Guess
from palace.retrieval.search.name_terms import path_terms, stem_of, subject_terms
from palace_scanners.facts import CALLABLE_KINDS
from palace_scanners.terms import terms_of

CERTAIN = 0.03
"""The value of a lead that a reader would miss if it were left out. Values compare with chances."""
LIKELY_SYMBOL = 0.2
"""The chance from which the second best symbol has its connections followed too."""
EACH_KIND = 3
MAX_FRAMES = 6
FEW_PLACES = 8
"""A name that stands in no more chunks than this gets a lead for each."""
MAX_CALLING_FILES = 12
"""Resolving the calls in more files than this would take longer than the whole answer."""
MAX_NAMESAKES = 6
LINE_CHARACTERS = 70
USUALLY = 0.4
"""The share of a file's commits from which another file usually changes with it."""


class Connection(NamedTuple):
    found: FileChunk
    value: float
    why: str
    line: int = 0
    """The line that it is about, if it is one line."""
    defines: str = ""
    """The guessed name that it is a definition of."""


def connections_of(forecast: Forecast) -> Iterator[Connection]:
    """Where a place has several, the first gives the reason."""
    candidates = forecast.ranking.candidates
    if not forecast.chunks:
        return
    best = [
        found for rank, (chance, found) in enumerate(forecast.chunks[:2]) if chance >= LIKELY_SYMBOL * rank
    ]
    graph = Graph(candidates.index)
    found = [
        *_frames(candidates),
        *_quotes(candidates),
        *_tests(candidates, best[0]),
        *(connection for each in best for connection in _templates(candidates, each)),
        *(connection for each in best for connection in _neighbours(candidates, graph, each)),
        *(connection for guess in candidates.rarities for connection in _places(candidates, guess)),
        *_companions(candidates, best[0].file),
    ]
    found = [connection for connection in found if connection.found.file.role != Role.GENERATED]
    yield from (connection for connection in found if candidates.keeps(connection.found.file))


def matching_line(candidates: Candidates, found: FileChunk, guess: Guess, lines: list[int]) -> str:
    """The line that holds a guess, as code. A long one is cut around the guess."""
    text = candidates.index.lines(found.file)
    if (
        found.symbol
        and found.symbol.line in lines
        and guess.symbol.lower().endswith(found.symbol.name.lower())
    ):
        return "defines it"
    line = next((number for number in lines if not is_comment(text[number - 1])), lines[0])
    code = " ".join(text[line - 1].split())
    start = max(0, min(code.lower().find(guess.name.lower()) - 20, len(code) - LINE_CHARACTERS))
    end = start + LINE_CHARACTERS
    return f"`{'…' if start else ''}{code[start:end]}{'…' if end < len(code) else ''}`"


def _frames(candidates: Candidates) -> Iterator[Connection]:
    for file, frame in list(dict.fromkeys(candidates.lookup.frames))[:MAX_FRAMES]:
        if found := chunk_of_frame(candidates, file, frame):
            line = frame.line if found.chunk.start_line <= frame.line <= found.chunk.end_line else 0
            yield Connection(found, CERTAIN, "in the stack trace", line)


def _quotes(candidates: Candidates) -> Iterator[Connection]:
    for (file_id, position), share in sorted(candidates.quotes.items(), key=lambda item: -item[1])[:2]:
        if share >= 0.5:
            found = chunks_in(candidates, candidates.index.catalog.by_id[file_id])[position]
            yield Connection(found, CERTAIN * share, "has the quoted text")


def _places(candidates: Candidates, guess: Guess) -> Iterator[Connection]:
    """A guess's definitions, and everywhere that it stands if those places are few."""
    by_id = candidates.index.catalog.by_id
    others = sorted(guess.holders) if len(guess.holders) <= FEW_PLACES else []
    files = dict.fromkeys([*candidates.files, *(by_id[file_id] for file_id in others)])
    places = [
        (chunk_holding(candidates, file, held[guess][0]), held[guess])
        for file in files
        if file.role != Role.GENERATED and guess.lines_in(file)
        for held in candidates.guesses_by_chunk(file).values()
        if guess in held
    ]
    outside_tests = [place for place in places if place[0].file.role != Role.TEST] or places
    name = guess.symbol.rpartition(".")[2]
    defining = [
        (found, lines)
        for found, lines in outside_tests
        if found.file.id in guess.definers
        and any(s.name == name and s.line in lines for s in candidates.index.symbols(found.file))
    ]
    few = outside_tests if len(outside_tests) <= FEW_PLACES and len(guess.holders) <= 3 * FEW_PLACES else []
    for found, lines in few or (defining if len(defining) <= 2 else []):
        defines = guess.name if (found, lines) in defining else ""
        value = CERTAIN * (1.0 if defines else len(few) ** -0.75)
        yield Connection(found, value, matching_line(candidates, found, guess, lines), lines[0], defines)


def _neighbours(candidates: Candidates, graph: Graph, best: FileChunk) -> Iterator[Connection]:
    """The other half of a symbol, its overrides, its callers and its callees."""
    index, scorer = candidates.index, candidates.lookup.scorer
    if not (symbol := best.symbol) or symbol.kind not in CALLABLE_KINDS:
        return
    target, name = Definition(best.file, best.chunk.symbol, symbol), symbol.name

    def connection(file: FileEntry, line: int, why: str, share: float) -> Connection:
        return Connection(chunk_holding(candidates, file, line), CERTAIN * share, why, line)

    definers = sorted(scorer.postings(Field.DEFINES, symbol.name.lower()).keys() & scorer.corpus.source_ids)
    files = [index.catalog.by_id[file_id] for file_id in definers]
    near = (
        files
        if len(files) <= MAX_NAMESAKES
        else [f for f in files if stem_of(f.path) == stem_of(best.file.path)]
    )
    for other in definitions_in(index, near[:MAX_NAMESAKES]):
        if other.symbol.name == symbol.name and other.key != target.key:
            if other.symbol.qualified == symbol.qualified and other.symbol.declaration != symbol.declaration:
                verb = "declares" if other.symbol.declaration else "implements"
                yield connection(other.file, other.symbol.line, f"{verb} {name}", 1.0)
            elif graph.types.overrides(other, target):
                yield connection(other.file, other.symbol.line, f"overrides {name}", 0.5)
            elif graph.types.overrides(target, other):
                yield connection(other.file, other.symbol.line, f"overridden by {symbol.qualified}", 0.5)
    calling = [index.catalog.by_id[i] for i in sorted(scorer.postings(Field.CALLS, symbol.name))]
    calling = [file for file in calling if file.role == Role.SOURCE]
    calling.sort(key=lambda file: (-round(candidates.first_pass.get(file.id, 0.0), 6), file.path))
    callers = [edge for edge in graph.callers(target, calling[:MAX_CALLING_FILES]).edges if edge.resolved]
    for edge in list({edge.caller: edge for edge in callers if edge.caller != target}.values())[:EACH_KIND]:
        yield connection(edge.file, edge.line, f"calls {name}", 0.6 / math.sqrt(len(callers)))
    callees = [edge.target for edge in graph.calls_in(best.file, target) if edge.resolved]
    callees = [each for each in dict.fromkeys(callees) if each.key != target.key]
    for callee in sorted(callees, key=lambda each: len(scorer.postings(Field.CALLS, each.symbol.name)))[
        :EACH_KIND
    ]:
        yield connection(callee.file, callee.symbol.line, f"called by {name}", 0.4 / math.sqrt(len(callees)))


def _tests(candidates: Candidates, best: FileChunk) -> Iterator[Connection]:
    """The test that names the best symbol, or else the best match in the tests of its file."""
    index, scorer, subject = candidates.index, candidates.lookup.scorer, subject_terms(best.file.path)
    term = next(iter(terms_of(best.symbol.name)[-1:]), "") if best.symbol else ""
    naming = scorer.postings(Field.BODY, term)
    importers = {file for file in index.importers(best.file) if file.role == Role.TEST}
    namesakes = {
        file
        for word in islice(sorted(subject), 1)
        for file in map(index.catalog.by_id.__getitem__, scorer.postings(Field.PATH, word))
        if file.role == Role.TEST and subject_terms(file.path) == subject and index.symbols(file)
    }
    if not (tests := importers | namesakes) or best.file.role == Role.TEST:
        return

    def fitness(file: FileEntry) -> tuple[float, str]:
        theirs = path_terms(file.path)
        is_alike = len(theirs & path_terms(best.file.path)) / (len(theirs | path_terms(best.file.path)) or 1)
        evidence = (file in namesakes) + 3 * is_alike + (file in importers) + 1.5 * (file.id in naming)
        return round(evidence + candidates.first_pass.get(file.id, 0.0) / 2, 6), file.path

    test = max(tests, key=fitness)
    candidates.score_chunks([test])
    scores = candidates.chunk_scores[test.id][0]
    names_it = dict(scorer.chunk_terms(test).occurrences(key_of(Field.BODY, term))) if term else {}
    chunks = chunks_in(candidates, test)
    cases = [each for each in chunks if each.symbol and each.symbol.kind in CALLABLE_KINDS] or chunks
    if cases:
        case = max(
            cases, key=lambda each: (each.position in names_it, round(scores.get(each.position, 0.0), 6))
        )
        what = best.symbol.name if best.symbol and case.position in names_it else ""
        yield Connection(case, CERTAIN, f"tests {what or best.file.path.rpartition('/')[2]}")


def _templates(candidates: Candidates, best: FileChunk) -> Iterator[Connection]:
    """The templates that a handler renders."""
    lines = candidates.chunk_text(best.file, best.position).split("\n") if best.symbol else []
    meant = (each[0] for line in lines for each in templates_in(candidates.index, line) if len(each) == 1)
    for template in islice(dict.fromkeys(meant), EACH_KIND):
        for found in chunks_in(candidates, template)[:1]:
            yield Connection(found, CERTAIN, f"template of {best.name}")


def _companions(candidates: Candidates, best: FileEntry) -> Iterator[Connection]:
    """Docs, settings and data that usually change with a file. Source that does is a related file."""
    history, by_path = candidates.index.history, candidates.index.catalog.by_path
    enough = max(3, USUALLY * len(history.commits_of(best.path)))
    files = (by_path.get(path) for path, count in history.changed_with(best.path) if count >= enough)
    for file in islice((f for f in files if f and f.role not in (Role.SOURCE, Role.TEST, Role.GENERATED)), 2):
        candidates.score_chunks([file])
        scores = candidates.chunk_scores[file.id][0]
        if chunks := chunks_in(candidates, file):
            found = max(chunks, key=lambda each: round(scores.get(each.position, 0.0), 6))
            yield Connection(found, CERTAIN / 2, f"usually changes with {best.path.rpartition('/')[2]}")
