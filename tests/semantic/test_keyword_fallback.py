"""Without the `semantic` extra, every search works on keywords and says so."""

import json

import pytest

from palace.semantic import model


@pytest.fixture(autouse=True)
def no_extra(monkeypatch):
    monkeypatch.delenv("PALACE_MODEL")
    monkeypatch.setattr(model, "find_spec", lambda name: None)


def test_every_search_says_so(tools):
    note = tools.json("store", content="Refresh tokens rotate hourly")["id"]
    other = tools.json("store", content="Refresh tokens are never logged")["id"]
    said = "Keywords only: the `semantic` extra is not installed."
    for tool in ("recall", "search_semantic", "search_hybrid"):
        answer = tools.json(tool, query="rotate")
        assert ([record["id"] for record in answer["records"]], answer["caveat"]) == ([note], said)
    assert [record["id"] for record in tools.json("search_similar", id=note)["records"]] == [other]
    for tool, key in (
        ("mempalace_search", "query"),
        ("search_memories", "query"),
        ("me_memory_search", "semantic"),
    ):
        answer = json.loads(tools.call(tool, **{key: "rotate"}))
        assert (len(answer["results"]), answer["search_mode"], answer["note"]) == (1, "keywords", said)
    for tool in ("embedding_sync", "embedding_stats"):
        assert (tools.json(tool)["recordCount"], tools.json(tool)["problem"]) == (2, said)
