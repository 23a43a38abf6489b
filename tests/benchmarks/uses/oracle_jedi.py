"""Prints Jedi's references for the sampled symbols of a Python project, as scoring.py's `Answers`.

Usage: python oracle_jedi.py FOLDER SYMBOLS SEED

`ast` gives the declarations: what a module or a class defines or assigns, and what methods assign to `self`.
Each occurrence of a sampled name or of its import alias is given to `goto(follow_imports=True)`.
A member overrides the members of the same name in the bases that Jedi finds.
Jedi lists no names inside strings, so those in `__all__` and in quoted types have no answer.
"""

import ast
import re
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import jedi
import msgspec
from scoring import Answers, Declaration, Reference, sample

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Oracle:
    def __init__(self, root: Path) -> None:
        self._root = root
        project = jedi.Project(root, sys_path=[str(root / "src"), str(root), sysconfig.get_path("stdlib")])
        files = [file for file in sorted(root.rglob("*.py")) if "/." not in f"/{file.relative_to(root)}"]
        self._scripts = {self._path(file): jedi.Script(path=file, project=project) for file in files}
        self._trees = {self._path(file): ast.parse(file.read_bytes()) for file in files}
        self._declared: dict[tuple[str, int, str], Declaration] = {}
        self._bases: dict[str, list[tuple[str, ast.expr]]] = {}
        self._foreign_writes: set[tuple[str, int, str]] = set()
        for path, tree in self._trees.items():
            self._declare(path, tree, f"{path}:", "", None)

    def _path(self, file: Path | None) -> str:
        return file.relative_to(self._root).as_posix() if file and file.is_relative_to(self._root) else ""

    def _declare(self, path: str, parent: ast.AST, prefix: str, within: str, owner: str | None) -> None:
        """`within` is `class`, `function`, or empty in a module. `owner` prefixes `self`'s members."""
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, (ast.ClassDef, *_FUNCTIONS)):
                is_class = isinstance(node, ast.ClassDef)
                kind = "type" if is_class else "method" if within == "class" else "function"
                symbol = prefix + node.name
                self._add(path, node.lineno, node.name, symbol, kind)
                if isinstance(node, ast.ClassDef):
                    self._bases[symbol] = [(path, base) for base in node.bases]
                    self._declare(path, node, f"{symbol}.", "class", f"{symbol}.")
                else:
                    self._declare(path, node, f"{symbol}.<locals>.", "function", owner)
                continue
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and within != "function":
                self._add(path, node.lineno, node.id, prefix + node.id, "field" if within else "constant")
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                if owner and ast.unparse(node.value) == "self":
                    self._add(path, node.lineno, node.attr, owner + node.attr, "field")
                else:
                    self._foreign_writes.add((path, node.lineno, node.attr))
            if not isinstance(node, ast.comprehension):
                self._declare(path, node, prefix, within, owner)

    def _add(self, path: str, line: int, name: str, symbol: str, kind: str) -> None:
        is_sampled = "<locals>" not in symbol and not name.startswith("__")
        self._declared[path, line, name] = Declaration(symbol, path, line, name, kind if is_sampled else "")

    def _goto(self, path: str, line: int, column: int) -> list[str]:
        """For `other.name = value`, Jedi gives the assignment itself, which is no answer."""
        found = self._scripts[path].goto(line, column, follow_imports=True)
        places = ((self._path(name.module_path), name.line, name.name) for name in found)
        return [
            self._declared[place].symbol if place in self._declared else "other"
            for place in places
            if place not in self._foreign_writes
        ]

    def _ancestors(self, symbol: str, seen: set[str]) -> Iterator[str]:
        for path, written in self._bases.get(symbol, ()):
            base = written.value if isinstance(written, ast.Subscript) else written
            for each in set(self._goto(path, base.end_lineno or 0, (base.end_col_offset or 1) - 1)) - seen:
                yield each
                yield from self._ancestors(each, seen | {each})

    def answers(self, size: int, seed: int) -> Answers:
        ancestors = {symbol: list(self._ancestors(symbol, {symbol})) for symbol in self._bases}
        declarations = list(self._declared.values())
        for each in declarations:
            each.overrides = [f"{a}.{each.name}" for a in ancestors.get(each.symbol.rpartition(".")[0], ())]
        words = {each.name for each in sample(declarations, size, seed)}
        nodes = (node for tree in self._trees.values() for node in ast.walk(tree))
        words |= {n.asname for n in nodes if isinstance(n, ast.alias) and n.asname and n.name in words}
        references = [
            Reference(
                path,
                name.line,
                name.name,
                ["other"] if name.type == "param" else self._goto(path, name.line, name.column),
            )
            for path, script in self._scripts.items()
            for name in script.get_names(all_scopes=True, references=True)
            if name.name in words
        ]
        references += [
            Reference(path, text.lineno, word, [])
            for path, tree in self._trees.items()
            for text in _quoted_names(tree)
            for word in re.findall(r"\w+", str(text.value))
        ]
        return Answers(list(self._scripts), declarations, references)


def _quoted_names(tree: ast.Module) -> Iterator[ast.Constant]:
    for node in ast.walk(tree):
        is_exports = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
        is_generic = isinstance(node, ast.Subscript) and ast.unparse(node.value).split(".")[-1][:1].isupper()
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if holder := node if is_exports or is_generic else annotation:
            constants = (each for each in ast.walk(holder) if isinstance(each, ast.Constant))
            yield from (each for each in constants if isinstance(each.value, str))


if __name__ == "__main__":
    answers = Oracle(Path(sys.argv[1])).answers(int(sys.argv[2]), int(sys.argv[3]))
    sys.stdout.buffer.write(msgspec.json.encode(answers))
