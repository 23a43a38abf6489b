"""The index's format follows whatever shapes the index, and nothing else."""

import shutil
import sys

import pytest

from palace.index import database
from palace.index.format import SOURCE_FOLDERS, current_format, format_of
from palace.project import Project


@pytest.fixture
def install(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    return [shutil.copytree(folder, tmp_path / folder.name, ignore=ignore) for folder in SOURCE_FOLDERS]


def test_a_change_to_the_history_needs_no_new_scan(install):
    (install[1] / "history" / "tables.py").write_text("changed")
    assert format_of(install, sys.path) == current_format()


def test_a_copy_of_the_install_has_the_same_format(install):
    assert format_of(install, sys.path) == current_format()


@pytest.mark.parametrize(
    "path",
    [
        "palace_scanners/languages/go/go.scm",
        "palace_scanners/terms.py",
        "index/database.py",
        "index/roles.py",
    ],
)
def test_editing_what_shapes_the_index_changes_the_format(install, tmp_path, path):
    (tmp_path / path).write_bytes((tmp_path / path).read_bytes() + b"\n")
    assert format_of(install, sys.path) != current_format()


@pytest.mark.parametrize(
    ("library", "matters"), [("tree_sitter_go", True), ("PyStemmer", True), ("rich", False)]
)
def test_upgrading_a_grammar_or_the_stemmer_changes_the_format(tmp_path, library, matters):
    (tmp_path / f"{library}-99.0.dist-info").mkdir()
    assert (format_of(SOURCE_FOLDERS, [*sys.path, str(tmp_path)]) != current_format()) == matters


def test_an_index_in_another_format_is_rebuilt(repo, monkeypatch):
    (repo.root / "a.py").write_text("def a(): pass\n")

    def stored_format():
        with Project(repo.root) as project:
            return project.index.answer(lambda index: database.get_meta(index.connection, "format"))

    assert stored_format() == current_format().encode()
    monkeypatch.setattr(database, "current_format", lambda: "another")
    assert stored_format() == b"another"
