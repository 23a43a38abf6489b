"""What a store promises, on each database."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from palace import PalaceError
from palace.memory.access import Access
from palace.memory.records import ABOUT, Link, Record, Selection
from palace.memory.search.keywords import search
from palace.memory.sessions import lifecycle
from palace.memory.storage.store import ChangedMeanwhileError, Store
from palace.workspace.clock import timestamp


@pytest.fixture
def store(backend, tools):
    return tools.project.memory.shared


def note(body="text", path="/share", **fields):
    return Record.new("learning", path, body, **fields)


def bodies(store, **selection):
    return [record.body for record in store.find(Selection(**selection), "oldest")]


def test_a_record_comes_back_exactly(store):
    meta = {"z": [1, 2.5, None], "a": {"big": 2**62, "text": "50% ? %s 'q'"}}
    fields = {
        "name": "año",
        "meta": meta,
        "confidence": 0.1 + 0.2,
        "valid_from": "2026-01-01T00:00:00.000000Z",
    }
    record = store.add(note("退款 \\ '; DROP TABLE records; --\r\n", **fields))
    assert store.get(record.id) == record
    assert list(store.get(record.id).meta) == ["z", "a"]
    with pytest.raises(PalaceError, match="NUL"):
        store.add(note("a\0b"))


def test_selections(store):
    for body, path in enumerate(["/a", "/a/b", "/a-b", "/ab", "/A/b", "/a/é"]):
        store.add(note(str(body), path, meta={"n": body, "s": str(body % 2)}, scope=f"room:{path}"))
    assert bodies(store, under="/a") == ["0", "1", "5"]
    assert bodies(store, paths=["/ab", "/a-b"]) == ["2", "3"]
    assert bodies(store, meta={"n": 3}) == ["3"]
    assert bodies(store, meta={"s": "0"}, scope="room:") == ["0", "2", "4"]
    assert bodies(store, meta={"s": 0}) == bodies(store, ids=[]) == []
    assert (store.count(), store.count(at_most=2), store.tally("kind")) == (6, 2, {"learning": 6})


def test_an_update_is_compare_and_swap_and_keeps_history(store):
    first = store.add(note("apples"))
    store.update(first, body="pears")
    with pytest.raises(ChangedMeanwhileError):
        store.update(first, body="plums")
    assert store.revisions([first.id]) == [first]
    assert [len(search([store], word, Selection(), 5)) for word in ("apple", "pear")] == [0, 1]
    assert store.delete([first.id]) == 1
    assert [change.action for change in store.changes(9)] == ["delete", "update", "create"]


def test_a_transaction_is_all_or_nothing(store):
    store.add(note("kept", name="taken"))
    with pytest.raises(PalaceError, match="exists already"), store.transaction():
        store.add(note("lost"))
        store.add(note("clash", name="taken"))
    assert bodies(store) == ["kept"]


def test_writers_take_turns(store):
    counter = store.add(note("0"))

    def increment(_):
        with store.transaction():
            now = store.get(counter.id)
            store.update(now, body=str(int(now.body) + 1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(increment, range(40)))
    assert store.get(counter.id).body == "40"


def test_links_and_clues(store):
    record = note()
    anchor = Link(source=record.id, relation=ABOUT, target="a.py", symbol="f", hash="h", clues=[7, 2**32 - 1])
    store.add(record, [anchor])
    store.link(replace(anchor, detail={"line": 3}))
    assert [link.detail for link in store.links(target="a.py")] == [{"line": 3}]
    assert store.places_with_clues([2**32 - 1], "b.py", 5) == [("a.py", "f")]
    assert (store.unlink(anchor), store.unlink(anchor), store.has_anchors()) == (True, False, False)


def test_the_rare_word_wins_among_many(store):
    with store.transaction():
        for number in range(300):
            store.add(note(f"The worker fails with ERR_{75000 + number}"))
    assert search([store], "worker fails ERR_75007", Selection(), 3)[0].record.body.endswith("ERR_75007")


def test_a_cursor_gives_what_changed_since(store):
    old = store.add(note())
    cursor = store.cursor()
    new = store.add(note())
    store.delete([old.id])
    assert (store.changed_since(cursor), store.changed_since("9 never")) == ({old.id, new.id}, None)


def test_access_is_applied_before_limits_and_to_every_write(store):
    readable, mine = store.add(note("readable", "/team")), store.add(note("mine", "/team/me"))
    hidden = store.add(note("hidden", "/teammate"), [Link(source=mine.id, relation="related", target="x")])
    store.link(Link(source=mine.id, relation="related", target=hidden.id))
    access = Access({"/team": "read", "/team/me": "write"})
    seen = Store(store.database, store.space, key=store.key, access=access, actor="ada")
    assert (seen.find(limit=1), seen.count(), seen.size(), seen.get(hidden.id)) == ([mine], 2, 2, None)
    assert [link.target for link in seen.links()] == ["x"]
    for forbidden in (
        lambda: seen.add(note(path="/team")),
        lambda: seen.update(readable, body="x"),
        lambda: seen.update(mine, path="/team"),
        lambda: seen.delete([mine.id, readable.id]),
        lambda: seen.link(Link(source=readable.id, relation="related", target=mine.id)),
    ):
        with pytest.raises(PalaceError, match="don't have `write` on /team"):
            forbidden()
    assert seen.delete([hidden.id]) == 0
    seen.touch([readable.id, hidden.id], "used_at")
    assert store.find() == [hidden, mine, readable]
    seen.update(mine, body="edited")
    assert store.changes(1)[0][1:] == ("ada", "update", mine.id, "/team/me")


def test_a_fact_is_no_longer_live_once_an_end_given_in_advance_has_passed(store, tools):
    triple = {"subject": "Ada", "predicate": "leads", "object": "billing"}
    tools.call("mempalace_kg_add", **triple, valid_to="2999-01-01")
    store.add(note("Ada led a billing workshop", valid_to="2001-01-01T00:00:00.000000Z"))
    assert len(tools.json("recall", query="billing")["records"]) == 2
    store.update(store.find(Selection(kinds=["fact"]))[0], valid_to=timestamp())  # the day comes
    for asked in ({"query": "billing"}, {}):
        assert [each["kind"] for each in tools.json("recall", **asked)["records"]] == ["learning"]
    assert "billing" in tools.call("mempalace_kg_timeline", entity="Ada")


def test_odd_values_are_taken_or_explained(backend, tools, store):
    store.add(note("apples"))
    assert len(tools.json("search_hybrid", query="apples", limit=10**30)["records"]) == 1
    assert "UTF-8" in tools.error("recall_archive", id="a\ud800")
    assert "UTF-8" in tools.error("mempalace_kg_query", entity="a\ud800")
    unshrinkable = random.Random(1).randbytes(4000).hex()
    if backend == "sqlite":
        tools.call("store", content="pears", scopePath=unshrinkable)
    else:
        assert "keep it under" in tools.error("store", content="pears", scopePath=unshrinkable)
        assert "remove it" in tools.error("recall_archive", id="a\0")
        assert "remove it" in tools.error("mempalace_kg_add", subject="a\0", predicate="b", object="c")


def test_only_a_session_is_kept_alive(store):
    old = store.add(note(updated_at="2001-01-01T00:00:00.000000Z"))
    lifecycle.keep_alive(store, old.id)
    assert store.get(old.id) == old
