"""Makes anchors, and finds their code again. The result depends only on the anchor and the checkout."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.access import NEEDS_CODE
from palace.memory.anchors import snapshots
from palace.memory.anchors.anchor import Anchor, Location, Twin
from palace.memory.anchors.clues import clues_in_file
from palace.memory.anchors.files import File, Files
from palace.memory.anchors.following import MAX_TWINS, Finder, Search
from palace.memory.anchors.similarity import Similarity, is_read_differently, sample_of
from palace.memory.anchors.symbol_lookup import unit_meant, units_named
from palace.workspace.listing import FileListing, list_files
from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace_scanners.fingerprints import Fingerprints, Unit


class Tracker:
    def __init__(self, workspace: Workspace, finder: Finder) -> None:
        self._workspace = workspace
        self._finder = finder
        self._files = Files(workspace)
        self._listing: FileListing | None = None
        self._lock = threading.RLock()

    def forget(self) -> None:
        """Drop what is cached about the working tree. Call this at the start of each operation."""
        with self._lock:
            self._listing = None
            self._finder.forget()

    def capture(self, path: str, symbol: str = "", line: int = 0) -> Anchor:
        """Make an anchor to a file, or to a symbol in it, as it is now. `path` is relative to the root."""
        with self._lock:
            file = self._files.get(path)
            if file is None:
                if os.path.lexists(self._workspace.root / path):
                    raise PalaceError(
                        f"{path or 'The root'} is a folder, a symlink or unreadable. Name a regular file."
                    )
                return Anchor(path=path, symbol=symbol)
            if (parsed := self._files.parsed(file)) is None:
                anchor = Anchor(path=path, symbol=symbol, hash=file.hash, file_hash=file.hash, size=file.size)
                twins = [Twin(copy, "", file.hash) for copy in self._copies(anchor)]
            else:
                anchor = _anchor_of(file, unit_meant(parsed, symbol, line))
                twins = Search(anchor, self._files, self._finder).twins()
            return replace(anchor, twins=tuple(twins[:MAX_TWINS]), crowded=len(twins) > MAX_TWINS)

    def locate(self, anchor: Anchor) -> Location:
        """Find an anchor's code, in its old place or elsewhere, and tell whether it has changed."""
        if not anchor.hash:
            return Location("none", anchor.path, anchor.symbol)
        with self._lock:
            file = self._files.get(anchor.path)
            if file and file.hash in (anchor.file_hash, anchor.hash):
                return Location("current", anchor.path, anchor.symbol, anchor.line)
            parsed = self._files.parsed(file) if file and not anchor.is_raw else None
            if file and not parsed:
                return Location("changed", anchor.path, anchor.symbol, change="the file changed")
            unit = self._in_place(anchor, parsed) if parsed else None
            if unit and Similarity(anchor).is_same(unit):
                return _location(anchor, unit, is_same=True)
            if parsed and is_read_differently(anchor, parsed):
                return Location("current", anchor.path, anchor.symbol, unit.line if unit else anchor.line)
            if unit:
                return _location(anchor, unit, is_same=False)
            if anchor.is_raw:
                copies = set(self._copies(anchor)) - {twin.path for twin in anchor.twins}
                if copies and not anchor.crowded:
                    return Location("current", min(copies), anchor.symbol)
            elif found := Search(anchor, self._files, self._finder).successor():
                return _location(anchor, found.unit, is_same=found.is_same)
            change = f"{anchor.symbol} was removed" if file else "the file was removed"
            return Location("gone", anchor.path, anchor.symbol, change=change)

    def clues_in(self, path: str) -> set[int]:
        """The file's clues. An anchor whose code has moved to this file has at least one of them."""
        with self._lock:
            file = self._files.get(path)
        return clues_in_file(path, file.text or "", file.hash) if file else set()

    def symbols_in(self, path: str) -> list[Unit]:
        """The symbols of the file as it is now, which are those that an anchor can be made to."""
        with self._lock:
            file = self._files.get(path)
            parsed = self._files.parsed(file) if file else None
        return list(parsed.symbols.values()) if parsed else []

    def _in_place(self, anchor: Anchor, parsed: Fingerprints) -> Unit | None:
        if not anchor.symbol:
            return parsed.whole
        if anchor.symbol in parsed.symbols or anchor.scheme:
            return parsed.symbols.get(anchor.symbol)
        named = units_named(parsed, anchor.symbol)  # a person may have written a bare name
        return named[0] if len(named) == 1 else None

    def _copies(self, anchor: Anchor) -> list[str]:
        """For an anchor to an unparsed file, the other files that have exactly the same bytes."""
        self._listing = self._listing or list_files(self._workspace)
        sized = (path for path, stamp in self._listing.stamps.items() if stamp[0] == anchor.size)
        files = (self._files.get(path) for path in sorted(sized) if path != anchor.path)
        return [file.path for file in files if file and file.hash == anchor.hash]


class BlindTracker(Tracker):
    """For a caller who may not read the code: no anchor has a state, and none can be made."""

    def __init__(self) -> None:
        """Needs no workspace and no finder, because it never reads a file."""

    def capture(self, path: str, symbol: str = "", line: int = 0) -> Anchor:
        raise PalaceError(NEEDS_CODE)

    def locate(self, anchor: Anchor) -> Location:
        return Location("none", anchor.path, anchor.symbol)

    def clues_in(self, path: str) -> set[int]:
        return set()

    def symbols_in(self, path: str) -> list[Unit]:
        raise PalaceError(NEEDS_CODE)


def _anchor_of(file: File, unit: Unit) -> Anchor:
    masked = snapshots.masked_text(unit)
    snapshot = snapshots.cut(masked)
    return Anchor(
        path=file.path,
        symbol=unit.qualified,
        hash=unit.hash,
        file_hash=file.hash,
        line=unit.line,
        kind=unit.symbol.kind if unit.symbol else "",
        signature=snapshots.signature_of(unit, masked),
        scheme=unit.file.scheme,
        nameless_hash=unit.nameless_hash,
        text_hash=snapshots.text_hash(unit),
        snapshot=snapshot,
        sample=sample_of(masked, unit.qualified) if snapshot != masked else (),
    )


def _location(anchor: Anchor, unit: Unit, *, is_same: bool) -> Location:
    if is_same:
        return Location("current", unit.file.path, unit.qualified, unit.line)
    return Location(
        "changed", unit.file.path, unit.qualified, unit.line, snapshots.describe_change(anchor, unit)
    )
