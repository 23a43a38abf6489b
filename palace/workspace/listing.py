"""Which files there are, and a cheap sign of whether each has changed.

Every command runs this, so the loop over files uses plain strings and one `lstat` each.
"""

import marshal
import os
import stat
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from palace.workspace.discovery import CONFIG_PATH, PALACE_FOLDER, checkout_at
from palace.workspace.files.globs import Globs
from palace.workspace.files.including import clones_in, included_names
from palace.workspace.files.paths import printable_name
from palace.workspace.files.reading import MACHINE_ERRORS, SkipReason
from palace.workspace.files.safe_io import is_link, lstat_inside
from palace.workspace.files.walking import walk
from palace.workspace.git.command import GitError, run_git, split_nul, start_git_names
from palace.workspace.secrets.names import is_secret_file
from palace.workspace.workspace import Workspace

Stamp = tuple[int, int, int, int]
"""Size, inode, mtime and ctime in nanoseconds. Each fits a signed 64-bit integer."""

# An edit within one tick of the file system's clock leaves the times as they were.
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_000_000_000
_UNTRUSTED = -1
_INT64_MAX = 2**63 - 1
_NEVER_ENTERED = {"", "..", ".git", PALACE_FOLDER}


@dataclass
class FileListing:
    """The project's files at one moment: a stamp for each that may be indexed, and a reason for the rest."""

    stamps: dict[str, Stamp]
    skipped: dict[str, SkipReason]
    started_ns: int = field(default_factory=time.time_ns, compare=False)

    def distrust(self, paths: list[str]) -> None:
        """Change these files' stamps, so that the next comparison with the index hashes them."""
        for path in paths:
            size, inode, mtime, _ = self.stamps[path]
            self.stamps[path] = (size, inode, mtime, time.time_ns())

    def stamp_to_keep(self, path: str) -> Stamp:
        """Return the stamp to store. One that is too recent to trust is altered so that it never matches."""
        size, inode, mtime, ctime = self.stamps[path]
        return size, inode, mtime, _UNTRUSTED if is_too_recent(self.started_ns, mtime, ctime) else ctime

    def to_bytes(self) -> bytes:
        """Encode the listing for another of the user's own processes."""
        skipped = {path: reason.value for path, reason in self.skipped.items()}
        return marshal.dumps((self.stamps, skipped, self.started_ns))

    @staticmethod
    def from_bytes(data: bytes) -> "FileListing | None":
        """Decode what `to_bytes` gave. Return None if it was cut short."""
        try:
            stamps, skipped, started_ns = marshal.loads(data)
        except (EOFError, ValueError):
            return None
        return FileListing(stamps, {path: SkipReason(reason) for path, reason in skipped.items()}, started_ns)


prefetch: ContextVar[Callable[[Path], FileListing | None]] = ContextVar("prefetch", default=lambda _: None)
"""Gives a listing of a root that was begun earlier, if there is one. Only `cli/head_start.py` sets it."""


def list_files(workspace: Workspace, names: list[str] | None = None) -> FileListing:
    """List the files that git tracks or would add and the included ones, unless excluded or do-not-touch.

    `names` is what `git_names` gives for the root, if the caller has that already.
    """
    if prefetched := prefetch.get()(workspace.root):
        return prefetched
    lister = _Lister(workspace, workspace.config.exclude, workspace.guardrails.do_not_touch_globs)
    lister.add_root(names)
    lister.apply_nested_guardrails()
    return lister.listing


def git_names(folder: Path) -> list[str]:
    """Return the names of the files under a folder that git tracks or would add."""
    return start_git_names(folder)()


def every_path(workspace: Workspace) -> list[str]:
    """List all files, even excluded, do-not-touch and skipped ones. Checks use this; answers must not."""
    lister = _Lister(workspace, (), ())
    lister.add_root()
    return [*lister.listing.stamps, *lister.listing.skipped]


def excluded_paths(workspace: Workspace) -> list[str]:
    """List the files that the `exclude` setting hides, so that an answer can say that it left them out."""
    if not (excluded := Globs(workspace.config.exclude)):
        return []
    return [path for path in every_path(workspace) if excluded.match(path)]


def ignored_clones(workspace: Workspace) -> list[str]:
    """List the clones that stay out only because git ignores them. This asks git again, so few callers do."""
    if workspace.checkout is None:
        return []
    try:
        names = split_nul(run_git(workspace.root, "ls-files", "-oiz", "--exclude-standard", "--directory"))
    except GitError:
        return []
    folders = (name[:-1] for name in names if name.endswith("/") and name != "./")
    clones = {clone for folder in folders for clone in clones_in(workspace.root, folder)}
    config = workspace.config
    settled = [Globs(g) for g in (config.include, config.exclude, config.guardrails.do_not_touch_globs)]
    return sorted(printable_name(c) for c in clones if not any(g.match(f"{c}/.git") for g in settled))


def stamp_of(root: Path, path: str) -> Stamp | None:
    """Return a file's stamp, or None unless it is a regular file that is reached without a symlink."""
    try:
        status = lstat_inside(root, path)
    except OSError:
        return None
    return stamp_from(status) if stat.S_ISREG(status.st_mode) else None


def is_too_recent(seen_ns: int, mtime: int, ctime: int) -> bool:
    """Say whether a file was changed so shortly before `seen_ns` that its stamp can't be trusted.

    A second edit within the same tick of the file system's clock would leave both times as they are.
    """
    tick = _FINE_TICK_NS if ctime % 1_000_000_000 else _COARSE_TICK_NS
    return abs(seen_ns - mtime) < tick or ctime > seen_ns - tick


