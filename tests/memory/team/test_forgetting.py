"""A forgotten note leaves nothing behind, in either database."""

import os
import shutil
from pathlib import Path

import pytest

from palace import PalaceError
from palace.memory.access import Principal, View
from palace.memory.notes.forgetting import forget
from palace.memory.storage import locations
from palace.memory.storage.postgres_vectors import PostgresVectors
from palace.project import Project
from support.tools import Tools

WORD = "zqxjkvw"
BASKET = "shop/cart/basket.py"


def holders(shop):
    files = [file for top in (shop.root, Path(os.environ["PALACE_HOME"])) for file in top.rglob("*")]
    return [f for f in files if WORD in f.name or (f.is_file() and WORD.encode() in f.read_bytes())]


def store_and_forget(tools, shop, **arguments):
    kept = tools.json("store", content="Prices are in cents", kind="learning")["id"]
    text = f"{WORD} is the customer. " + "It fills several pages. " * 500
    note = tools.json("store", content=text, kind="learning", scopePath=BASKET, tags=[WORD], **arguments)[
        "id"
    ]
    tools.call("recall_review", id=note, verdict="confirm", reason=f"{WORD} still is")
    tools.call("recall_link", sourceId=kept, targetId=note, relation="supports", reason=f"as {WORD} pays")
    assert locations.team_url() or holders(shop)

    assert tools.json("recall_review", id=note, verdict="forget")["status"] == "forgotten"

    assert holders(shop) == []
    assert [record["id"] for record in tools.json("recall")["records"]] == [kept]
    for table in ("records", "revisions", "links", "changes", "search"):
        assert WORD not in str(tools.project.memory.shared.database.rows(f"SELECT * FROM {table}"))
    assert [record["id"] for record in tools.json("recall", query="cents")["records"]] == [kept]


@pytest.mark.parametrize("share", [False, True])
def test_no_file_or_table_holds_a_forgotten_note(backend, shop, tools, share):
    store_and_forget(tools, shop, share=share)


def test_the_spare_copy_outside_git_forgets_too(shop):
    shutil.rmtree(shop.root / ".git")
    with (tools := Tools(shop)).project as project:
        store_and_forget(tools, shop)
        assert locations.team_url() or b"cents" in locations.spare_file(project.workspace).read_bytes()


def test_vectors_go_too(backend, tools):
    note, store = tools.json("store", content="Prices are in cents")["id"], tools.project.memory.shared
    if locations.team_url():
        vectors = PostgresVectors(store.database, f"{store.key} model")
        with vectors.locked():
            vectors.write([(note, "a", [1.0]), ("other", "b", [1.0])], [], "")
        tools.call("recall_review", id=note, verdict="forget")
        assert vectors.digests() == {"other": "b"}
    else:
        (folder := locations.vector_folder(store.database.file, f"{store.key} model")).mkdir(parents=True)
        tools.call("recall_review", id=note, verdict="forget")
        assert not folder.exists()


def test_forgetting_needs_the_right_to_write(backend, tools):
    note = tools.json("store", content="Prices are in cents")["id"]
    project: Project = tools.project

    def forget_with(right):
        who = Principal("ann", False, {project.memory.shared.key: {"/": right}})
        memory = project.seen_as(View(principal=who)).memory
        forget(memory, memory.get(note))

    with pytest.raises(PalaceError, match="don't have `write`"):
        forget_with("read")
    assert project.memory.shared.get(note)
    forget_with("write")
    assert project.memory.shared.get(note) is None
