"""Erasing a record for good, from every place in which Palace keeps it or something made from it."""

import shutil

from palace.errors import PalaceError
from palace.memory.markdown.linked_folders import DOCUMENT
from palace.memory.markdown.spare_notes import remove_spares
from palace.memory.memory import Memory
from palace.memory.meta import NoteMeta
from palace.memory.records import COPIES, NOTES_FOLDER, Record
from palace.memory.storage import locations
from palace.memory.storage.postgres_vectors import erase_vectors
from palace.memory.storage.sqlite import SqliteDatabase
from palace.memory.storage.store import Change, Store
from palace.workspace.clock import timestamp
from palace.workspace.files.safe_io import write_failure


def forget(memory: Memory, record: Record) -> None:
    """Erase a record. Nothing is erased unless the caller may write everywhere that it is kept."""
    is_file = record.space == COPIES
    if is_file and (record.kind == DOCUMENT or memory.view.principal):
        raise PalaceError(
            f"{record.id} is the file {NoteMeta.of(record).source}, which Palace can't delete from here. "
            "Delete it yourself."
        )
    # An import can leave one id in several stores.
    held = {store: own for store in memory.stores(personal=True) if (own := store.get(record.id))}
    for store, own in held.items():
        store.require_writable(own.path)
    # The project's store also keeps the links of team notes and personal ones.
    shared = memory.shared
    is_linked = shared.links(sources=[record.id], limit=1) or shared.links(target=record.id, limit=1)
    stores = list(dict.fromkeys([*held, shared] if is_linked else held))
    if is_file:
        _remove_file(memory, record)
    for store in stores:
        store.erase(record.id)
    if is_file:
        memory.refresh_copies()  # the manifest holds the file's name, which is the note's first words
    for store in stores:
        _remove_traces(memory, store, record.id)


def _remove_file(memory: Memory, record: Record) -> None:
    workspace, source = memory.workspace, NoteMeta.of(record).source
    file = workspace.root / source
    workspace.refuse_links_to(file.parent)
    try:
        remove_spares(workspace, source.removeprefix(f"{NOTES_FOLDER}/"), record.id)
        file.unlink(missing_ok=True)
    except OSError as error:
        raise write_failure(file, error) from error


def _remove_traces(memory: Memory, store: Store, record_id: str) -> None:
    database = store.database
    logged = Change(timestamp(), store.actor, "forget", record_id, "")
    if not isinstance(database, SqliteDatabase):
        erase_vectors(database, store.key, record_id)
        store.log(logged)
        return
    # A table of vectors keeps deleted rows in its old versions, and the folders' names don't say which store
    # or model they are for. So they all go, and the next search by meaning makes those that it needs.
    vectors = locations.vector_folder(database.file, store.key).parent
    for folder in vectors.glob("*/"):
        shutil.rmtree(folder, ignore_errors=True)
        if folder.exists():
            memory.workspace.warn(f"The vectors in {folder} could not be deleted. Delete that folder.")
    try:
        database.compact()
        store.log(logged)  # this write also replaces the spare copy with one of the compacted file
        database.empty_log()
    except PalaceError as error:
        raise PalaceError(
            f"{record_id} was deleted, but its text may remain in unused parts of {database.file} until "
            f"another note is forgotten. {error}"
        ) from error