def stamp_from(status: os.stat_result) -> Stamp:
    modified = status.st_mtime_ns
    if not -_INT64_MAX <= modified <= _INT64_MAX:
        modified &= _INT64_MAX
    return status.st_size, status.st_ino & _INT64_MAX, modified, status.st_ctime_ns & _INT64_MAX


class _Lister:
    def __init__(self, workspace: Workspace, excluded: tuple[str, ...], hidden: tuple[str, ...]) -> None:
        self.listing = FileListing({}, {})
        self._workspace = workspace
        self._base = os.path.join(workspace.root, "")
        self._excluded = Globs(excluded)
        self._hidden = Globs(hidden)
        self._enterable = {"": True}
        self._entered: set[str] = set()
        self._may_be_guarded: set[str] = set()
        """Folders whose files were listed without entering the repository that may hold them."""

    def add_root(self, names: list[str] | None = None) -> None:
        self._add_names("", self._names("", names))
        included = included_names(self._workspace.root, self._workspace.config.include)
        self._add_names("", [name for name in included if name not in self.listing.stamps])
        self._may_be_guarded.update(name.rpartition("/")[0] for name in included)

    def apply_nested_guardrails(self) -> None:
        """Drop the files that the settings of a nested repository make do-not-touch."""
        guardrails = self._workspace.guardrails
        folders = self._entered | self._may_be_guarded
        if guarded := tuple(f"{folder}/" for folder in folders if guardrails.hides_files_in(folder)):
            for files in (self.listing.stamps, self.listing.skipped):
                for path in [path for path in files if path.startswith(guarded) and guardrails.hidden(path)]:
                    del files[path]

    def _add_names(self, prefix: str, names: list[str]) -> None:
        """Add names from the root (""), or from a nested repository ("libs/name/")."""
        has_globs = bool(self._excluded or self._hidden)
        folders, enterable, stamps, base = [], self._enterable, self.listing.stamps, self._base
        for name in names:
            path = prefix + name
            folder, _, file = path.rpartition("/")
            # Git ends the name of a nested repository with a slash, which leaves `file` empty.
            if not file and self._can_enter(folder):
                self._add_nested(folder)
            if file in _NEVER_ENTERED or not (enterable.get(folder) or self._can_enter(folder)):
                # Git goes on listing the files of a folder that it tracked before that became a repository.
                if path.endswith(f"/{CONFIG_PATH}"):
                    self._may_be_guarded.add(path.removesuffix(f"/{CONFIG_PATH}"))
                continue
            if has_globs and self._left_out(path):
                continue
            try:
                status = os.lstat(base + path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                if error.errno in MACHINE_ERRORS and not _reason_to_skip(path, stat.S_IFREG):
                    stamps[path] = (0, 0, 0, time.time_ns())  # matches nothing, so the file is read
                else:
                    self._skip(path, SkipReason.UNREADABLE)
                continue
            if stat.S_ISDIR(status.st_mode):
                folders.append(name)
            elif reason := _reason_to_skip(path, status.st_mode):
                self._skip(path, reason)
            else:
                stamps[path] = stamp_from(status)
        if folders:
            self._add_submodules(prefix, folders)

    def _names(self, prefix: str, names: list[str] | None) -> list[str]:
        folder, checkout = self._workspace.root / prefix, self._workspace.checkout
        if top := folder if prefix else checkout and checkout.top:
            try:
                names = names or git_names(folder)
                # A root that the enclosing repository ignores is, to its user, a plain folder.
                if folder == top or any(name != "./" for name in names):
                    return names
            except GitError as error:
                self._workspace.warn(f"Files were listed without git's help. {error}")
        return walk(folder)

    def _add_submodules(self, prefix: str, folders: list[str]) -> None:
        """Git lists a folder either as a submodule or because a tracked file was replaced by it."""
        try:
            entries = split_nul(run_git(self._workspace.root / prefix, "ls-files", "-sz", "--", *folders))
        except GitError:
            return
        for name in sorted({entry.partition("\t")[2] for entry in entries if entry.startswith("160000 ")}):
            path = prefix + name
            checkout = checkout_at(self._workspace.root / path)
            if name not in folders:
                continue
            if checkout:
                self._add_nested(path)
            elif not self._left_out(f"{path}/.git"):
                self._skip(path, SkipReason.SUBMODULE)

    def _add_nested(self, path: str) -> None:
        """List a submodule or a clone by its own ignore rules. A second worktree would only repeat files."""
        checkout = checkout_at(self._workspace.root / path)
        if not checkout or path == "." or path in self._entered:
            return
        self._entered.add(path)
        if not checkout.is_linked_worktree:
            self._add_names(f"{path}/", self._names(f"{path}/", None))
        elif not self._left_out(f"{path}/.git"):
            self._skip(path, SkipReason.NESTED_WORKTREE)

    def _can_enter(self, folder: str) -> bool:
        """Say whether a folder's files may be listed. Git still names those of one that became a symlink."""
        known = self._enterable.get(folder)
        if known is None:
            parent, _, name = folder.rpartition("/")
            known = name not in _NEVER_ENTERED and self._can_enter(parent)
            known = self._enterable[folder] = known and not is_link(self._base + folder)
        return known

    def _left_out(self, path: str) -> bool:
        return bool(self._excluded.match(path) or self._hidden.match(path))

    def _skip(self, path: str, reason: SkipReason) -> None:
        self.listing.skipped[printable_name(path)] = reason


def _reason_to_skip(path: str, mode: int) -> SkipReason | None:
    if not stat.S_ISREG(mode):
        return SkipReason.SYMLINK if stat.S_ISLNK(mode) else SkipReason.UNREADABLE
    if not path.isascii() and printable_name(path) != path:
        return SkipReason.BAD_NAME
    return SkipReason.SECRET if is_secret_file(path) else None
