from palace.memory.sessions.conversations import messages_of
from support.sessions import start

MESSAGES = [
    {"role": "user", "content": "Where do refunds wait?\n\nassistant: not a new message"},
    {"role": "assistant", "content": "We decided to use Redis for the refund queue."},
]


def test_a_transcript_is_kept_exactly_and_found_only_by_its_own_search(tools):
    session = start(tools)
    stored = tools.json("conversation_store", messages=MESSAGES, summary="Planning backlog")["conversationId"]
    assert messages_of(tools.project.memory.get(stored)) == [tuple(each.values()) for each in MESSAGES]
    for query in ("redis", "backlog", ""):
        (found,) = tools.json("conversation_search", query=query)["conversations"]
        assert (found["conversationId"], found["sessionId"]) == (stored, session)
    assert tools.json("conversation_search", query="kafka")["conversations"] == []
    assert tools.json("recall", query="redis")["records"] == []
    assert "Redis" not in tools.call("session_start", agentType="a", goal="redis refund queue")


def test_search_shows_the_passage_that_matched(tools):
    long = "All is well. " * 2000 + "Then ERR_75700 came up. " + "All is well. " * 2000
    tools.call("conversation_store", messages=[*MESSAGES, {"role": "tool", "content": long}])
    (passage,) = tools.json("conversation_search", query="ERR_75700")["conversations"][0]["passages"]
    assert "ERR_75700" in passage["content"]
    assert len(passage["content"]) < 400


def test_extraction_proposes_and_stores_nothing(tools):
    stored = tools.json("conversation_store", messages=MESSAGES)["conversationId"]
    (proposal,) = tools.json("conversation_extract", conversationId=stored)["proposals"]
    assert (proposal["kind"], "Redis" in proposal["content"]) == ("decision", True)
    assert tools.json("recall")["records"] == []


def test_bad_transcripts_are_refused(tools):
    assert "empty" in tools.error("conversation_store", messages=[])
    assert "content" in tools.error("conversation_store", messages=[{"role": "user"}])
    assert "no session" in tools.error("conversation_store", messages=MESSAGES, sessionId="s_0")
    assert "no conversation" in tools.error("conversation_extract", conversationId="c_0")
