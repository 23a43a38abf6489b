import shutil

import pytest

from palace import PalaceError
from palace.memory.notes import personal
from palace.operations.notes.personal import link_workspace
from palace.operations.notes.project_names import names_in
from support.repo import Repo
from support.tools import Tools


@pytest.fixture
def other(tools, tmp_path):
    server = Tools(Repo.create(tmp_path / "other"))
    yield server
    server.project.close()


def learn(tools, content):
    return tools.json("store", content=content, kind="learning")["id"]


def test_a_promoted_learning_is_seen_once_in_every_project(tools, other):
    note = learn(tools, "Compare digests in constant time")
    promoted = tools.json("corridor_promote", learningId=note)["id"]
    assert tools.json("corridor_promote", learningId=note)["id"] == promoted
    assert (
        tools.json("corridor_promote", learningId=note, content="Compare any digest slowly")["id"] == promoted
    )
    assert (
        other.json("corridor_promote", learningId=learn(other, "compare any digest slowly"))["id"] == promoted
    )
    assert other.json("corridor_reinforce", learningId=promoted)["confidence"] == 0.6
    assert [each["id"] for each in other.json("corridor_learnings", query="digest")["learnings"]] == [
        promoted
    ]
    assert other.json("corridor_stats")["learnings"] == 1
    assert "already" in tools.error("corridor_promote", learningId=promoted)
    assert "no personal learning" in tools.error("corridor_reinforce", learningId=note)


def test_promotion_asks_for_a_general_wording_and_never_scans(tools):
    note = learn(tools, "shop/auth/login.py must compare digests in constant time")
    refusal = tools.error("corridor_promote", learningId=note)
    assert "shop/auth/login.py" in refusal
    assert "`content`" in refusal
    assert "tokens.py" in tools.error("corridor_promote", learningId=note, content="See tokens.py.")
    assert tools.json("corridor_stats")["learnings"] == 0
    tools.call("corridor_promote", learningId=note, content="Compare digests in constant time")
    assert tools.project.index.inspect()[0] is None


def test_which_names_belong_to_the_project(tools, shop):
    tools.project.index.scan()
    own = ["make_token", "Cart.total", "shop.auth.login", "shop/cart/", "./web/rate.ts", "LIFETIME_SECONDS"]
    for name in own:
        assert names_in(tools.project, f"Mind {name} here") == [name]
    assert names_in(tools.project, "Call `login` or bill()") == ["login", "bill"]
    assert names_in(tools.project, f"It lives in {shop.root}") == [str(shop.root)]
    general = "A login total goes in README.md and/or __init__.py; use hashlib.sha256 and JavaScript in tests"
    assert names_in(tools.project, general) == []


def test_a_linked_workspace_is_read_only_and_may_go_missing(tools, other, shop):
    theirs = learn(other, "Queues need a dead letter box")
    root = other.project.workspace.root
    link_workspace(tools.project, "mail", str(root))
    (found,) = tools.json("corridor_learnings", query="queues")["learnings"]
    assert (found["id"], found["workspace"]) == (theirs, "mail")
    assert "read-only" in tools.error("corridor_reinforce", learningId=theirs)
    assert shop.git("status", "--porcelain", "--ignored") == ""
    assert tools.json("recall", query="mail other")["records"] == []
    (workspace,) = personal.workspaces(tools.project.memory.personal)
    with personal.reading(workspace) as store, pytest.raises(PalaceError, match="have `write`"):
        store.delete([theirs])

    shutil.rmtree(root)
    assert "missing" in tools.json("corridor_links")["workspaces"][0]["problem"]
    assert "missing" in tools.call("corridor_learnings")


def test_bad_links_are_refused(tools, tmp_path):
    link_workspace(tools.project, "here", str(tmp_path))
    for name, folder, cause in [
        ("a b", ".", "can't name"),
        ("x", "nowhere", "not a folder"),
        ("x", ".", "linked as"),
    ]:
        with pytest.raises(PalaceError, match=cause):
            link_workspace(tools.project, name, str(tmp_path / folder))


def test_commands(tools, other, shop):
    learn(other, "Queues need a dead letter box")
    assert "1 learning" in shop.palace("corridor", "link", "mail", "../other").stdout
    promoted = shop.json("corridor", "promote", learn(tools, "Round last"))["id"]
    assert shop.json("corridor", "reinforce", promoted)["confidence"] == 0.6
    assert [each["workspace"] for each in shop.json("corridor")["learnings"]] == ["", "mail"]
    assert shop.json("corridor", "unlink", "mail")["workspaces"] == []
    assert "No workspace is linked" in shop.palace("corridor", "unlink", "mail", code=2).stderr
