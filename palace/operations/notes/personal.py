"""Personal learnings, and those of the workspaces that the user linked."""

from contextlib import ExitStack

from palace.errors import PalaceError
from palace.memory.admission import admit_text
from palace.memory.meta import NoteMeta
from palace.memory.notes import decay, personal
from palace.memory.records import PERSONAL, Record
from palace.memory.search.keywords import search
from palace.memory.storage.store import Store
from palace.operations.notes.confidence import live_learning, reinforce
from palace.operations.notes.project_names import names_in
from palace.operations.notes.store import changed
from palace.project import Project
from palace_outputs.documents.notes import Changed
from palace_outputs.documents.personal import (
    CorridorLearning,
    CorridorLearnings,
    CorridorLinks,
    CorridorStats,
    LinkedWorkspace,
)

_NAMES_SHOWN = 5


def personal_learnings(project: Project, query: str | None = None, limit: int = 10) -> CorridorLearnings:
    """Personal and linked learnings that match a query, or without a query those with the
    highest confidence.
    """
    sources = {project.memory.personal: ""}
    unreadable = []
    with ExitStack() as opened:
        for workspace in personal.workspaces(project.memory.personal):
            if (state := _state(workspace)).problem:
                unreadable.append(state)
            elif workspace.body != str(project.workspace.root):
                sources[opened.enter_context(personal.reading(workspace))] = state.name
        found = [
            (weight, CorridorLearning(id=r.id, content=r.body, confidence=r.confidence, workspace=name))
            for store, name in sources.items()
            for weight, r in _best(store, query, limit)
        ]
        total = 0 if query else sum(store.count(decay.LEARNINGS) for store in sources)
    found.sort(key=lambda pair: pair[0], reverse=True)
    rest = max(total, len(found)) - limit
    return CorridorLearnings(
        learnings=[learning for _, learning in found[:limit]],
        unreadable=unreadable,
        omitted={"learnings": rest} if rest > 0 else {},
    )


def linked_workspaces(project: Project) -> CorridorLinks:
    return CorridorLinks(workspaces=list(map(_state, personal.workspaces(project.memory.personal))))


def personal_stats(project: Project) -> CorridorStats:
    learnings = project.memory.personal.count(decay.LEARNINGS)
    return CorridorStats(learnings=learnings, workspaces=linked_workspaces(project).workspaces)


def link_workspace(project: Project, name: str, folder: str) -> CorridorLinks:
    personal.link(project.memory.personal, name, folder)
    return linked_workspaces(project)


def unlink_workspace(project: Project, name: str) -> CorridorLinks:
    personal.unlink(project.memory.personal, name)
    return linked_workspaces(project)


def promote(project: Project, learning_id: str, content: str | None = None) -> Changed:
    learning = live_learning(project, learning_id)
    if learning.space == PERSONAL:
        raise PalaceError(f"{learning.id} is in the corridor already. Give the id of a project's learning.")
    text = (content or "").strip() or learning.body
    admit_text(text)
    if names := names_in(project, text, NoteMeta.of(learning).symbol):
        raise PalaceError(
            f"The text names {', '.join(names[:_NAMES_SHOWN])}, which other projects don't have. "
            "Nothing was promoted: give a general wording as `content`."
        )
    record, is_new = personal.promote(project.memory.personal, learning, text)
    return changed(
        record, "promoted to the corridor." if is_new else "in the corridor already, as now worded."
    )


def reinforce_personal(project: Project, learning_id: str) -> Changed:
    if project.memory.personal.get(learning_id.strip()) is None:
        raise PalaceError(
            f"There is no personal learning with the id {learning_id[:80]!r}. "
            "Promote a project's learning first; those of linked workspaces are read-only."
        )
    return reinforce(project, learning_id)


def _best(store: Store, query: str | None, limit: int) -> list[tuple[tuple[float, ...], Record]]:
    if not query:
        return [((r.confidence,), r) for r in store.find(decay.LEARNINGS, "confidence", limit)]
    # Scores from stores of different sizes can't be compared, but the share of the query matched can.
    hits = search([store], query, decay.LEARNINGS, limit)
    return [((round(hit.coverage, 6), hit.record.confidence, hit.score), hit.record) for hit in hits]


def _state(workspace: Record) -> LinkedWorkspace:
    learnings, problem = 0, ""
    try:
        with personal.reading(workspace) as store:
            learnings = store.count(decay.LEARNINGS)
    except (PalaceError, OSError) as error:
        problem = str(error)
    return LinkedWorkspace(
        name=workspace.name or "", path=workspace.body, learnings=learnings, problem=problem
    )
