"""Each clone below the root has its own memory, which the root reads and writes."""

import shutil

import pytest

from palace import PalaceError
from palace.operations.notes.anchored import notes_about
from palace.operations.notes.links import link_records
from palace.operations.notes.recall import recall, review_queue
from palace.operations.notes.store import review, store_note
from palace.operations.packs.pack import build_pack
from palace.project import Project
from support.repo import Repo

SETTINGS = ".palace/palace.jsonc"


@pytest.fixture
def root(repo):
    for name in ("lib", "app"):
        Repo.create(repo.root / name).write("a.py", f"def {name}_total():\n    return 1\n")
    with Project(repo.root) as project:
        yield project


def recalled(project, *query, **options):
    with project.operation():
        return {note.content: note.scope_path for note in recall(project, *query, **options).records}


@pytest.mark.parametrize("share", [False, True])
def test_a_note_on_a_clone_is_kept_there(repo, root, share):
    stored = store_note(root, "Totals are in cents", symbol="lib_total", share=share)
    assert (stored.path, stored.source.startswith("lib/.palace/notes/")) == ("lib/a.py", share)
    with Project(repo.root / "lib") as library, Project(repo.root / "app") as app:
        assert (recalled(library), recalled(app)) == ({"Totals are in cents": "a.py"}, {})
    for query in (None, "cents", stored.id):
        assert recalled(root, query) == {"Totals are in cents": "lib/a.py"}
    assert recalled(root, scope_path="lib/a.py") and not recalled(root, scope_path="app/a.py")
    assert [note.id for note in notes_about(root, "lib/a.py", "lib_total")] == [stored.id]

    repo.write("lib/a.py", "def lib_total():\n    return 2\n")
    assert [(note.id, note.anchor) for note in review_queue(root).records] == [(stored.id, "changed")]
    review(root, stored.id, "confirm")
    assert not review_queue(root).records
    newer = store_note(root, "Totals are in mills", scope_path="lib/a.py", supersedes=stored.id)
    assert recalled(root) == {"Totals are in mills": "lib/a.py"}
    review(root, newer.id, "forget")
    assert not recalled(root)


def test_notes_stored_inside_a_clone_reach_the_root(repo, root):
    with Project(repo.root / "lib") as library:
        store_note(library, "Totals are in cents", scope_path="a.py", kind="learning")
        store_note(library, "Release on Mondays")
    assert recalled(root) == {"Totals are in cents": "lib/a.py", "Release on Mondays": "lib"}
    assert [note.path for note in build_pack(root, "lib_total").learnings] == ["lib/a.py"]
    repo.write(".gitignore", "lib/\n")
    assert not recalled(root)
    repo.write(SETTINGS, '{"include": ["/lib"]}')
    assert len(recalled(root)) == 2
    shutil.rmtree(repo.root / "lib")
    assert not recalled(root)


def test_the_guardrails_of_the_root_hold_for_the_notes_of_a_clone(repo, root):
    store_note(root, "Totals are in cents", scope_path="lib/a.py")
    repo.write(SETTINGS, '{"guardrails": {"doNotTouchGlobs": ["a.py"]}}')
    repo.write("lib/a.py", "def lib_total():\n    return 2\n")
    with root.operation():
        assert [(note.anchor, note.change) for note in recall(root).records] == [("changed", "")]
        assert store_note(root, "Leave it", scope_path="app/a.py", share=True).source.startswith(".palace/")


def test_notes_of_two_repositories_are_not_linked(root):
    lib, app = (store_note(root, f"About {name}", scope_path=f"{name}/a.py").id for name in ("lib", "app"))
    with pytest.raises(PalaceError, match=f"{lib} in lib/, {app} in app/"):
        link_records(root, lib, app)
    with pytest.raises(PalaceError, match="is in the memory of lib/"):
        store_note(root, "Newer", scope_path="app/a.py", supersedes=lib)
