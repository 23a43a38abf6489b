import pytest

from palace.mcp.compat.memory_engine import search as tree_search
from support.foreign import column


def found(engine, **query):
    return sorted(column(engine.search(**query, limit=100)["results"], "content"))


def plant(engine, *paths):
    for path in paths:
        tree, _, name = path.rpartition("/")
        engine.create(tree=tree, name=name, content=path)


def places(engine):
    return sorted(f"{memory['tree']}/{memory['name']}" for memory in engine.search(limit=100)["results"])


def test_tree_patterns(engine):
    for tree in ("/a", "/a/b", "/a/c", "/a/b/d", "/ab", "~/a/b"):
        engine.create(tree=tree, content=tree)
    expected = {
        "/a": ["/a", "/a/b", "/a/b/d", "/a/c"],
        "/a/*{1}": ["/a/b", "/a/c"],
        "/a/*{2,4}": ["/a/b/d"],
        "/a/b|c": ["/a/b", "/a/c"],
        "/a/!b": ["/a/c"],
        "*/b": ["/a/b", "~/a/b"],
        "~": ["~/a/b"],
    }
    assert {pattern: found(engine, tree=pattern) for pattern in expected} == expected
    assert "not a tree pattern" in engine.error("search", tree="/a/*{4,2}")
    assert "plain path" in engine.error("create", tree="/a/*", content="x")
    nodes = engine.tree(tree="/a", levels=1)["nodes"]
    assert [(node["path"], node["count"]) for node in nodes] == [("/a", 4), ("/a/b", 2), ("/a/c", 1)]


def test_meta_and_predicates(engine):
    engine.create(tree="/t", content="a", meta={"size": 3, "tags": ["x", "y"], "by": {"team": "ops"}})
    engine.create(tree="/t", content="b", meta={"size": 1, "tags": ["y"], "draft": True})
    engine.create(tree="/t", content="c", meta={"size": "big"})
    assert found(engine, meta={"tags": ["x"], "by": {"team": "ops"}}) == ["a"]
    assert found(engine, meta={"size": True}) == []
    expected = {
        "$.size > 2": ["a"],
        "!($.size > 2)": ["b"],
        '$.tags[*] == "y" && !exists($.draft)': ["a"],
        '$.by.team == "ops" || $.size == "big"': ["a", "c"],
        "$.draft == true || $.size >= 3 && $.size < 0": ["b"],
    }
    assert {text: found(engine, metaPredicate=text) for text in expected} == expected
    assert "like_regex" in engine.error("search", metaPredicate='$.size like_regex "b"')
    assert ".size()" in engine.error("search", metaPredicate="$.tags.size() > 1")


def test_times_are_half_open(engine):
    engine.create(tree="/t", content="range", temporal={"start": "2020", "end": "2022"})
    engine.create(tree="/t", content="instant", temporal={"start": "2022"})
    engine.create(tree="/t", content="timeless")
    for when, expected in (
        ({"contains": "2020"}, ["range"]),
        ({"contains": "2022"}, ["instant"]),
        ({"before": "2022"}, ["range"]),
        ({"after": "2021"}, ["instant"]),
        ({"overlaps": {"start": "2019", "end": "2020"}}, []),
        ({"overlaps": {"start": "2022", "end": "2023"}}, ["instant"]),
        ({"within": {"start": "2020", "end": "2022"}}, ["range"]),
    ):
        assert found(engine, temporal=when) == expected, when
    assert "before it starts" in engine.error("search", temporal={"within": {"start": "2022", "end": "2020"}})


def test_both_rankings_are_fused_within_the_filters(engine):
    for tree, text in (("/a", "retry E42"), ("/a", "retry later"), ("/a", "E42 seen"), ("/b", "retry E42")):
        engine.create(tree=tree, content=text)
    results = engine.search(semantic="retry", fulltext="E42", tree="/a")["results"]
    assert (results[0]["content"], len(results)) == ("retry E42", 3)
    assert found(engine, fulltext="retry", meta={"none": 1}) == []


