"""Where a change will be made: a chance for each file, and for each chunk of the likeliest files."""

from typing import NamedTuple

from palace.index.snapshot import FileEntry
from palace.retrieval.pack.chunk_features import CHUNK_FEATURES
from palace.retrieval.pack.related import FileTies, RelatedFile, related_files
from palace.retrieval.pack.shortlist import FileChunk, Shortlist, chunk_holding
from palace.retrieval.search.pipeline import Ranking
from palace.retrieval.search.weights import softmax, weights_for

HANDLER_CHANCE = 0.6


class Forecast(NamedTuple):
    ranking: Ranking
    files: dict[FileEntry, RelatedFile]
    shortlist: Shortlist
    chunks: list[tuple[float, FileChunk]]
    """Likeliest first. The chances add up to 1."""

    @property
    def first_file(self) -> FileEntry | None:
        """The ranker's best, so that a pack and a plain search agree."""
        return next((hit.file for hit in self.ranking.hits if hit.file in self.files), None)


def forecast(ranking: Ranking) -> Forecast:
    files = related_files(FileTies(ranking), ranking)
    shortlist = Shortlist(ranking.candidates, files)
    weights = weights_for("chunks", ranking.candidates.query)
    weighted = [(feature, weights[feature.__name__]) for feature in CHUNK_FEATURES]
    scores = (sum([w * feature(shortlist, found) for feature, w in weighted]) for found in shortlist.chunks)
    chunks = sorted(zip(softmax(scores), shortlist.chunks, strict=True), key=lambda pair: -round(pair[0], 9))
    return Forecast(ranking, files, shortlist, _handlers_first(ranking, files, chunks))


def _handlers_first(
    ranking: Ranking, files: dict[FileEntry, RelatedFile], chunks: list[tuple[float, FileChunk]]
) -> list[tuple[float, FileChunk]]:
    """Give a fixed share of the chance to the handlers of a request in the query."""
    candidates = ranking.candidates
    handlers = [
        chunk_holding(candidates, e.file, e.line) for e in candidates.lookup.handlers if e.file in files
    ]
    if not handlers or candidates.lookup.frames:
        return chunks
    first = {found[:2]: (HANDLER_CHANCE / len(handlers), found) for found in handlers}
    rest = [((1 - HANDLER_CHANCE) * chance, found) for chance, found in chunks if found[:2] not in first]
    return [*first.values(), *rest]
