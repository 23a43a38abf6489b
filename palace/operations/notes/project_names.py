"""Which words of a text mean something only in this project."""

import re
from collections.abc import Collection, Iterator

from palace.index.snapshot import Index
from palace.project import Project
from palace.workspace.listing import every_path

_TOKEN = re.compile(r"[\w./-]*\w/?")
# A plain word such as `total` is English, unless it is written as code.
_DISTINCTIVE = re.compile(r"[^\W_][_.][^\W_]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_AS_CODE = re.compile(r"`([\w.]+)(?:\(\))?`|([\w.]+)\(")
# Many projects have these, so naming one is no tie to this project.
_EVERYWHERE_TEXT = """
readme.md changelog.md contributing.md agents.md claude.md package.json package-lock.json tsconfig.json
pyproject.toml setup.py setup.cfg requirements.txt conftest.py __init__.py __main__.py cargo.toml cargo.lock
go.mod go.sum pom.xml build.gradle docker-compose.yml .gitignore .gitattributes .env .editorconfig
.github/workflows index.js index.ts index.html main main.go main.py main.rs lib.rs setup teardown tostring
"""
_EVERYWHERE = frozenset(_EVERYWHERE_TEXT.split())


def names_in(project: Project, text: str, symbol: str = "") -> list[str]:
    """The project's paths and symbols that a text names.

    Before the first scan, the only symbol is `symbol`.
    """
    root = project.workspace.root.as_posix()
    text = text.replace("\\", "/")
    tokens = [t for t in dict.fromkeys(_TOKEN.findall(text)) if t.lower().rstrip("/") not in _EVERYWHERE]
    places = {name for path in every_path(project.workspace) for name in _spellings(path)}
    as_code = {quoted or called for quoted, called in _AS_CODE.findall(text)}
    names = [token for token in tokens if token in as_code or _DISTINCTIVE.search(token)]
    symbols = {symbol, *symbol.split(".")}
    symbols |= project.index.last_scan(lambda index: _symbols_among(index, names)) or set()
    found = [token for token in tokens if token.removeprefix("./").strip("/") in places]
    found += [name for name in names if symbols.intersection(_readings(name))]
    return list(dict.fromkeys([root, *found] if root in text else found))


def _spellings(path: str) -> Iterator[str]:
    """The file's name, and each run of two or more parts, as a path and as a module."""
    parts = path.split("/")
    if "." in parts[-1]:
        yield parts[-1]
    modules = [*parts[:-1], parts[-1].partition(".")[0]]
    for start in range(len(parts)):
        for end in range(start + 2, len(parts) + 1):
            yield from (
                "/".join(parts[start:end]),
                "/".join(modules[start:end]),
                ".".join(modules[start:end]),
            )


def _readings(name: str) -> list[str]:
    """The symbols that a dotted name may refer to: `cart.make_token` gives `make_token`, `os.login` not
    `login`.
    """
    parts = (part for part in name.split(".") if _DISTINCTIVE.search(part))
    return [each for each in (name, *parts) if not each.startswith("__")]


def _symbols_among(index: Index, names: Collection[str]) -> set[str]:
    wanted = {reading for name in names for reading in _readings(name)}
    files = {file for name in wanted for file in index.files_naming(name)}
    return wanted & {n for file in files for each in index.symbols(file) for n in (each.name, each.qualified)}
