"""Sessions that an editor's hooks start.

The hooks and the editor's MCP server should share one session, but are given no common id. They recognise
each other by the editor's process, which started both.
"""

import os

from palace.memory.meta import ActivityMeta, SessionMeta
from palace.memory.records import Record, Selection
from palace.memory.sessions import activities, lifecycle
from palace.memory.storage.store import Store
from palace.workspace.clock import timestamp
from palace.workspace.programs import client_process
from palace.workspace.workspace import Workspace


def find(store: Store, hook_id: str) -> Record | None:
    return next(iter(_unended(store, SessionMeta.entries(hook_id=hook_id), 1)), None)


def start(store: Store, workspace: Workspace, agent: str, hook_id: str) -> Record:
    meta = SessionMeta.entries(hook_id=hook_id, client=client_process())
    with store.transaction():  # an agent's parallel edits each run a hook
        return find(store, hook_id) or lifecycle.start(store, workspace, agent, extra=meta)


def restart(store: Store, session: Record) -> None:
    """Record that the agent has lost its context, through a resume or a compaction, perhaps in
    a new process.
    """
    client = client_process()
    outdated = [] if client == SessionMeta.of(session).client else ["server"]
    meta = SessionMeta.revised(session, *outdated, client=client, forgot_at=timestamp())
    store.update(session, meta=meta)


def is_remembered(session: Record, activity: Record) -> bool:
    """Whether this activity shows that the agent was given its file's notes since it last lost
    its context.
    """
    is_proof = ActivityMeta.of(activity).kind in (activities.BRIEFED, "file_edit")
    return is_proof and activity.created_at > SessionMeta.of(session).forgot_at


def of_this_client(store: Store) -> Record | None:
    """The hook session of the client that started this server, unless another server has joined it."""
    client = client_process()
    found = _unended(store, SessionMeta.entries(client=client)) if client else []
    return next((each for each in found if SessionMeta.of(each).server in (None, os.getpid())), None)


def join(store: Store, session: Record, goal: str, agent_id: str) -> Record:
    meta = SessionMeta.revised(session, server=os.getpid(), agent_id=agent_id)
    return store.update(session, body=goal or session.body, meta=meta, author=agent_id or session.author)


def _unended(store: Store, meta: dict[str, str], limit: int = -1) -> list[Record]:
    selection = Selection(kinds=[lifecycle.SESSION], statuses=[lifecycle.ACTIVE], meta=meta)
    return store.find(selection, "updated", limit)