def test_grep_and_its_limits(engine, monkeypatch):
    engine.create(tree="/t", content="Error E-1234")
    engine.create(tree="/slow", content="a" * 5000 + "!")
    assert found(engine, tree="/t", grep=r"error e-\d{4}") == ["Error E-1234"]
    assert found(engine, tree="/t", grep=r"[0-9a-f]{40} \w{64} .{20}") == []
    assert "Add semantic" in engine.error("search", grep="e", metaPredicate="exists($.a)")
    assert "not a regular expression" in engine.error("search", tree="/t", grep="(")
    assert "too large" in engine.error("search", tree="/t", grep="((a{99}){99}){99}")
    monkeypatch.setattr(tree_search, "GREP_SECONDS", 0.05)
    assert "took over" in engine.error("search", tree="/slow", grep="(a|aa)+$")


def test_a_name_is_unique_in_its_tree(engine):
    place = {"tree": "/t", "name": "n"}
    first = engine.create(**place, content="one")
    assert "already" in engine.error("create", **place, content="two")
    assert engine.create(**place, content="two", on_conflict="ignore") == first
    replaced = engine.create(**place, content="two", on_conflict="replace")
    assert (replaced["id"], replaced["version"]) == (first["id"], 2)
    assert engine.get_by_path(path="/t/n") == engine.get(id=first["id"]) == replaced
    other = engine.create(tree="/t", content="other")
    assert "/t/n" in engine.error("update", id=other["id"], version_hash=other["versionHash"], name="n")
    assert engine.delete_by_path(path="/t/n") == engine.delete(id=other["id"]) == {"deleted": True}
    assert "no memory" in engine.error("get_by_path", path="/t/n")


def test_an_update_needs_the_latest_hash(engine):
    first = engine.create(tree="/t", name="n", content="one", meta={"a": 1})
    moved = engine.update(id=first["id"], version_hash=first["versionHash"], tree="~/t", meta={"b": 2})
    assert (moved["tree"], moved["content"], moved["meta"]) == ("~/t", "one", {"b": 2})
    assert "Conflict" in engine.error("update", id=first["id"], version_hash=first["versionHash"], name="m")
    assert engine.update(id=first["id"], version_hash=moved["versionHash"], name="")["name"] is None


@pytest.mark.parametrize("tool", ["mv", "copy"])
@pytest.mark.parametrize("destination", ["/b", "~/b"])
def test_a_subtree_goes_whole_or_not_at_all(engine, tool, destination):
    plant(engine, "/a/one", "/a/deep/two", f"{destination}/deep/two")
    before, route = places(engine), {"source": "/a", "destination": destination}
    assert f"{destination}/deep/two" in engine.error(tool, **route)
    assert f"{destination}/deep/two" in engine.error(tool, **route, dry_run=True)
    assert places(engine) == before
    engine.delete_by_path(path=f"{destination}/deep/two")
    assert getattr(engine, tool)(**route, dry_run=True) == getattr(engine, tool)(**route) == {"count": 2}
    left = ["/a/deep/two", "/a/one"] if tool == "copy" else []
    assert places(engine) == [*left, f"{destination}/deep/two", f"{destination}/one"]


def test_a_subtree_moves_up_but_not_into_itself(engine):
    plant(engine, "/a/b/b/n", "/a/b/n")
    assert "inside" in engine.error("mv", source="/a", destination="/a/c")
    assert engine.mv(source="/a/b", destination="/a") == {"count": 2}
    assert places(engine) == ["/a/b/n", "/a/n"]


def test_deleting_a_tree(engine, repo):
    plant(engine, "/a/one", "/a/b/two", "/ab/three", "/project/x/four")
    assert engine.delete_tree(tree="/a", dry_run=True) == engine.delete_tree(tree="/a") == {"count": 2}
    assert "whole of memory" in engine.error("delete_tree", tree="/")
    repo.write(".palace/notes/tax.md", "---\nkind: learning\n---\nTax is rounded.\n")
    assert "tax.md" in engine.error("delete_tree", tree="/project")
    assert found(engine) == ["/ab/three", "/project/x/four", "Tax is rounded."]
