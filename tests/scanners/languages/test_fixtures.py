"""Each folder in fixtures/ is an ordinary project whose trailing comments hold the expected answers.

    defines: method Box.put            a symbol of that kind and name has its name on this line
    imports: src/box.rs                the import on this line leads to these files
    calls: src/box.rs::Box.put         the resolved calls on this line are exactly these
    guesses: src/box.rs::Box.put       the guessed calls on this line are exactly these
    extends: src/base.rs::Base         the type defined on this line has exactly these bases in the project
    uses: src/box.rs                   this file depends on these files, with or without an import

Several answers are separated by commas and several kinds by `;`. `nothing` is the empty answer.
"""

import re
import shutil
from pathlib import Path

import pytest

from palace.index.scan.linking import repository_files
from palace.project import Project
from palace.retrieval.definitions import definitions_in
from palace.retrieval.graph.calls import Graph
from palace_scanners.languages import BY_NAME

FIXTURES = Path(__file__).parent / "fixtures"
ANNOTATION = re.compile(
    r"(?:#|--|//|/\*|;) (defines|imports|calls|guesses|extends|uses): ((?:(?!\*/|\\n)[^;\"])+)"
)


def label(definition):
    return f"{definition.file.path}::{definition.symbol.qualified}"


def answer(index, graph, file, kind, line):
    defined = [d for d in definitions_in(index, [file]) if d.symbol.line == line]
    if kind == "defines":
        return [f"{d.symbol.kind} {d.symbol.qualified}" for d in defined]
    if kind == "extends":
        return {label(base) for d in defined for base in graph.types.bases(d)}
    if kind == "uses":
        return {other.path for other in index.imports(file)}
    if kind == "imports":
        tree, language = (
            repository_files(index.connection, index.workspace.root),
            BY_NAME[index.details(file).language],
        )
        targets = (
            tree.resolve(language, file.path, i) for i in index.import_statements(file) if i.line == line
        )
        return {path for target in targets if target for path in target.paths}
    edges = [e for e in graph.calls_in(file) if e.line == line and e.resolved == (kind == "calls")]
    for edge in edges:  # asking from the other end must find the same edge
        assert (file, line) in {(back.file, back.line) for back in graph.callers(edge.target).edges}, label(
            edge.target
        )
    return {label(edge.target) for edge in edges}


def compare(index):
    graph, checked, wrong = Graph(index), 0, []
    for file in index.catalog.by_path.values():
        for number, line in enumerate(index.lines(file), 1):
            for kind, text in ANNOTATION.findall(line):
                expected = {item.strip() for item in text.split(",")} - {"nothing"}
                found = answer(index, graph, file, kind, number)
                is_right = expected == set(found)
                if kind in ("defines", "uses") and expected:
                    is_right = all(list(found).count(item) == 1 for item in expected)
                checked += 1
                if not is_right:
                    wrong.append(
                        f"{file.path}:{number} {kind}: expected {sorted(expected)}, found {sorted(found)}"
                    )
    return checked, wrong


@pytest.mark.parametrize("name", sorted(folder.name for folder in FIXTURES.iterdir()))
def test_annotations_hold(name, repo):
    shutil.copytree(FIXTURES / name, repo.root, dirs_exist_ok=True)
    with Project(repo.root) as project:
        checked, wrong = project.index.answer(compare)
    assert checked
    assert not wrong, "\n".join(wrong)
