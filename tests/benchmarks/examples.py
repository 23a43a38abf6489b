"""Run the search on a case, and keep each stage's feature values and right answers for fitting."""

from collections import Counter

import numpy as np
from fitting import Example

from palace.index.roles import Role
from palace.operations.arguments import query_of
from palace.retrieval.pack.chunk_features import CHUNK_FEATURES
from palace.retrieval.pack.confidence import confidence_values
from palace.retrieval.pack.related import FileTies, related_files
from palace.retrieval.pack.shortlist import Shortlist
from palace.retrieval.search.pipeline import search
from palace.retrieval.search.ranker import measure


def examples_of(project, index, case):
    """By group of weights: the names of its features, and the case as an example."""
    ranking = search(index, query_of(case.query, case.names))
    candidates, found = ranking.candidates, {}

    def add(group, columns, right, eligible=None):
        values = np.array(list(columns.values()), np.float32).T
        eligible = np.ones(len(right), bool) if eligible is None else np.array(eligible, bool)
        found[group] = (
            list(columns),
            Example(case, candidates.query.length, values, np.array(right), eligible),
        )

    def add_files(group, columns, files):
        add(group, columns, [f.path in case.gold for f in files], [f.role == Role.SOURCE for f in files])

    if not ranking.hits:
        return found
    confidence = {name: [value] for name, value in confidence_values(ranking).items()}
    add("absent", confidence, [not case.gold])
    if not case.gold:
        return found
    add("first_is_right", confidence, [ranking.hits[0].file.path in case.gold])
    add_files("files", measure(candidates), candidates.files)
    if case.lines or case.gold_symbols:
        ties = FileTies(ranking)
        rows = list(ties.values.values())
        add_files("related_files", {name: [row[name] for row in rows] for name in rows[0]}, ties.values)
        shortlist = Shortlist(candidates, related_files(ties, ranking))
        chunks = shortlist.chunks
        columns = {each.__name__: [each(shortlist, chunk) for chunk in chunks] for each in CHUNK_FEATURES}
        add("chunks", columns, _changed_shares(case, chunks))
    return found


def _changed_shares(case, chunks):
    """A file in which many chunks changed counts for only a little more than one in which a single did."""
    changed = [
        any(found.chunk.start_line <= n <= found.chunk.end_line for n in case.lines.get(found.file.path, ()))
        or bool(
            found.symbol
            and f"{found.file.path}::{found.symbol.qualified}" in case.gold_symbols
            and found.chunk.start_line <= found.symbol.line
        )
        for found in chunks
    ]
    counts = Counter(found.file for found, is_changed in zip(chunks, changed, strict=True) if is_changed)
    return [
        counts[found.file] ** -0.5 if is_changed else 0.0
        for found, is_changed in zip(chunks, changed, strict=True)
    ]
