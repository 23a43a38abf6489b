"""The arguments and tools of MemPalace 3.11, sent by the MCP client over stdio."""

from support.foreign import Foreign, column
from support.repo import Repo
from support.server import serve

API = {"wing": "repo", "room": "api"}
HABITS = {"wing": "me", "room": "habits"}
RUNS = {"subject": "shop", "predicate": "runs on"}


def test_drawers_facts_and_diaries(repo):
    with serve(repo, "--tools", "mempalace") as server:
        palace = Foreign(server, "mempalace_")
        for check in (check_filters, check_batches, check_diaries, check_checkpoint, check_facts):
            check(palace)


def check_filters(palace):
    first = palace.add_drawer(**API, content="Invoices retry twice", source_file="docs/a.md")["drawer_id"]
    second = palace.add_drawer(**API, content="Invoices are queued", source_file="b.md")["drawer_id"]
    filed = palace.get_drawer(drawer_id=second)["metadata"]["filed_at"]

    def found(**arguments):
        return column(palace.search(**{"query": "invoices"} | arguments)["results"], "drawer_id")

    assert [found(since=filed), found(before=filed), found(source_file="a.md")] == [[second], [first], []]
    (hit,) = palace.search(query="invoices", source_file=" docs/a.md ")["results"]
    assert (hit["source_file"], hit["source_path"], hit["distance"]) == ("a.md", "docs/a.md", 0)
    assert found(query="invoices retry twice", max_distance=0.01) == [first]
    inert = {"context": "billing", "include_media": True, "cli_compatible": True, "query_task": "code"}
    assert found(**inert, candidate_strategy="vector", max_distance=0) == found() != []
    page = palace.list_drawers(before=filed)
    assert (column(page["drawers"], "drawer_id"), page["total"], page["count"]) == ([first], 1, 1)
    assert "not a time" in palace.error("list_drawers", since="Monday")
    assert palace.update_drawer(drawer_id=first)["noop"]

    assert palace.delete_by_source(source_file="b.md")["sample"] == [API]
    assert palace.delete_by_source(source_file="b.md", dry_run=False)["deleted"] == 1
    assert found() == [first]


def check_batches(palace):
    ids = [palace.add_drawer(**place, content="Temporary")["drawer_id"] for place in (API, HABITS)]
    got = palace.get_drawers(drawer_ids=[ids[0], "missing", ids[1]])
    assert (got["count"], got["errors"]) == (3, 1)
    assert got["results"][2] == palace.get_drawer(drawer_id=ids[1])
    gone = palace.delete_drawers(drawer_ids=[ids[0], "missing", ids[1]])
    assert (gone["deleted"], gone["errors"], gone["results"][1]["drawer_id"]) == (2, 1, "missing")
    assert palace.get_drawers(drawer_ids=ids)["errors"] == 2
    assert "drawer_ids" in palace.error("delete_drawers", drawer_ids=[])


def check_diaries(palace):
    palace.diary_write(agent_name="Ada", content="own")
    assert palace.diary_write(agent_name="ada", entry="shared", content="x", wing="repo")["agent"] == "ada"
    palace.diary_write(agent_name="bob", entry="another's", wing="repo")
    assert column(palace.diary_read(agent_name="ADA")["entries"], "content") == ["shared", "own"]
    assert column(palace.diary_read(agent_name="ada", wing="repo")["entries"], "content") == ["shared"]
    assert "empty" in palace.error("diary_write", agent_name="ada")


def check_checkpoint(palace):
    items = [API | {"content": text} for text in ("Invoices retry twice", " ", "Refunds need approval")]
    saved = palace.checkpoint(items=items, diary={"agent_name": "cy", "entry": "DID:refunds"})
    assert [len(saved[part]) for part in ("added", "duplicates", "errors")] == [1, 1, 1]
    assert palace.get_drawer(drawer_id=saved["added"][0]["drawer_id"])["metadata"]["added_by"] == "cy"
    assert column(palace.diary_read(agent_name="cy")["entries"], "content") == ["DID:refunds"]


