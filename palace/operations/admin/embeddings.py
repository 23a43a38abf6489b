"""Reports how many records have a vector for search by meaning, and computes the missing ones on request."""

from palace.memory.records import EMBEDDED
from palace.memory.search.hybrid import keywords_only
from palace.memory.search.vectors import Vectors
from palace.project import Project
from palace.semantic.model import SemanticUnavailableError, chosen_model, load_model
from palace_outputs.documents.notes import Embeddings


def embeddings(project: Project, *, sync: bool = False, force: bool = False) -> Embeddings:
    counts = {store: store.count(EMBEDDED) for store in project.memory.refreshed_stores(personal=True)}
    total = sum(counts.values())
    try:
        name = chosen_model()

        model = load_model(name)
        indexes = [Vectors(store, model) for store, count in counts.items() if count]
        before = 0 if force else sum(vectors.count() for vectors in indexes)
        for vectors in indexes if sync else ():
            vectors.sync(force=force)
        after = sum(vectors.count() for vectors in indexes) if sync else before
    except SemanticUnavailableError as error:
        return Embeddings(record_count=total, problem=keywords_only(error))
    return Embeddings(model=name, record_count=total, embedded_count=after, added_count=after - before)
