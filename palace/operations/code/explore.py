"""The files that best answer a query."""

import re
from collections.abc import Iterator, Sequence

from palace.errors import PalaceError
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import file_filter, positive, query_of
from palace.project import Project
from palace.retrieval.outlines import enclosing_symbol
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.excerpts import MAX_SHOWN_LINE, excerpt_of
from palace.retrieval.search.explanation import matches_in
from palace.retrieval.search.pipeline import search
from palace.retrieval.spelling import corrected
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.search import MatchingLine, SearchResult, SearchResults
from palace_scanners.summaries import shorten
from palace_scanners.terms import identifier_parts, terms_of

LINE_CHARACTERS = 100
FILES_WITH_TWO_LINES = 3


def explore(
    project: Project,
    query: str,
    limit: int = 10,
    room: str | None = None,
    fuzzy: bool = False,
    explain: bool = False,
    *,
    names: Sequence[str] = (),
    path: str | None = None,
    tests: bool = True,
) -> SearchResults:
    query = query if query.strip() else " ".join(names)
    if not query.strip():
        raise PalaceError("The query is empty. Give a task in words, a symbol or a path.")
    parsed = query_of(query, names)
    positive("limit", limit)

    def ask(index: Index) -> SearchResults:
        asked = corrected(index, parsed) if fuzzy else parsed
        ranking = search(index, asked, limit=limit, keep=file_filter(index, room, path, tests=tests))
        hits = ranking.hits[:limit]
        # A name of several words is being looked for as it is, so its words alone are not worth a line.
        name = asked.last_name[1] if asked.is_identifier and not names else ""
        exact = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)") if len(identifier_parts(name)) > 1 else None
        holding = {hit.file: _lines_holding(index, hit.file, exact) for hit in hits} if exact else {}
        results = []
        for rank, hit in enumerate(hits):
            matches = matches_in(ranking.candidates, hit.file)
            if any(holding.values()):
                numbers = _definitions_first(index, hit.file, name, holding[hit.file])
            else:
                numbers = list(_best_lines(ranking.candidates, matches))
            numbers = [each.line for each in ranking.candidates.lookup.handlers_in(hit.file)] or numbers
            numbers = list(dict.fromkeys(numbers))[: 2 if rank < FILES_WITH_TWO_LINES else 1]
            results.append(
                SearchResult(
                    path=hit.file.path,
                    room=index.rooms.room_of(hit.file.path),
                    score=round(hit.score, 2),
                    why=ranking.reasons.why(hit),
                    matches=matches,
                    lines=[_matching_line(index, hit.file, number) for number in numbers],
                    signals=hit.rounded_shares() if explain else {},
                )
            )
        omitted = {"results": ranking.total - len(hits)} if ranking.total > len(hits) else {}
        return SearchResults(scan_id=index.summary.scan_id, results=results, omitted=omitted)

    return project.index.answer(ask)


def _lines_holding(index: Index, file: FileEntry, name: re.Pattern[str]) -> list[int]:
    lines = enumerate(index.lines(file), 1)
    return [number for number, line in lines if len(line) <= MAX_SHOWN_LINE and name.search(line)]


def _definitions_first(index: Index, file: FileEntry, name: str, numbers: list[int]) -> list[int]:
    """Put the lines that define the name first. A line above all symbols is a last resort."""
    symbols = index.symbols(file)
    defining = {symbol.line for symbol in symbols if symbol.name == name}
    top = min((symbol.line for symbol in symbols), default=0)
    return sorted([n for n in numbers if n >= top] or numbers[:1], key=lambda n: n not in defining)


def _best_lines(candidates: Candidates, matches: list[Excerpt]) -> Iterator[int]:
    weights = candidates.lookup.weights
    for match in matches:
        worth = [
            sum(weights.get(term, 0.0) for term in dict.fromkeys(terms_of(line[:MAX_SHOWN_LINE])))
            for line in match.lines()
        ]
        if any(worth):
            yield match.start_line + worth.index(max(worth))


def _matching_line(index: Index, file: FileEntry, number: int) -> MatchingLine:
    symbol = enclosing_symbol(index, file, number, number)
    line = excerpt_of(index, file, symbol.qualified if symbol else "", number, number)
    text = shorten(line.content.strip(), LINE_CHARACTERS)
    return MatchingLine(line=number, symbol=line.symbol, text=text, masked=line.masked)
