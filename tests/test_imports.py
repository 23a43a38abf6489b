"""Where our own modules may be imported, and what the commands that must start quickly load."""

import ast
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

from palace.cli.table import MODES

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("palace", "palace_outputs", "palace_scanners")
FOLDERS = ("palace", "outputs/palace_outputs", "scanners/palace_scanners")
# The files that may import our own modules inside a function, each with the reason.
LATE_IMPORTERS = {
    "palace/memory/anchors/files.py": "A hook needs the parser only for a file that has changed.",
    "palace/operations/conflicts/outlines.py": "Only a file that changed elsewhere needs the parser.",
    "palace/agents/hooks/edits.py": "Most files are the same in every worktree.",
    "palace/__init__.py": "Every command and worker imports the package, and none needs the Python API.",
    "palace/cli/__init__.py": "The entry point chooses between a hook and a command.",
    "palace/cli/head_start.py": "The entry point starts git first, and loads the rest while git runs.",
    "palace/agents/hooks/table.py": "The table of hook events loads only the handler that it calls.",
    "palace/retrieval/search/lookup.py": "A search needs the parser only for a request such as `GET /a`.",
    "palace/project/stores.py": "A check needs no memory, and a hook needs no index.",
    "palace/index/store.py": "A check neither scans nor reads history.",
    "palace/index/snapshot.py": "Only a question about history needs the tracer.",
}


def late_imports(source):
    """Return the lines at which a function imports one of our own modules."""
    functions = (
        n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)
    )
    return sorted(
        {node.lineno for function in functions for node in ast.walk(function) if imports_ours(node)}
    )


def imports_ours(node):
    if isinstance(node, ast.ImportFrom):
        return node.level > 0 or node.module.partition(".")[0] in PACKAGES
    return isinstance(node, ast.Import) and any(
        each.name.partition(".")[0] in PACKAGES for each in node.names
    )


def test_late_imports_are_told_from_others():
    source = (
        "import palace\n"
        "def f():\n"
        "    import yaml\n"
        "    from palace.index import store\n"
        "    from . import sibling\n"
        "    import os, palace_outputs.blocks\n"
    )
    assert late_imports(source) == [4, 5, 6]


def test_our_own_modules_are_imported_at_the_top_of_a_file():
    found = {
        path.relative_to(ROOT).as_posix(): lines
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*.py")
        if (lines := late_imports(path.read_text(encoding="utf-8")))
    }
    assert {path: lines for path, lines in found.items() if path not in LATE_IMPORTERS} == {}
    assert set(found) == set(LATE_IMPORTERS)


@pytest.mark.parametrize("mode", MODES)
def test_each_mode_in_the_table_names_a_function(mode):
    assert callable(pkgutil.resolve_name(MODES[mode]))


def modules_loaded_by(root, *arguments, stdin=""):
    command = [sys.executable, "-X", "importtime", "-m", "palace", *arguments]
    done = subprocess.run(command, cwd=root, input=stdin, capture_output=True, text=True)
    assert "error:" not in done.stderr and "did nothing" not in done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_check_does_not_load_memory(shop):
    loaded = modules_loaded_by(shop.root, "check")
    assert "palace.index.store" in loaded
    assert not loaded & {"palace.memory.memory", "palace.memory.storage.store", "pydantic"}
    assert not loaded & {"palace.index.scan.update", "palace.index.history.store"}


def test_the_hook_before_an_edit_loads_neither_typer_nor_the_index(shop):
    message = {"session_id": "one", "cwd": str(shop.root), "tool_input": {"file_path": "new.py"}}
    loaded = modules_loaded_by(shop.root, "hook", "pre-edit", stdin=json.dumps(message))
    assert "palace.memory.storage.store" in loaded
    assert not loaded & {"typer", "palace.index.store"}
