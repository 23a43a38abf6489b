"""Lessons and thoughts, and what one protocol sees of another's records."""

from datetime import timedelta

import pytest

from palace.memory.records import Record
from palace.workspace.clock import timestamp
from support.foreign import column


def test_what_one_protocol_stores_all_find(tools, palace, engine, lessons):
    ids = {
        palace.add_drawer(wing="repo", room="birds", content="A heron drawer")["drawer_id"],
        engine.create(tree="/share/birds", content="A heron memory")["id"],
        lessons.store_memory(content="A heron lesson")["memory_id"],
        tools.json("store", content="A heron note")["id"],
    }
    assert set(column(tools.json("recall", query="heron")["records"], "id")) == ids
    assert set(column(palace.search(query="heron", wing="repo")["results"], "drawer_id")) == ids
    assert set(column(engine.search(fulltext="heron")["results"], "id")) == ids
    assert set(column(lessons.search_memories(query="heron")["results"], "id")) == ids


@pytest.mark.parametrize("value", [7, "text", [1, {"a": None}], {"a": 1}, None])
def test_free_meta_never_breaks_the_tools_that_use_the_same_keys(tools, palace, engine, lessons, value):
    keys = "tags rationale symbol source category type outcome sessionId topic sourceFile origin useCount"
    meta = dict.fromkeys(keys.split(), value)
    memory = engine.create(tree="/share", content="We chose the heron", meta=meta)["id"]
    assert column(tools.json("recall", query="heron")["records"], "id") == [memory]
    assert memory in tools.call("recall", query=memory)
    assert "heron" in tools.call("session_start", agentType="codex", goal="heron")
    assert palace.get_drawer(drawer_id=memory)["content"] == "We chose the heron"
    assert column(lessons.search_memories(query="heron")["results"], "id") == [memory]


def test_clearing_archives_only_old_surplus_lessons_the_least_used_first(tools, lessons):
    store, meta = tools.project.memory.shared, {"protocol": "vector-memory", "category": "other"}
    for text, days, marks in (("native", 99, {}), ("used", 90, meta), ("idle", 80, meta), ("late", 70, meta)):
        then = timestamp(timedelta(days=days))
        store.add(Record.new("learning", "/project/lessons", text, meta=marks, created_at=then, used_at=then))
    lessons.store_memory(content="fresh")
    lessons.search_memories(query="used")
    assert lessons.clear_old_memories()["deleted_count"] == 0
    assert lessons.clear_old_memories(max_to_keep=2)["deleted_count"] == 2
    assert column(lessons.list_recent_memories()["memories"], "content") == ["fresh", "used"]
    assert lessons.clear_old_memories(max_to_keep=0)["deleted_count"] == 1
    assert sorted(column(tools.json("recall")["records"], "content")) == ["fresh", "native"]
    assert store.tally("status") == {"archived": 3, "active": 2}


def test_bad_lessons_are_refused(lessons):
    assert "empty" in lessons.error("store_memory", content=" ")
    assert "bug-fix" in lessons.error("store_memory", content="x", category="gossip")


def test_only_a_chains_last_thought_is_kept(tools, lessons):
    tools.call("session_start", agentType="codex")
    think, more = lessons.sequentialthinking, {"nextThoughtNeeded": True, "totalThoughts": 2}
    think(thought="Maybe a mutex", thoughtNumber=1, **more)
    think(thought="Or a channel", thoughtNumber=2, branchFromThought=1, branchId="b", **more)
    last = think(thought="A channel it is", thoughtNumber=3, totalThoughts=2, nextThoughtNeeded=False)
    assert (last["totalThoughts"], last["branches"], last["thoughtHistoryLength"]) == (3, ["b"], 3)
    tools.call("session_end")
    assert column(tools.json("recall", query="channel mutex")["records"], "id") == [last["savedAs"]]
