import pytest

from support.foreign import Foreign, column
from support.repo import Repo
from support.tools import Tools

LANE = {"wing": "repo", "room": "task-handoff"}


def file(palace, wing, room, content="Something worth keeping"):
    return palace.add_drawer(wing=wing, room=room, content=content)["drawer_id"]


def test_every_name_of_the_project_is_one_wing(repo, tmp_path):
    repo.write(".palace/palace.jsonc", '{"project": {"name": "Storefront"}}')
    repo.commit()
    repo.git("remote", "add", "origin", "git@example.com:acme/WebShop.git")
    repo.git("worktree", "add", "-q", str(tmp_path / "hotfix"))
    tools = Tools(repo)
    with tools.project:
        palace = Foreign(tools, "mempalace_")
        for name in ("repo", "hotfix", "webshop", "Storefront"):
            added = palace.add_drawer(wing=name, room="ops", content=f"Filed under {name}")
            assert (added["wing"], added["stored_in"]) == ("repo", "project memory")
        assert palace.add_drawer(wing="ada", room="ops", content="Mine")["stored_in"] == "personal memory"
        assert palace.list_wings()["wings"] == {"repo": 4, "ada": 1}
        assert palace.list_rooms(wing="WebShop")["rooms"] == {"ops": 4}


def test_transcripts_are_searched_only_when_named(palace, tools):
    said = file(palace, "transcripts-old", "monday", "We talked about pelicans")
    assert palace.search(query="pelicans")["results"] == []
    assert said not in tools.call("recall", query="pelicans")
    assert column(palace.search(query="pelicans", wing="transcripts-old")["results"], "drawer_id") == [said]
    palace.update_drawer(drawer_id=said, wing="repo")
    assert column(palace.search(query="pelicans")["results"], "drawer_id") == [said]


def test_a_project_may_be_called_transcripts(repo, tmp_path):
    tools = Tools(Repo.create(tmp_path / "transcripts-api"))
    with tools.project:
        drawer = file(Foreign(tools, "mempalace_"), "transcripts-api", "ops", "Uploads are chunked")
        assert drawer in tools.call("recall", query="uploads")


def test_text_and_names_are_kept_as_written(palace):
    place, text = {"wing": "日本/50%", "room": "a/b"}, "  two\r\nlines ✓ \n"
    drawer = palace.add_drawer(**place, content=text, source_file="x.md", added_by="ada")["drawer_id"]
    got = palace.get_drawer(drawer_id=drawer)
    assert (got["wing"], got["room"], got["content"]) == (*place.values(), text)
    assert (got["metadata"]["source_file"], got["metadata"]["added_by"]) == ("x.md", "ada")
    assert file(palace, **place, content=text) == drawer


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"content": " "}, "empty"),
        ({"content": "x " * 50_001}, "limit"),
        ({"room": "r" * 129}, "128"),
        ({"wing": ""}, "128"),
        ({"room": "task-handoff", "content": "[TASK:ongoing] "}, "empty"),
    ],
)
def test_bad_drawers_are_refused(palace, change, cause):
    assert cause in palace.error("add_drawer", **{"wing": "w", "room": "r", "content": "text"} | change)
    assert palace.status()["total_drawers"] == 0


def test_a_moved_drawer_keeps_its_id_and_revisions(palace, tools):
    memory, drawer = tools.project.memory, file(palace, "repo", "ops", "Deploys run at noon")
    palace.update_drawer(drawer_id=drawer, content="Deploys run at dusk")
    assert palace.update_drawer(drawer_id=drawer, wing="ada")["stored_in"] == "personal memory"
    assert memory.shared.get(drawer) is None
    assert memory.personal.get(drawer).kind == "note"
    back = palace.update_drawer(drawer_id=drawer, wing="repo", room="ci", content="Deploys run at dawn")
    assert (back["drawer_id"], back["room"], back["stored_in"]) == (drawer, "ci", "project memory")
    assert [r.body.split()[-1] for r in memory.shared.revisions([drawer])] == ["noon", "dusk", "dusk"]
    assert (memory.personal.get(drawer), memory.shared.get(drawer).kind) == (None, "learning")
    assert file(palace, "repo", "ci", "Deploys run at noon") != drawer
    assert palace.delete_drawer(drawer_id=drawer)["deleted_ids"] == [drawer]
    assert drawer in palace.error("delete_drawer", drawer_id=drawer)


def test_listing_pages_through_both_memories(palace):
    ids = [file(palace, ("repo", "ada")[n % 2], "ops", f"Item {n}") for n in range(5)]
    page = palace.list_drawers(limit=2, offset=1)
    assert (column(page["drawers"], "drawer_id"), page["total"]) == ([ids[3], ids[2]], 5)
    assert palace.list_drawers(room="nowhere") == {
        "drawers": [],
        "total": 0,
        "count": 0,
        "offset": 0,
        "limit": 20,
    }


def test_duplicates(palace):
    drawer = file(palace, "repo", "ops", "The cache is flushed on every deploy")
    same = palace.check_duplicate(content="the cache is flushed on every deploy!")
    assert column(same["matches"], "drawer_id") == [drawer]
    assert not palace.check_duplicate(content="The cache holds prices")["is_duplicate"]


def test_tunnels_and_traversal(palace):
    for wing, room in (("repo", "auth"), ("repo", "ops"), ("ada", "ops"), ("ada", "tea"), ("bo", "far")):
        file(palace, wing, room)
    assert palace.get_taxonomy(wing="ada")["taxonomy"] == {"ada": {"ops": 1, "tea": 1}}
    walk = palace.traverse(start_room="auth")["rooms"]
    assert [(room["room"], room["hop"]) for room in walk] == [("auth", 0), ("ops", 1), ("tea", 2)]
    assert column(palace.traverse(start_room="auth", max_hops=1)["rooms"], "room") == ["auth", "ops"]
    assert "no room" in palace.error("traverse", start_room="attic")
    assert column(palace.find_tunnels(wing_a="repo", wing_b="ada")["tunnels"], "room") == ["ops"]
    assert palace.find_tunnels(wing_a="bo")["tunnels"] == []
    assert [palace.graph_stats()[key] for key in ("total_rooms", "tunnel_rooms")] == [4, 1]
    assert "|" in palace.get_aaak_spec()["aaak_spec"]


def test_a_task_follows_the_native_tools_and_can_be_reopened(palace, tools):
    drawer = file(palace, **LANE, content="[TASK:ongoing] t1 | Split billing")
    tools.call("handoff_accept", id=drawer)
    assert palace.get_drawer(drawer_id=drawer)["content"] == "[TASK:checkpoint] t1 | Split billing"
    tools.call("handoff_complete", id=drawer, summary="Split")
    done = palace.search(query="[TASK:done]")["results"]
    assert column(done, "text") == ["[TASK:done] t1 | Split billing\noutcome: Split"]
    palace.update_drawer(drawer_id=drawer, content="[TASK:ongoing] t1 | Split billing again")
    assert tools.json("handoff_accept", id=drawer)["status"] == "accepted"


def test_a_team_note_is_a_drawer_whose_file_is_the_truth(palace, repo):
    note = repo.write(".palace/notes/tax.md", "---\nkind: learning\n---\nTax is rounded per line.\n")
    (drawer,) = column(palace.search(query="tax", wing="repo")["results"], "drawer_id")
    palace.update_drawer(drawer_id=drawer, content="Tax is rounded per order.")
    assert "per order" in note.read_text()
    assert "tax.md" in palace.error("delete_drawer", drawer_id=drawer)
