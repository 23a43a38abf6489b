"""Documents about stored transcripts."""

from collections.abc import Iterator

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Document, Part, Trimmable
from palace_outputs.documents.sessions import minute
from palace_outputs.phrases import aside, counted


class Passage(Part, kw_only=True):
    role: str
    content: str


class Conversation(Part, kw_only=True):
    conversation_id: str
    session_id: str
    summary: str
    message_count: int
    created_at: str
    passages: list[Passage]


class Conversations(Trimmable, kw_only=True):
    conversations: list[Conversation]

    def view(self) -> Iterator[Block]:
        for each in self.conversations:
            remarks = aside(minute(each.created_at), counted(each.message_count, "message"))
            yield Heading(name(each.conversation_id), remarks, level=2)
            yield Text(each.summary)
            yield from (Item(f"{passage.role}: {passage.content}") for passage in each.passages)
        if not self.conversations and not self.omitted:
            yield Text("No conversation matches.")


class ConversationStored(Document, kw_only=True):
    conversation_id: str
    message_count: int

    def view(self) -> Iterator[Block]:
        yield Text(f"Stored {counted(self.message_count, 'message')} as ", name(self.conversation_id), ".")


class Proposal(Part, kw_only=True):
    kind: str
    content: str


class Proposals(Trimmable, kw_only=True):
    conversation_id: str
    proposals: list[Proposal]

    def view(self) -> Iterator[Block]:
        yield from (Item(f"{proposal.kind}: {proposal.content}") for proposal in self.proposals)
        if self.proposals or self.omitted:
            yield Text(dim("These are proposals, from wording alone. Use store for those worth keeping."))
        else:
            yield Text("Nothing in it is worded as a decision, a learning or an idea.")
