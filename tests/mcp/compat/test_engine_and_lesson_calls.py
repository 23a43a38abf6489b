"""Memory Engine's history and choice of fields, and vector-memory's ids, tags and pages."""

import json

import pytest
import yaml

from palace import PalaceError
from palace.mcp.call import ServerState
from palace.mcp.compat.memory_engine import search
from palace.mcp.server.dispatch import call_tool
from palace.memory.access import View
from palace.memory.records import Record
from palace.memory.search.hybrid import SearchResult
from palace.memory.search.keywords import Hit
from palace.memory.team import Team
from support.foreign import Foreign, column
from support.server import serve


def test_over_stdio(repo):
    with serve(repo, "--tools", "memory-engine,vector-memory") as server:
        engine = Foreign(server, "me_memory_")
        check_fields(engine, server)
        check_counts_and_weights(engine)
        check_history(engine)
        check_lessons(Foreign(server))


def check_fields(engine, server):
    made = engine.create(tree="/share/api/v2", name="keys", content="a😀b: no", meta={"a.b": 1, "c": "no"})
    chosen = engine.get(id=made["id"], select=["id", "meta.a.b", "meta.absent", "content:3"])
    assert chosen == {"id": made["id"], "meta": {"a.b": 1}, "content": "a😀", "contentLength": 8}
    slices = ("content:0", "content:2", "content:1:4", "content:3:")
    assert [engine.get(id=made["id"], select=[s])["content"] for s in slices] == ["", "a", "😀b", "b: no"]
    assert engine.search(tree="/share", select=["name"], format="compact")["results"] == [{"name": "keys"}]
    text = server.call("me_memory_get_by_path", path="/share/api/v2/keys", format="yaml")
    assert text.startswith("id: ") and yaml.safe_load(text) == made
    for wrong, cause in (
        (["body"], "can't be selected"),
        ([], "select"),
        (["content:1", "content:2"], "two"),
    ):
        assert cause in engine.error("search", tree="/share", select=wrong)
    assert "not applied" in engine.search(semantic="keys", semanticThreshold=0.9)["note"]
    assert "semanticThreshold" in engine.error("search", semantic="keys", semanticThreshold=2)


def check_counts_and_weights(engine):
    engine.create(tree="/share/api/draft", content="Apples")
    engine.create(tree="~/R&D", content="Pears")
    trees = ("/share", "*/api/*", "api & !draft", "draft | v2", "~/R&D", "/none")
    assert [engine.count(tree=tree)["count"] for tree in trees] == [2, 2, 1, 2, 1, 0]
    assert engine.count(tree="/", max_count=2) == {"count": 2}
    assert "parentheses" in engine.error("count", tree="api & (v2 | draft)")
    for weak, first in (("semantic", "Pears"), ("fulltext", "Apples")):
        found = engine.search(semantic="apples", fulltext="pears", weights={weak: 0.1}, candidateLimit=1)
        assert found["results"][0]["content"] == first


def check_history(engine):
    first = engine.create(tree="/share/ops", name="ttl", content="One hour", meta={"n": 1})
    key = first["id"]
    second = engine.update(
        id=key, version_hash=first["versionHash"], content="Two", tree="/share/new", name=""
    )
    assert "Conflict" in engine.error("revert", id=key, version=1, expectedVersionHash=first["versionHash"])
    assert engine.revert(id=key, version=2) == second
    assert "no version 9" in engine.error("revert", id=key, version=9)
    third = engine.revert(id=key, version=1, expectedVersionHash=second["versionHash"])
    assert [third[f] for f in ("content", "tree", "name", "version")] == ["One hour", "/share/ops", "ttl", 3]

    def versions(**scope):
        return column(engine.history(**scope)["events"], "version")

    events = engine.history(path="/share/ops/ttl", order="asc", select=["content:3"])["events"]
    assert [(e["operation"], e["content"]) for e in events] == [
        ("insert", "One"),
        ("update", "Two"),
        ("update", "One"),
    ]
    assert versions(tree="/share/new") == versions(operationId=events[1]["operationId"]) == [2]
    assert versions(since=events[1]["at"], until=events[2]["at"]) == [2]
    assert versions(memoryId=key, operation="insert") == [1]
    cursor = engine.history(memoryId=key, limit=2)["nextCursor"]
    assert versions(memoryId=key, cursor=cursor) == [1]
    assert "Give memoryId" in engine.error("history", operation="delete")

    engine.update(id=key, version_hash=third["versionHash"], tree="~/mine")
    assert column(engine.history(memoryId=key)["events"], "tree") == ["~/mine", None, None, None]
    assert [engine.revert(id=key, version=2)[field] for field in ("content", "tree")] == ["Two", "~/mine"]
    engine.delete(id=key)
    last = engine.history(memoryId=key)["events"][0]
    assert (last["operation"], last["tree"], "content" in last) == ("delete", "~/mine", False)


def check_lessons(lessons):
    tags = (["db"], ["db", "ci"], ["ui"], [])
    ids = [lessons.store_memory(content=f"Cache rule {n}", tags=t)["memory_id"] for n, t in enumerate(tags)]
    pages = [lessons.search_memories(query="cache", limit=3, offset=offset) for offset in (0, 3)]
    assert sorted(column(pages[0]["results"] + pages[1]["results"], "id")) == sorted(ids)
    assert column(pages, "total") == [4, 4]
    assert set(column(lessons.search_memories(query="cache", tags=["ci", "ui"])["results"], "id")) == {
        *ids[1:3]
    }
    assert lessons.get_unique_tags()["tags"] == ["ci", "db", "ui"]
    assert lessons.get_by_memory_id(memory_id=ids[1])["memory"]["tags"] == ["db", "ci"]
    assert lessons.delete_by_memory_id(memory_id=ids[1]) == {"success": True, "memory_id": ids[1]}
    assert "no memory" in lessons.error("get_by_memory_id", memory_id=ids[1])


def test_the_threshold_drops_what_is_less_similar(engine, monkeypatch):
    hits = [Hit(Record.new("idea", "/share", str(cosine)), 1, 1, cosine) for cosine in (0.9, 0.6, 0.3)]
    monkeypatch.setattr(search.hybrid, "find", lambda *_: SearchResult(hits, "hybrid"))
    assert column(engine.search(semantic="x", semanticThreshold=0.6)["results"], "content") == ["0.9", "0.6"]


def test_history_names_who_wrote_and_hides_versions_from_trees_that_the_caller_cannot_read(tools):
    team = Team(tools.project.memory.shared)

    def engine_of(name, tree):
        token = team.new_token(name, service=False)
        team.grant(name, tree, "write")
        server = ServerState(tools.project.seen_as(View(principal=team.authenticate(token))), frozenset())
        return lambda tool, **given: json.loads(call_tool(server, f"me_memory_{tool}", given))

    ada, bob = engine_of("ada", "/share"), engine_of("bob", "/share/open")
    for hidden in ("/share/closed", "~/share/open"):
        draft = ada("create", tree=hidden, content="zebra")
        key = draft["id"]
        public = ada(
            "update", id=key, version_hash=draft["versionHash"], content="Public", tree="/share/open"
        )
        bob("update", id=key, version_hash=public["versionHash"], content="Edited")
        events = bob("history", memoryId=key)["events"]
        assert [(e["content"], e["actor"]["principalName"]) for e in events] == [
            ("Edited", "bob"),
            ("Public", "ada"),
        ]
        with pytest.raises(PalaceError, match="no version 1"):
            bob("revert", id=key, version=1)
    assert "zebra" not in str(bob("history", since="2000"))
