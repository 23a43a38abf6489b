"""What a package's manifest says: its description and the files where it is entered."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from palace.index.snapshot import FileEntry, Index
from palace_scanners.imports import folder_of, join
from palace_scanners.manifests import read_json, read_toml, strings_in, table

_SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".cjs")
DECLARING = {
    "package.json": _SCRIPT_SUFFIXES,
    "pyproject.toml": (".py",),
    "setup.cfg": (".py",),
    "setup.py": (".py",),
    "Cargo.toml": (".rs",),
    "composer.json": (".php",),
}
"""Manifests that name entry points, each with the kinds of file that it can name."""

_PYTHON_SCRIPT = re.compile(r"""= ?["']?([\w.]{1,200}):[A-Za-z_]""")
_BUILD_FOLDER = re.compile(r"^(?:dist|build|lib|out)/(?:(?:esm|cjs|es|src|types|prod|dev)/)?")
_SCRIPT_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_DESCRIPTION = re.compile(
    r"""(?im)^[ \t]*(?:<description>|(?:\w+\.summary|description) ?= ?["']?)"""
    r"""(?!file:|attr:)(\w[^<"\n]* [^<"\n]*)"""
)


class Manifest:
    def __init__(self, index: Index, file: FileEntry) -> None:
        self._files = index.catalog.by_path
        self._home, self._name = folder_of(file.path), file.path.rpartition("/")[2]
        self._text = "\n".join(index.lines(file))

    @functools.cached_property
    def _data(self) -> dict[str, Any]:
        return read_json(self._text) if self._name.endswith(".json") else read_toml(self._text)

    def description(self) -> str:
        if not self._name.endswith((".json", ".toml")):
            found = _DESCRIPTION.search(self._text)
            return found[1].rstrip("', ") if found else ""
        data = self._data
        tables = (data, data.get("project"), data.get("package"), table(data.get("tool")).get("poetry"))
        return next((text for t in tables if isinstance(text := table(t).get("description"), str)), "")

    @functools.cached_property
    def entry_points(self) -> list[FileEntry]:
        choices = (
            next((self._files[p] for way in ways if (p := join(self._home, way)) in self._files), None)
            for ways in self._spellings()
        )
        return [file for file in choices if file]

    def _spellings(self) -> Iterator[list[str]]:
        """Yield, for each entry point that the manifest declares, the paths where its source may be."""
        if self._name.endswith(".json"):
            for target in strings_in([self._data.get(key) for key in ("bin", "main", "module", "exports")]):
                yield _script_paths(join(target))
        elif self._name == "Cargo.toml":
            binaries = self._data.get("bin")
            for crate in (self._data.get("lib"), *(binaries if isinstance(binaries, list) else ())):
                yield strings_in(table(crate).get("path"))
            yield from (["src/main.rs"], ["src/lib.rs"])
        elif "scripts" in self._text:
            # One pattern reads `name = module:function` in TOML, INI and Python alike.
            for module in _PYTHON_SCRIPT.findall(self._text):
                stem = module.replace(".", "/")
                yield [root + stem + end for root in ("", "src/", "lib/") for end in (".py", "/__init__.py")]


def _script_paths(target: str) -> list[str]:
    """A manifest names what the build writes, so `dist/index.js` also means `src/index.ts`."""
    stem = _SCRIPT_SUFFIX.sub("", target)
    stems = (f"src/{_BUILD_FOLDER.sub('', stem)}", stem, _BUILD_FOLDER.sub("", stem))
    paths = [s + index + suffix for s in stems for index in ("", "/index") for suffix in _SCRIPT_SUFFIXES]
    return [*paths, target] if _BUILD_FOLDER.match(target) else [target, *paths]
