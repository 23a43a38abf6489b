"""Transcripts. The body is readable text, and meta says where in it each message lies."""

from collections.abc import Sequence

from palace.errors import PalaceError
from palace.memory.meta import ConversationMeta, MessageSpan
from palace.memory.records import Record
from palace.memory.storage.store import Store
from palace_scanners.terms import terms_of

CONVERSATION = "conversation"
CONVERSATIONS_PATH = "/project/conversations"
_PASSAGE_CHARACTERS = 300

Message = tuple[str, str]
"""A role and what it said."""


def add(store: Store, messages: Sequence[Message], summary: str, session: Record | None) -> Record:
    if not any(content.strip() for _, content in messages):
        raise PalaceError("The conversation is empty. Give at least one message with a role and content.")
    body, spans = transcript(summary, messages)
    meta = ConversationMeta.entries(summary=summary, session_id=session.id if session else "", messages=spans)
    author = session.author if session else ""
    return store.add(
        Record.new(CONVERSATION, CONVERSATIONS_PATH, body, meta=meta, author=author, confidence=0.0)
    )


def transcript(summary: str, messages: Sequence[Message]) -> tuple[str, list[MessageSpan]]:
    """The readable body of a conversation, and where each message lies in it."""
    pieces, spans, end = [summary], [], len(summary)
    for role, content in messages:
        label = f"\n\n{role}: " if end else f"{role}: "
        start, end = end + len(label), end + len(label) + len(content)
        pieces += [label, content]
        spans.append(MessageSpan(role, start, end))
    return "".join(pieces), spans


def messages_of(conversation: Record) -> list[Message]:
    """A conversation that was stored as plain text counts as one message from the user."""
    spans = ConversationMeta.of(conversation).messages or [MessageSpan("user", 0, None)]
    return [(span.role, conversation.body[span.start : span.end]) for span in spans]


def best_passages(conversation: Record, query: str, limit: int) -> list[Message]:
    """The passage of each message that holds most of the query; with no query, the opening ones."""
    wanted = set(terms_of(query))
    scored = []
    for role, content in messages_of(conversation):
        held = ((len(wanted.intersection(terms_of(text))), text) for text in _passages(content))
        score, passage = max(held, key=lambda pair: pair[0]) if wanted else (1, _passages(content)[0])
        if score:
            scored.append((score, (role, passage)))
    return [message for _, message in sorted(scored, key=lambda pair: -pair[0])[:limit]]


def _passages(text: str) -> list[str]:
    """Cut a text into passages that overlap by half, so that every word is whole in at least one."""
    size, step = _PASSAGE_CHARACTERS, _PASSAGE_CHARACTERS // 2
    return [
        ("…" if start else "") + text[start : start + size] + ("…" if start + size < len(text) else "")
        for start in range(0, max(1, len(text) - step), step)
    ]