def check_facts(palace):
    palace.kg_add(**RUNS, object="MySQL", valid_from="2020", source_file="db.md", source_closet="c1")
    change = RUNS | {"old_object": "mysql", "new_object": "Postgres"}
    assert "can't end" in palace.error("kg_supersede", **change, at="2019")
    assert "empty" in palace.error("kg_supersede", **change | {"new_object": " "})
    (old,) = palace.kg_query(entity="shop")["active_facts"]
    assert (old["valid_to"], old["source_file"], old["source_closet"]) == (None, "db.md", "c1")

    done = palace.kg_supersede(**change, at="2021-06-01")
    assert (done["fact"], done["superseded"]) == ("shop → runs on → Postgres", "mysql")
    assert column(palace.kg_query(entity="shop", as_of="2021-06-01")["facts"], "object") == ["Postgres"]
    assert (
        palace.kg_supersede(**RUNS, old_object="Oracle", new_object="Mars", at="2999")["superseded"] is None
    )
    known = palace.kg_query(entity="shop")
    groups = [column(known[f"{group}_facts"], "object") for group in ("historical", "active", "future")]
    assert groups == [["MySQL"], ["Postgres"], ["Mars"]]
    assert column(palace.kg_query(entity="postgres")["facts"], "direction") == ["incoming"]
    page = palace.kg_timeline(limit=1, offset=1)
    assert (column(page["timeline"], "object"), page["total"]) == (["Postgres"], 3)


def test_a_tunnel_leads_both_ways_and_outlasts_its_worktree(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "hotfix"))
    ends = {"source_wing": "hotfix", "source_room": "api", "target_wing": "me", "target_room": "habits"}
    with serve(Repo(tmp_path / "hotfix"), "--tools", "mempalace") as server:
        palace = Foreign(server, "mempalace_")
        drawer = palace.add_drawer(**API, content="Version every route")["drawer_id"]
        assert "no room 'habits'" in palace.error("create_tunnel", **ends)
        palace.add_drawer(**HABITS, content="Write the route first")
        assert "no drawer" in palace.error("create_tunnel", **ends, target_drawer_id=drawer)
        tunnel = palace.create_tunnel(**ends, label="zebra", source_drawer_id=drawer)
        assert tunnel["stored_in"] == "personal memory"
        assert palace.status()["total_drawers"] == 2
        assert palace.search(query="zebra")["results"] == []
    repo.git("worktree", "remove", "--force", str(tmp_path / "hotfix"))
    with serve(repo, "--tools", "mempalace") as server:
        palace = Foreign(server, "mempalace_")
        (back,) = palace.follow_tunnels(**HABITS)["connections"]
        assert back == {
            "direction": "incoming",
            "connected_wing": "repo",
            "connected_room": "api",
            "label": "zebra",
            "drawer_id": drawer,
            "tunnel_id": tunnel["id"],
            "drawer_preview": "Version every route",
        }
        again = palace.create_tunnel(
            source_wing="me", source_room="habits", target_wing="project", target_room="api"
        )
        assert again["id"] == tunnel["id"]
        palace.add_drawer(wing="repo", room="db", content="One schema")
        inner = palace.create_tunnel(
            source_wing="repo", source_room="db", target_wing="repo", target_room="api"
        )
        assert inner["stored_in"] == "project memory"
        assert column(palace.follow_tunnels(**API)["connections"], "connected_room") == ["habits", "db"]
        assert column(palace.list_tunnels(wing="me")["tunnels"], "id") == [tunnel["id"]]
        assert palace.graph_stats()["explicit_tunnels"] == 2
        assert "Give the id of a tunnel" in palace.error("delete_tunnel", tunnel_id=drawer)
        assert palace.delete_tunnel(tunnel_id=tunnel["id"]) == {"deleted": tunnel["id"]}
        assert column(palace.list_tunnels()["tunnels"], "id") == [inner["id"]]
