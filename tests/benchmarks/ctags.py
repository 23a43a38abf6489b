"""The share of Universal Ctags' functions, methods and types that Palace finds in a folder.

A tag is found when the same file has a symbol of that name within a few lines. A symbol counts once.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from palace_scanners.languages import language_of
from palace_scanners.scanner import scan_text

LINE_TOLERANCE = 3
SELECTOR_TOLERANCE = 10
"""Ctags puts an Objective-C method on the last line of its selector, and Palace on the first."""

# Palace's name for a language: Ctags' name, and Ctags' kinds for its functions, methods and types.
PARSERS = {
    "python": ("Python", "class function member"),
    "javascript": ("JavaScript", "class function generator method getter setter"),
    "typescript": ("TypeScript", "class function generator method interface enum alias"),
    "go": ("Go", "func methodSpec struct interface type talias"),
    "rust": ("Rust", "function method struct enum interface typedef"),
    "java": ("Java", "class interface enum annotation method"),
    "kotlin": ("Kotlin", "class interface object typealias method"),
    "csharp": ("C#", "class interface struct enum typedef method"),
    "php": ("PHP", "class interface trait function"),
    "c": ("C", "function struct union enum typedef"),
    "cpp": ("C++", "function class struct union enum typedef"),
    "elixir": ("Elixir", "module protocol function macro guard delegate callback type"),
    "objc": ("ObjectiveC", "interface implementation protocol method class function typedef struct enum"),
    "lua": ("Lua", "function"),
    "ruby": ("Ruby", "class module method singletonMethod"),
    "swift": ("Swift", "class struct enum protocol typealias function method"),
    "bash": ("Sh", "function"),
}
ALSO = {"typescript": "tsx"}
# Ctags makes up a name for what has none.
_UNNAMED = re.compile(r"__anon|[Aa]nonymous(?:Function|Class|Object)|<lambda>|<anonymous>|anonFunc")
# What Ctags writes as part of a name and Palace does not, such as the table that holds a Lua function.
_AROUND_NAME = {"lua": r".*[.:{]", "objc": r":.*"}


class Tag(NamedTuple):
    path: str
    line: int
    kind: str
    name: str


def source_files(folder: Path, language: str) -> list[str]:
    names = (language, ALSO.get(language))
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return sorted(
        str(path.relative_to(folder))
        for path in paths
        if language_of(path.name, path.read_text("utf-8-sig", "replace")).name in names
    )


def ctags_tags(folder: Path, paths: list[str], language: str) -> list[Tag]:
    parser, kinds = PARSERS[language]
    command = [
        "ctags",
        "--options=NONE",
        "--output-format=json",
        "--fields=+nK",
        "--sort=no",
        "--pattern-length-limit=0",
    ]
    done = subprocess.run(
        [*command, f"--language-force={parser}", "-f", "-", "-L", "-"],
        cwd=folder,
        input="\n".join(f"./{path}" for path in paths),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        sys.exit(f"Ctags can't read {language}: {done.stderr.strip().splitlines()[-1]}")
    rows = (json.loads(line) for line in done.stdout.split("\n") if line)
    rows = (row for row in rows if language != "lua" or _is_lua_function(row))
    return [
        Tag(row["path"].removeprefix("./"), row["line"], row["kind"], _own_name(row["name"], language))
        for row in rows
        if row.get("kind") in kinds.split() and "name" in row and not _UNNAMED.match(row["name"])
    ]


def _is_lua_function(row: dict[str, str]) -> bool:
    """Ctags tags any line that has `=` and `function`, such as `f = function_arg(1, f)`."""
    name = re.escape(_own_name(row.get("name", ""), "lua"))
    return bool(re.search(rf"\bfunction\s+\S*{name}|{name}\s*=\s*\(?function\b", row.get("pattern", "")))


def _own_name(name: str, language: str) -> str:
    return re.sub(_AROUND_NAME[language], "", name) if language in _AROUND_NAME else name


def missed_in(path: str, text: str, tags: list[Tag]) -> list[Tag]:
    lines = defaultdict(list)
    language, facts = scan_text(path, text)
    tolerance = SELECTOR_TOLERANCE if language.uses.selectors else LINE_TOLERANCE
    for symbol in facts.symbols:
        lines[_spelling(symbol.name)].append(symbol.line)
    missed = []
    for tag in sorted(tags):
        candidates = lines[_spelling(tag.name)]
        near = [line for line in candidates if abs(line - tag.line) <= tolerance]
        if near:
            candidates.remove(min(near))
        else:
            missed.append(tag)
    return missed


def _spelling(name: str) -> str:
    """Ctags writes `operator ==` for `operator==`, and keeps Kotlin's backticks."""
    return "".join(name.split()).strip("`")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", required=True, choices=PARSERS)
    parser.add_argument("--show", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    if not shutil.which("ctags"):
        sys.exit("Universal Ctags is not installed. On Debian it is the package universal-ctags.")
    paths = source_files(arguments.folder, arguments.language)
    if not paths:
        sys.exit(f"{arguments.folder} holds no {arguments.language} files.")
    tags = ctags_tags(arguments.folder, paths, arguments.language)
    if not tags:
        sys.exit(f"Ctags finds no functions, methods or types in {arguments.folder}.")
    by_file = defaultdict(list)
    for tag in tags:
        by_file[tag.path].append(tag)
    misses = 0
    for path, expected in by_file.items():
        text = (arguments.folder / path).read_text("utf-8-sig", "replace")
        for tag in missed_in(path, text, expected):
            misses += 1
            if arguments.show:
                written = "".join(text.split("\n")[tag.line - 1 : tag.line]).strip()
                print(f"{tag.path}:{tag.line}: {tag.kind} {tag.name}: {written[:100]}")
    found = len(tags) - misses
    print(f"{arguments.language}: {len(paths)} files, {found} of {len(tags)} tags, {found / len(tags):.1%}")


if __name__ == "__main__":
    main()
