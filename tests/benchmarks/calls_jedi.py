"""Python calls against Jedi, on a seeded sample of the calls to a name or an attribute that `ast` finds.

Jedi's answer is the functions and classes that `goto(follow_imports=True)` gives for the called name or, when
it gives none, those that `infer` gives. It is inside the project when one of them is defined there.
Jedi sees the project and the standard library. call_accuracy.py defines the figures.
"""

import ast
import random
import sys
import sysconfig
from functools import partial
from pathlib import Path

import jedi
from call_accuracy import Comparison, Site, arguments, cached


def call_sites(root: Path) -> list[tuple[str, int, int, str]]:
    """The path, the line, the byte at which the name ends, and the name."""
    sites = []
    for file in root.rglob("*.py"):
        try:
            tree = ast.parse(file.read_text("utf-8"))
        except (SyntaxError, ValueError):
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and isinstance(called := node.func, ast.Name | ast.Attribute):
                name = called.id if isinstance(called, ast.Name) else called.attr
                path = file.relative_to(root).as_posix()
                sites.append((path, called.end_lineno or 0, called.end_col_offset or 0, name))
    return sorted(sites)


def ask_jedi(root: Path, size: int, seed: int) -> list[Site]:
    project = jedi.Project(root, sys_path=[str(root / "src"), str(root), sysconfig.get_path("stdlib")])
    sites, answers = call_sites(root), []
    for path, line, end, name in sorted(random.Random(seed).sample(sites, min(size, len(sites)))):
        text = (root / path).read_text("utf-8")
        column = len(text.split("\n")[line - 1].encode()[:end].decode()) - len(name)
        script = jedi.Script(text, path=root / path, project=project)
        found = definitions(script.goto(line, column, follow_imports=True))
        found = found or definitions(script.infer(line, column))
        inside = [
            (definition.module_path.relative_to(root).as_posix(), definition.line)
            for definition in found
            if definition.line and definition.module_path and definition.module_path.is_relative_to(root)
        ]
        answers.append(Site(path, line, name, bool(found), inside))
    return answers


def definitions(names: list[jedi.api.classes.Name]) -> list[jedi.api.classes.Name]:
    return [name for name in names if name.type in ("function", "class")]


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--sites", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    reached = True
    for root in options.folders:
        name = f"jedi-{root.name}-{options.sites}-{options.seed}"
        sites = cached(options.cache, name, partial(ask_jedi, root, options.sites, options.seed))
        comparison = Comparison(root, sites)
        if options.differences:
            comparison.list_differences()
        reached &= comparison.report(root.name)
    return 0 if reached else 1


if __name__ == "__main__":
    sys.exit(main())
