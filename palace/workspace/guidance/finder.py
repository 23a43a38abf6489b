"""Finds the rules that cover a file, and the decision records that name it."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator

from palace.errors import PalaceError
from palace.workspace.files.globs import Globs
from palace.workspace.files.reading import SkipReason, Source, read_source
from palace.workspace.files.safe_io import is_link
from palace.workspace.guidance import decisions, rules
from palace.workspace.guidance.decisions import Decision, read_decision
from palace.workspace.guidance.rules import Rule
from palace.workspace.workspace import Workspace

BY_SYMBOL, BY_FILE, BY_FOLDER = range(3)
"""How closely a decision record names some code, the closest first."""
_SUFFIXES = (*rules.RULE_SUFFIXES, *decisions.RECORD_SUFFIXES)
_SURPRISING = (SkipReason.BINARY, SkipReason.TOO_LARGE)
_DEPTH = 2
"""How many levels of folders are followed inside a folder of documents or rules."""


class GuidanceFinder:
    """Serves one request, and reads each file and folder at most once."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._excluded = Globs(workspace.config.exclude)
        self._listings: dict[str, tuple[list[str], list[str]]] = {}
        self._texts: dict[str, str] = {}

    def rules(self, path: str) -> list[Rule]:
        """Return the rules for a file, the nearest first. A text that several editors have comes once."""
        found: dict[str, Rule] = {}
        for folder in _folders_above(path):
            for rule in self._rules_in(folder, path):
                if rule and rule.path != path:
                    found.setdefault(rule.body, rule)
        return list(found.values())

    def decisions(
        self, path: str, means_symbol: Callable[[str], bool] = lambda _: False
    ) -> list[tuple[int, Decision]]:
        """Return the records that name a file or one of its symbols, each with how closely it does."""
        found = []
        for record in self._records(path):
            if any(map(means_symbol, record.names)):
                found.append((BY_SYMBOL, record))
            elif self._names_file(record, path):
                found.append((BY_FILE, record))
            elif any(_is_close_under(path, place) for place in record.places):
                found.append((BY_FOLDER, record))
        return found

    def quoted_names(self, path: str) -> set[str]:
        """Return the names that records quote and that a file may define, because they stand in its text."""
        names = {name for record in self._records(path) for name in record.names}
        words = set(re.findall(r"\w+", self._text(path))) if names else set()
        return {name for name in names if name.rpartition(".")[2] in words}

    def gone(self, record: Decision) -> list[str]:
        """Return the paths that a record names and that don't exist, if they are at least half of its paths.

        Text with a slash counts as a path only if it starts in a folder that exists at the root.
        """
        top_folders = self._entries("")[0]
        paths = [each for each in record.places if each.partition("/")[0] in top_folders and "/" in each]
        missing = [each for each in paths if not self._exists(each)]
        return missing if 2 * len(missing) >= len(paths) else []

    def _names_file(self, record: Decision, path: str) -> bool:
        name = posixpath.basename(path)
        spelled = [place for place in record.places if posixpath.basename(place) == name]
        if any(f"/{path}".endswith(f"/{place}") for place in spelled):
            return True
        # Many files may be called config.go, so a name without its folder must be at least two words.
        words = re.findall(r"[A-Z]?[a-z0-9]+", name.partition(".")[0])
        if len(words) < 2 or name.count(".") > 1 or any(map(self._exists, spelled)):
            return False
        return bool(spelled) or name in record.names or "".join(map(str.title, words)) in record.names

    def _rules_in(self, folder: str, path: str) -> Iterator[Rule | None]:
        folders, files = self._entries(folder)
        # The agent has the root's own file already.
        for name in rules.FOLDER_FILES if folder else ():
            if name in files:
                yield rules.folder_rule(folder + name, self._text(folder + name))
        for place, key in rules.RULE_FOLDERS.items():
            if place.partition("/")[0] not in folders:
                continue
            for file in self._files_under(f"{folder}{place}/", rules.RULE_SUFFIXES):
                spellings = [path, path.removeprefix(folder)]
                try:
                    yield rules.editor_rule(file, self._text(file), key, spellings, is_nested=bool(folder))
                except PalaceError as error:
                    self._workspace.warn(str(error))

    def _records(self, path: str) -> list[Decision]:
        files = (file for folder in _folders_above(path) for file in self._records_under(folder))
        return [read_decision(file, self._text(file)) for file in files if file != path]

    def _records_under(self, folder: str, depth: int = _DEPTH) -> Iterator[str]:
        for name in self._entries(folder)[0]:
            if decisions.RECORD_FOLDER.fullmatch(name):
                files = self._files_under(f"{folder}{name}/", decisions.RECORD_SUFFIXES)
                yield from (f for f in files if not decisions.NOT_A_RECORD.fullmatch(posixpath.basename(f)))
            elif depth and (depth < _DEPTH or name.lower() in decisions.DOCS_FOLDERS):
                yield from self._records_under(f"{folder}{name}/", depth - 1)

    def _files_under(self, folder: str, suffixes: tuple[str, ...], depth: int = _DEPTH) -> Iterator[str]:
        folders, files = self._entries(folder)
        yield from (folder + name for name in files if name.lower().endswith(suffixes))
        for name in folders if depth else ():
            yield from self._files_under(f"{folder}{name}/", suffixes, depth - 1)

    def _entries(self, folder: str) -> tuple[list[str], list[str]]:
        """Return the names of the folders and of the files in a folder. Links are not followed."""
        if folder not in self._listings:
            location = self._workspace.root / folder
            is_followed = not folder or not is_link(location)
            _, folders, files = next(os.walk(location), ("", [], [])) if is_followed else ("", [], [])
            self._listings[folder] = sorted(folders), sorted(files)
        return self._listings[folder]

    def _exists(self, place: str) -> bool:
        folder = ""
        for name in place.split("/"):
            # A record may leave out a file's extension, or give the start of a glob such as `test_*`.
            start = name if name.endswith(("_", "-")) else f"{name}."
            if not any(f"{each}.".startswith(start) for names in self._entries(folder) for each in names):
                return False
            folder += f"{name}/"
        return True

    def _text(self, path: str) -> str:
        """Return a file's text, or nothing if the settings hide it or it can't be read."""
        if path not in self._texts:
            is_hidden = self._workspace.guardrails.hidden(path) or self._excluded.match(path)
            source = None if is_hidden or not path.isprintable() else read_source(self._workspace.root, path)
            if source in _SURPRISING and path.lower().endswith(_SUFFIXES):
                self._workspace.warn(f"{path} was not read for rules or decisions: it is {source}.")
            self._texts[path] = source.text.replace("\r\n", "\n") if isinstance(source, Source) else ""
        return self._texts[path]


def has_guidance(workspace: Workspace, path: str) -> bool:
    finder = GuidanceFinder(workspace)
    return bool(finder.rules(path) or finder.decisions(path))


def _folders_above(path: str) -> list[str]:
    """Return a file's folders with their last slash, from its own up to the root, which is empty."""
    return [*(path[: slash.end()] for slash in reversed(list(re.finditer("/", path)))), ""]


def _is_close_under(path: str, folder: str) -> bool:
    """A record on a large tree says little of each file, so a folder reaches at most one level further."""
    if not path.startswith(f"{folder}/"):
        return False
    return path.count("/", len(folder) + 1) <= min(1, folder.count("/"))
