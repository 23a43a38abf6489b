"""Promise 4: after any sequence of changes, each anchor agrees with a model of what was done."""

import random
from typing import NamedTuple

import pytest

from palace.memory.anchors.tracker import Tracker
from palace.project import Project
from palace.project.moved_code import Finder

FUNCTIONS = 6
STEPS = 25
LAYOUTS = {
    "py": (
        'def {name}(x):\n    y = {0}({1}, "{2}")\n    z = {3}(y, {4})\n    return {5}(z * {number} + x)\n',
        "def {name}(\n  x,\n):\n  y = {0}({1}, '{2}',)  # why\n"
        "  z = ({3}(y, {4}))\n  return {5}((z*{number}) + x)\n",
    ),
    "ts": (
        'function {name}(x) {{\n  let y = {0}({1}, "{2}");\n  return {5}({3}(y, {4}) * {number} + x);\n}}\n',
        "function {name}(x,) {{ let y = {0}({1}, '{2}') // why\n return {5}(({3}(y, {4})*{number}) + x) }}\n",
    ),
    "go": (
        'func {name}(x int) int {{\n\ty := {0}({1}, "{2}")\n\treturn {5}({3}(y, {4})*{number} + x)\n}}\n',
        'func {name}(\nx int,\n) int {{ y := {0}({1}, "{2}"); return {5}(({3}(y, {4}) * {number}) + x) }}\n',
    ),
}


class Function(NamedTuple):
    file: str
    name: str
    words: tuple[str, ...]
    layout: int = 0
    number: int = 1


def word(choose):
    return "".join(choose.choices("bcdfgklmnprtvz", k=8))


def changed(model, choose):
    key = choose.choice(sorted(model))
    function, fresh = model[key], word(choose)
    action = choose.choice(["rename", "move", "move out", "rename file", "reformat", "edit", "delete"])
    if action == "delete":
        return {k: f for k, f in model.items() if k != key}
    if action == "rename file":
        return {k: f._replace(file=fresh) if f.file == function.file else f for k, f in model.items()}
    fields = {
        "rename": {"name": fresh},
        "move": {"file": choose.choice(list(model.values())).file},
        "move out": {"file": fresh},
        "reformat": {"layout": 1 - function.layout},
        "edit": {"number": function.number + 1},
    }
    return model | {key: function._replace(**fields[action])}


def write(repo, suffix, model):
    files = {}
    for f in model.values():
        text = LAYOUTS[suffix][f.layout].format(*f.words, name=f.name, number=f.number)
        files[f.file] = files.get(f.file, "package p\n" if suffix == "go" else "") + text
    for old in repo.root.glob(f"*.{suffix}"):
        old.unlink()
    for name, text in files.items():
        repo.write(f"{name}.{suffix}", text)


@pytest.mark.parametrize("suffix", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_states_match_the_model(repo, suffix, seed):
    choose = random.Random(f"{suffix}{seed}")
    first = {
        key: Function(f"file{key % 2}", word(choose), tuple(word(choose) for _ in range(6)))
        for key in range(FUNCTIONS)
    }
    history = [first]
    write(repo, suffix, first)
    with Project(repo.root) as project:
        tracker = Tracker(project.workspace, Finder(lambda: project.index))
        anchors = {key: tracker.capture(f"{f.file}.{suffix}", f.name) for key, f in first.items()}
        for _ in range(STEPS):
            undo = not history[-1] or choose.random() < 0.15
            history.append(model := choose.choice(history) if undo else changed(history[-1], choose))
            write(repo, suffix, model)
            if choose.random() < 0.2:
                project.index.scan()
            tracker.forget()
            for key, anchor in anchors.items():
                found = tracker.locate(anchor)
                if (f := model.get(key)) is None:
                    assert found.state == "gone"
                    continue
                state = "current" if f.number == 1 else "changed"
                assert (found.state, found.path, found.symbol) == (state, f"{f.file}.{suffix}", f.name)
                assert tracker.clues_in(found.path) & set(anchor.to_link("note").clues)
