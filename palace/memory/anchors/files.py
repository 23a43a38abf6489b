"""A cache of the working tree's files, so that anchors read and parse each version of a file only once."""

import time
from collections import OrderedDict
from typing import TYPE_CHECKING, NamedTuple

from palace.workspace.files.reading import SkipReason, hash_file, read_source
from palace.workspace.listing import Stamp, is_too_recent, stamp_of
from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace_scanners.fingerprints import Fingerprints

MAX_KEPT_CHARACTERS = 32_000_000
MAX_KEPT_TREES = 48


class File(NamedTuple):
    path: str
    hash: str
    size: int
    text: str | None
    """None for a file that is binary, secret, huge or do-not-touch."""


class Files:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._read: dict[str, tuple[Stamp, File]] = {}
        self._kept_characters = 0
        self._parsed: OrderedDict[tuple[str, str], Fingerprints | None] = OrderedDict()

    def get(self, path: str) -> File | None:
        if "." in path.split("/"):  # a teammate's note may spell a path so that no guardrail matches
            return None
        stamp = stamp_of(self._workspace.root, path)
        if stamp is None:
            return None
        is_hidden = self._workspace.guardrails.hidden(path) or ".git" in path.split("/")
        kept = self._read.get(path)
        if kept and kept[0] == stamp and not is_hidden:
            return kept[1]
        is_settled = not is_too_recent(time.time_ns(), *stamp[2:])
        file = self._load(path, stamp[0], is_hidden=is_hidden)
        if file and is_settled and not is_hidden:
            self._keep(stamp, file)
        return file

    def text_of(self, path: str) -> str:
        file = self.get(path)
        return (file and file.text) or ""

    def parsed(self, file: File) -> "Fingerprints | None":
        """The file's symbols and their hashes, or None if it can only be compared byte for byte."""
        if file.text is None:
            return None
        key = (file.path, f"{file.hash} {self._workspace.declared_language(file.path)}")
        if key not in self._parsed:
            for outdated in [each for each in self._parsed if each[0] == file.path]:
                del self._parsed[outdated]
            self._parsed[key] = self._parse(file.path, file.text)
        self._parsed.move_to_end(key)
        if len(self._parsed) > MAX_KEPT_TREES:
            self._parsed.popitem(last=False)
        return self._parsed[key]

    def _parse(self, path: str, text: str) -> "Fingerprints | None":
        """Parse a file.

        The parser is imported here, because unchanged code is located without tree-sitter.
        """
        from palace_scanners.fingerprints import Fingerprints
        from palace_scanners.time_limit import ParseTimeoutError, time_limit

        try:
            with time_limit():
                return Fingerprints(path, text, self._workspace.declared_language(path))
        except ParseTimeoutError as error:
            self._workspace.warn(f"Notes on {path} take any edit to it as a change: {error}.")
            return None

    def _load(self, path: str, size: int, *, is_hidden: bool) -> File | None:
        source = SkipReason.DO_NOT_TOUCH if is_hidden else read_source(self._workspace.root, path)
        if not isinstance(source, SkipReason):
            return File(path, source.hash, size, source.text)
        raw_hash = hash_file(self._workspace.root, path)
        return File(path, raw_hash, size, None) if raw_hash else None

    def _keep(self, stamp: Stamp, file: File) -> None:
        if self._kept_characters > MAX_KEPT_CHARACTERS:
            self._read.clear()
            self._kept_characters = 0
        self._read[file.path] = (stamp, file)
        self._kept_characters += len(file.text or "")
