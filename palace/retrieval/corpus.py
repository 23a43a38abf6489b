"""What every query needs to know about the indexed files, worked out once for each scan."""

import weakref

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import Catalog

FILE_K1, FILE_B = 2.0, 0.4


class Corpus:
    def __init__(self, catalog: Catalog) -> None:
        files = catalog.by_id
        self.source_ids = frozenset(file.id for file in files.values() if file.role == Role.SOURCE)
        base = FILE_K1 * (1 - FILE_B)
        body, path, names = (
            FILE_K1 * FILE_B / catalog.mean_length[field] for field in (Field.BODY, Field.PATH, Field.NAMES)
        )
        self.damping = {
            Field.BODY: {file.id: base + body * file.body_length for file in files.values()},
            Field.PATH: {file.id: base + path * file.path_length for file in files.values()},
            Field.NAMES: {file.id: base + names * file.names_length for file in files.values()},
        }
        """BM25's denominator, less the count: a long file needs more occurrences for the same score."""


_corpora: "weakref.WeakKeyDictionary[Catalog, Corpus]" = weakref.WeakKeyDictionary()


def corpus_of(catalog: Catalog) -> Corpus:
    if (corpus := _corpora.get(catalog)) is None:
        corpus = _corpora[catalog] = Corpus(catalog)
    return corpus
