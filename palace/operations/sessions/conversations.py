"""Keeping transcripts, searching them, and proposing notes from them."""

from collections.abc import Sequence

from palace.memory.meta import ConversationMeta
from palace.memory.notes.classification import extract
from palace.memory.records import Selection
from palace.memory.search.keywords import search
from palace.memory.sessions import conversations, lifecycle
from palace.memory.sessions.conversations import CONVERSATION, Message
from palace.operations.arguments import positive, query_of
from palace.operations.sessions.activity import left_out
from palace.project import Project
from palace_outputs.documents.sessions import (
    Conversation,
    Conversations,
    ConversationStored,
    Passage,
    Proposal,
    Proposals,
)

_PASSAGES = 3


def store_conversation(
    project: Project, messages: Sequence[Message], summary: str = "", session_id: str | None = None
) -> ConversationStored:
    store = project.memory.shared
    session = lifecycle.get(store, session_id) if session_id else None
    record = conversations.add(store, messages, summary, session)
    return ConversationStored(conversation_id=record.id, message_count=len(messages))


def search_conversations(project: Project, query: str = "", limit: int = 10) -> Conversations:
    """The conversations that match a query, or the newest without one."""
    store, selection = project.memory.shared, Selection(kinds=[CONVERSATION], live=True)
    positive("limit", limit)
    if query := query_of(query).text.strip():
        found = [hit.record for hit in search([store], query, selection, limit)]
        total = len(found)
    else:
        found, total = store.find(selection, "updated", limit), store.count(selection)
    described = [
        Conversation(
            conversation_id=record.id,
            session_id=ConversationMeta.of(record).session_id,
            summary=ConversationMeta.of(record).summary,
            message_count=len(conversations.messages_of(record)),
            created_at=record.created_at,
            passages=[
                Passage(role=role, content=text)
                for role, text in conversations.best_passages(record, query, _PASSAGES)
            ],
        )
        for record in found[:limit]
    ]
    return Conversations(conversations=described, omitted=left_out(conversations=total - limit))


def extract_from_conversation(project: Project, conversation_id: str) -> Proposals:
    """Propose notes from a conversation's sentences. Nothing is stored, so that the caller can choose."""
    record = project.memory.get(conversation_id, CONVERSATION)
    proposed = extract(conversations.messages_of(record))
    return Proposals(
        conversation_id=record.id, proposals=[Proposal(kind=kind, content=text) for kind, text in proposed]
    )
