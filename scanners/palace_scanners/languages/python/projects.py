"""What a Python project's manifests say: where its code is imported from, and what it depends on."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import Any

from palace_scanners.imports import RepositoryFiles, folder_of, join
from palace_scanners.manifests import at, items, read_ini, read_toml, strings_in, table

MANIFESTS = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "pytest.ini",
    "tox.ini",
    "requirements.txt",
    "Pipfile",
)
_USUAL_FOLDERS = ("", "src", "lib", "python")
_FOLDER_SETTINGS = (
    "setuptools.packages.find.where",
    "hatch.build.sources",
    "hatch.build.targets.wheel.sources",
    "pdm.build.package-dir",
    "uv.build-backend.module-root",
    "maturin.python-source",
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "pyright.extraPaths",
    "mypy.mypy_path",
)
"""The settings under `[tool]` that name folders from which modules are imported."""
_PACKAGE_SETTINGS = (
    "hatch.build.packages",
    "hatch.build.targets.wheel.packages",
    "scikit-build.wheel.packages",
)
"""The settings under `[tool]` that name the folders of top-level packages."""
_REQUIREMENT = re.compile(r"^[ \t]*(\w[\w.-]*)", re.MULTILINE)
_AFFIXES = re.compile(r"^(?:python_|py_?)|_(?:python|py|binary)$")


class Project:
    def __init__(self, tree: RepositoryFiles, folder: str) -> None:
        self.folder = folder
        pyproject = read_toml(tree.read(join(folder, "pyproject.toml")))
        ini: dict[str, Any] = {}
        for name in ("tox.ini", "pytest.ini", "setup.cfg"):
            ini |= read_ini(tree.read(join(folder, name)))
        setup = _keywords(tree.read(join(folder, "setup.py")))
        placed = list(_placements(table(pyproject.get("tool")), ini, setup))
        declared = [join(folder, place) for package, place in placed if not package]
        self.is_built = bool(setup or "build-system" in pyproject or "options" in ini or placed)
        has_layout = any(join(folder, name) in tree for name in MANIFESTS[:3]) or not folder
        usual = [join(folder, name) for name in _USUAL_FOLDERS] if has_layout else []
        self.roots = list(dict.fromkeys([*declared, *usual]))
        """The folders that are on the import path once the project is installed or its tests run."""
        self.packages = {package: join(folder, place) for package, place in placed if package}
        """Maps a dotted package name to its folder, where the manifest says so."""
        self.name = _normal(
            str(at(pyproject, "project", "name") or at(pyproject, "tool", "poetry", "name") or "")
        )
        names = {_normal(name) for name in _requirements(tree, folder, pyproject, ini, setup)}
        self._dependencies = (names | {_AFFIXES.sub("", name) for name in names}) - {self.name}

    def depends_on(self, module: str) -> bool:
        return module.lower() in self._dependencies


def _placements(
    tool: dict[str, Any], ini: dict[str, Any], setup: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    """Yield packages with their folders. As in setuptools, the package "" stands for all top-level ones."""
    for mapping in (at(tool, "setuptools", "package-dir"), setup.get("package_dir")):
        yield from ((str(name), place) for name, place in table(mapping).items() if isinstance(place, str))
    for line in str(at(ini, "options", "package_dir") or "").replace(",", "\n").splitlines():
        name, equals, place = line.partition("=")
        if equals:
            yield name.strip(), place.strip()
    for setting in _FOLDER_SETTINGS:
        value = at(tool, *setting.split("."))
        for place, renamed in table(value).items() or dict.fromkeys(strings_in(value), "").items():
            yield str(renamed).strip("/").replace("/", "."), place
    for setting in _PACKAGE_SETTINGS:
        yield from (("", folder_of(join(place))) for place in strings_in(at(tool, *setting.split("."))))
    for package in items(at(tool, "poetry", "packages")):
        yield from (("", place) for place in strings_in(at(package, "from")))
    for section, key in (
        ("options.packages.find", "where"),
        ("pytest", "pythonpath"),
        ("tool:pytest", "pythonpath"),
    ):
        yield from (("", place) for place in str(at(ini, section, key) or "").split())


def _requirements(
    tree: RepositoryFiles, folder: str, pyproject: dict[str, Any], ini: dict[str, Any], setup: dict[str, Any]
) -> list[str]:
    files = [p for p in tree.in_folder(folder, ".txt") if p.startswith(join(folder, "requirements"))]
    lists = [
        at(pyproject, "project", "dependencies"),
        at(pyproject, "project", "optional-dependencies"),
        pyproject.get("dependency-groups"),
        list(table(at(pyproject, "tool", "poetry", "dependencies"))),
        list(table(read_toml(tree.read(join(folder, "Pipfile"))).get("packages"))),
        at(ini, "options", "install_requires"),
        setup.get("install_requires"),
        setup.get("extras_require"),
        [tree.read(path) for path in files],
    ]
    return _REQUIREMENT.findall("\n".join(strings_in(lists)))


def _keywords(source: str) -> dict[str, Any]:
    """Return the keyword arguments in a setup.py, with the values of the literal ones. Nothing is run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    return {
        node.arg: _literal(node.value)
        for node in ast.walk(module)
        if isinstance(node, ast.keyword) and node.arg
    }


def _literal(node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return None


def _normal(name: str) -> str:
    return re.sub(r"[-.]", "_", name.lower())
