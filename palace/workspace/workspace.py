"""The folder that Palace works on, with its settings."""

from __future__ import annotations

import os
import threading
from functools import cached_property
from pathlib import Path

from palace.errors import PalaceError
from palace.workspace.config.languages import LanguageRules, declared_language
from palace.workspace.config.nested import NestedGuardrails
from palace.workspace.config.settings import Config, CuratedRoom, load_config, load_rooms
from palace.workspace.discovery import (
    INDEX_FOLDER,
    OUTPUTS_FOLDER,
    PALACE_FOLDER,
    Checkout,
    checkout_at,
    enclosing_checkout,
    locate,
)
from palace.workspace.files.paths import root_relative
from palace.workspace.files.safe_io import (
    is_link,
    is_read_only,
    write_atomically,
    write_failure,
)
from palace.workspace.files.user_cache import spare_index_folder


class Workspace:
    """A project's root and git checkout. Opening one is cheap, because settings are read on first use.

    A server keeps it open for days, in which the folder may be moved or removed. So whatever belongs to the
    project is written through `make_folder` and `write`, which make sure that the project is still there.
    """

    def __init__(self, root: Path, checkout: Checkout | None) -> None:
        self.root = root
        self.inode = os.stat(root).st_ino
        self.checkout = checkout
        self.is_git = checkout is not None
        self.git_common_dir = checkout.common_dir if checkout else None
        self.index_dir = root / INDEX_FOLDER
        if is_read_only(self.index_dir):
            self.index_dir = spare_index_folder(root) or self.index_dir
        self.outputs_dir = root / OUTPUTS_FOLDER
        self._thread = threading.local()

    @property
    def warnings(self) -> list[str]:
        """The warnings raised on this thread, so that one request to a server never sees another's."""
        warnings: list[str] = vars(self._thread).setdefault("warnings", [])
        return warnings

    @property
    def language_rules(self) -> LanguageRules:
        return tuple(self.config.languages.items())

    def declared_language(self, path: str) -> str:
        """Return the name of the language that the settings give a file, or "" if they give it none."""
        return declared_language(self.language_rules, path)

    @classmethod
    def open(cls, root: str | Path | None = None) -> Workspace:
        """Use `root` as given, or else the repository that encloses the current folder."""
        return cls(*locate(root))

    @cached_property
    def config(self) -> Config:
        return load_config(self.root, self.warn)

    @cached_property
    def curated_rooms(self) -> tuple[CuratedRoom, ...]:
        return load_rooms(self.root, self.warn)

    @cached_property
    def guardrails(self) -> NestedGuardrails:
        return NestedGuardrails(self.root, self.config, self.warn)

    @property
    def name(self) -> str:
        return self.config.project.name or os.fsencode(self.root.name).decode(errors="replace") or "root"

    @property
    def worktree_name(self) -> str:
        folder = self.checkout.top if self.checkout else self.root
        return os.fsencode(folder.name).decode(errors="replace")

    def reload(self) -> None:
        """Forget the settings and their warnings, so that a long-lived server sees edits to them."""
        self.require_in_place()
        for cached in ("config", "curated_rooms", "guardrails"):
            self.__dict__.pop(cached, None)
        self.warnings.clear()
        # The folder may have become a repository since it was opened.
        self.checkout = enclosing_checkout(self.root)
        self.is_git = self.checkout is not None
        self.git_common_dir = self.checkout.common_dir if self.checkout else None

    def require_in_place(self) -> None:
        """Fail unless the root is still the folder that was opened, and still in the checkout that it had."""
        try:
            is_same_folder = os.stat(self.root).st_ino == self.inode
        except OSError:
            is_same_folder = False
        if not is_same_folder or (self.checkout and not checkout_at(self.checkout.top)):
            raise PalaceError(
                "The project's folder or its git repository was moved, removed or replaced after Palace "
                "opened it. Nothing was written. Start Palace again where the project is now."
            )

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def relative(self, spelling: str) -> str:
        """Return the path from the root, with `/`. The root itself is "". The path need not exist."""
        return root_relative(self.root, spelling)

    def can_save(self, what: str) -> bool:
        """Say whether an answer can be saved as a file, and warn if not. The answer is still given."""
        if read_only := is_read_only(self.outputs_dir):
            self.warn(f"The {what} was not saved, because {self.outputs_dir} can't be written.")
        return not read_only

    def refuse_links_to(self, folder: Path) -> None:
        for path in (self.root / PALACE_FOLDER, folder, *folder.parents):
            if (path == folder or self.root in path.parents) and is_link(path):
                raise PalaceError(
                    f"{path} is a symlink, and Palace won't follow one. "
                    "Remove it, or replace it with a real folder."
                )

    def ensure_generated(self, folder: Path) -> None:
        """Create a folder for generated files that keeps itself out of `git status`."""
        self.refuse_links_to(folder)
        self.make_folder(folder)
        if not os.path.lexists(folder / ".gitignore"):
            self.write(folder / ".gitignore", b"*\n")

    def make_folder(self, folder: Path) -> None:
        """Create a folder for the project's data. The root and git's directory are never made again."""
        self.require_in_place()
        tops = [top for top in (self.git_common_dir, self.root) if top and folder.is_relative_to(top)]
        try:
            if not tops:
                folder.mkdir(parents=True, exist_ok=True)
                return
            # One level at a time, so that this fails if the project goes after the check above.
            level = tops[0]
            for part in folder.relative_to(level).parts:
                level /= part
                level.mkdir(exist_ok=True)
        except OSError as error:
            raise write_failure(folder, error) from error

    def write(self, file: Path, data: bytes) -> None:
        """Write one of the project's files atomically, and create its folder if needed."""
        self.make_folder(file.parent)
        write_atomically(file, data, make_folders=False)
