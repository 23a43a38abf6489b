"""Everything that an index knows, with its internal ids taken out, so that two can be compared."""

from palace.index import postings
from palace.project import Project
from palace.retrieval.graph.calls import Graph


def snapshot(project: Project):
    return project.index.read(_contents)


def _contents(index):
    catalog = index.catalog
    segments = set(catalog.segment_of.values())
    keys = {key for segment in segments for key, _ in postings.lists_of(index.connection, segment)}
    lists = {key: postings.read(index.connection, key, catalog.segment_of) for key in keys}
    return {
        "id": index.summary.scan_id,
        "counts": (index.summary.symbol_count, index.summary.relationship_count, index.summary.skipped),
        "files": {
            path: (file[3:], index.details(file), index.symbols(file), index.chunk_terms(file))
            for path, file in catalog.by_path.items()
        },
        "rooms": {path: index.rooms.room_of(path) for path in catalog.by_path},
        "imports": {(catalog.by_id[a].path, catalog.by_id[b].path) for a, b in index.edges()},
        "calls": {
            (path, edge.line, edge.target.file.path, edge.target.symbol.qualified, edge.resolved)
            for path, file in catalog.by_path.items()
            for edge in Graph(index).calls_in(file)
        },
        "postings": {
            (key, catalog.by_id[f].path, n) for key, found in lists.items() for f, n in found.items()
        },
    }
