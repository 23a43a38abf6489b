"""The databases that one checkout uses, opened once for all of a process's callers."""

import os
import threading
from contextlib import closing, suppress
from functools import cached_property, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from palace.errors import PalaceError
from palace.memory.access import View
from palace.memory.records import PROJECT
from palace.memory.storage import locations
from palace.memory.storage.merging import move_over
from palace.memory.storage.spare_copy import keeping_spare
from palace.memory.storage.sql import Database
from palace.memory.storage.sqlite import SqliteDatabase
from palace.memory.storage.store import Store
from palace.workspace.git.remotes import normalised, remotes
from palace.workspace.workspace import Workspace

_POSTGRES_BACKEND = "palace.memory.storage.postgres"
"""Loaded by name, because it is built on psycopg, which only the `postgres` extra installs."""


class Databases:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._url = locations.team_url()
        # Per worktree, because each branch has its own notes; beside the index, because it is rebuildable.
        self.copies = SqliteDatabase(
            workspace.index_dir / "notes.db", workspace.ensure_generated, rebuildable=True
        )
        self._shared: Database | None = None
        self._lock = threading.Lock()

    @cached_property
    def personal(self) -> SqliteDatabase:
        return SqliteDatabase(locations.home() / locations.FILE_NAME, locations.make_folder)

    @property
    def shared(self) -> Database:
        """The project's SQLite file, or the team's PostgreSQL."""
        with self._lock:
            self._shared = (self._shared or self._postgres()) if self._url else self._sqlite()
            return self._shared

    def store_for(self, view: View) -> Store:
        """The view's space in the shared database, with the rights of the view's principal."""
        database, key, who = self.shared, self.key_of(view.space), view.principal
        access, actor = (who.access_to(key), who.name) if who else (None, "")
        return Store(database, PROJECT, key=key, access=access, actor=actor)

    def key_of(self, space: str) -> str:
        """The key under which the shared database keeps a space. Only the project's own space varies by
        project.
        """
        if space != PROJECT:
            return f"space:{space}"
        key = locations.project_space(self._workspace)
        return f"{key} {self._identity}" if self._url else key

    def close(self) -> None:
        for database in filter(None, (self._shared, vars(self).get("personal"), self.copies)):
            database.close()

    @cached_property
    def _identity(self) -> str:

        chosen = os.environ.get("PALACE_PROJECT", "").strip()
        for name in [normalised(chosen)] if chosen else remotes(self._workspace):
            return name
        raise PalaceError(
            "Team memory knows a project by its git remote, and this one has none. "
            "Add one, or give every clone the same name in PALACE_PROJECT."
        )

    def _postgres(self) -> Database:
        if not self._url.startswith(("postgresql://", "postgres://")):
            raise PalaceError("PALACE_MEMORY_URL must start with postgresql://. Mend it, or unset it.")
        if not find_spec("psycopg"):
            raise PalaceError(
                "PALACE_MEMORY_URL is set. Install Palace with its `postgres` extra, or unset it."
            )
        database: Database = import_module(_POSTGRES_BACKEND).PostgresDatabase(self._url)
        return database

    def _sqlite(self) -> Database:
        """Open the project's SQLite file. The path is checked on every use, because `git init` changes it."""
        workspace, file = self._workspace, locations.project_file(self._workspace)
        if not workspace.is_git:
            workspace.refuse_links_to(file.parent)
            # Checked on every use, because a write to a new, empty file would replace the spare copy.
            self._recover_spare(file)
        if isinstance(self._shared, SqliteDatabase):
            if self._shared.file == file:
                return self._shared
            self._shared.close()
        if workspace.is_git:
            self._recover_spare(file)
            database = self._open(file)
            self._adopt_plain_memory(database)
            return database
        database = self._open(file)
        database.around_write = partial(keeping_spare, workspace)
        if file.exists() and not locations.spare_file(workspace).exists():
            # An empty write makes the copy. If it fails, so will the next real one, which says why.
            with suppress(PalaceError), database.impatient(), database.transaction():
                pass
        return database

    def _open(self, file: Path) -> SqliteDatabase:
        workspace = self._workspace
        return SqliteDatabase(file, workspace.make_folder if workspace.is_git else workspace.ensure_generated)

    def _recover_spare(self, file: Path) -> None:
        """If the memory in the project's folder has been deleted, merge its spare copy into `file`."""
        plain, spare = locations.plain_file(self._workspace), locations.spare_file(self._workspace)
        if os.path.exists(spare) and not os.path.lexists(plain):
            with (
                closing(SqliteDatabase(spare, locations.make_folder)) as old,
                closing(self._open(file)) as new,
            ):
                move_over(old, Store(new, self.key_of(PROJECT)))
            self._workspace.warn(f"{plain} had been deleted, so memory was restored from its spare copy.")
            if self._shared:
                self._shared.close()
                self._shared = None

    def _adopt_plain_memory(self, database: SqliteDatabase) -> None:
        """Move what was stored before the folder became a repository into the database under
        git's directory.
        """
        plain = locations.plain_file(self._workspace)
        if plain.exists() and plain.resolve() == plain:
            try:
                if locations.is_tracked(plain):
                    raise PalaceError("it came with the repository, so it isn't trusted. Delete it.")
                with closing(SqliteDatabase(plain, self._workspace.make_folder)) as old:
                    move_over(old, Store(database, self.key_of(PROJECT)))
                SqliteDatabase(locations.spare_file(self._workspace), locations.make_folder).remove_files()
            except PalaceError as error:
                self._workspace.warn(f"{plain} was not taken into memory: {error}")
