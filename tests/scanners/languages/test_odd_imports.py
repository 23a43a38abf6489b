"""Import rules on broken manifests, odd paths and copies of one class."""

import pytest

from palace_scanners.imports import RepositoryFiles
from palace_scanners.scanner import scan_text


def imported_files(files, importer):
    scanned = {path: scan_text(path, text) for path, text in files.items()}
    tree = RepositoryFiles({path: facts.package for path, (_, facts) in scanned.items()}, files.get)
    language, facts = scanned[importer]
    targets = (tree.resolve(language, importer, imported) for imported in facts.imports)
    return [path for target in targets if target for path in target.paths]


@pytest.mark.parametrize("manifest", ["[package", "package = 1\nlib = 2\ntarget = 3", "[lib]\npath = 4"])
def test_a_broken_cargo_manifest_leaves_modules_resolved(manifest):
    files = {"Cargo.toml": manifest, "src/lib.rs": "", "src/a.rs": "use crate::b::B;", "src/b.rs": ""}
    assert imported_files(files, "src/a.rs") == ["src/b.rs"]


def test_super_above_the_crate_leads_nowhere():
    assert imported_files({"src/lib.rs": "use super::super::x; use *;"}, "src/lib.rs") == []


def test_a_module_declared_inside_an_inline_module_is_in_its_folder():
    files = {"src/lib.rs": "mod net { mod tcp; }", "src/net/tcp.rs": "", "src/tcp.rs": ""}
    assert imported_files(files, "src/lib.rs") == ["src/net/tcp.rs"]


def test_the_nearest_copy_of_a_java_class_is_imported():
    box = "package store; public class Box {}"
    files = {"a/store/Box.java": box, "b/store/Box.java": box, "b/app/Main.java": "import store.Box;"}
    assert imported_files(files, "b/app/Main.java") == ["b/store/Box.java"]


@pytest.mark.parametrize("path", ["$folder . '/x.php'", "__DIR__ . '/../../x.php'", '"$folder/x.php"'])
def test_a_computed_or_outside_php_include_leads_nowhere(path):
    assert imported_files({"index.php": f"<?php require {path};", "x.php": ""}, "index.php") == []
