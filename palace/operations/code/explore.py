"""The files that best answer a query."""

from palace.errors import PalaceError
from palace.index.snapshot import Index
from palace.operations.arguments import positive, query_of, room_filter
from palace.project import Project
from palace.retrieval.search.explanation import matches_in
from palace.retrieval.search.pipeline import search
from palace.retrieval.spelling import corrected
from palace_outputs.documents.search import SearchResult, SearchResults


def explore(
    project: Project,
    query: str,
    limit: int = 10,
    room: str | None = None,
    fuzzy: bool = False,
    explain: bool = False,
) -> SearchResults:
    if not query.strip():
        raise PalaceError("The query is empty. Give a task in words, a symbol or a path.")
    parsed = query_of(query)
    positive("limit", limit)

    def ask(index: Index) -> SearchResults:
        asked = corrected(index, parsed) if fuzzy else parsed
        candidates, hits, reasons = search(index, asked, limit=limit, keep=room_filter(index, room))
        results = [
            SearchResult(
                path=hit.file.path,
                room=index.rooms.room_of(hit.file.path),
                score=round(hit.score, 2),
                why=reasons.why(hit),
                matches=matches_in(candidates, hit.file),
                signals=hit.rounded_shares() if explain else {},
            )
            for hit in hits[:limit]
        ]
        return SearchResults(scan_id=index.summary.scan_id, results=results)

    return project.index.answer(ask)
