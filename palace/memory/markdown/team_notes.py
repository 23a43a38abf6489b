"""Copies of the notes in .palace/notes, and changes to those files."""

import hashlib
import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from palace.errors import PalaceError
from palace.memory.admission import admit
from palace.memory.anchors.anchor import Anchor
from palace.memory.anchors.tracker import Tracker
from palace.memory.markdown.manifest import Entry, Manifest, Summary
from palace.memory.markdown.markdown_folder import read_markdown
from palace.memory.markdown.note_format import AnchorEntry, NoteFile, parse, render
from palace.memory.markdown.spare_notes import save_spare
from palace.memory.meta import NoteMeta
from palace.memory.records import ABOUT, NOTES_FOLDER, NOTES_PATH, Link, Record
from palace.memory.storage.store import Store
from palace.workspace.clock import timestamp_of
from palace.workspace.secrets.masking import mask_secrets
from palace.workspace.workspace import Workspace

NAME_LENGTH = 48


class Mirror(NamedTuple):
    """What it takes to keep the searchable copies in step with a checkout's Markdown files."""

    workspace: Workspace
    copies: Store
    tracker: Tracker
    """Completes the anchors of team notes, whose files hold only a path, a symbol and a hash."""


def copy_notes(mirror: Mirror, stamps: dict[str, str]) -> Summary:
    """Copy the notes whose stamps differ from the manifest. The caller holds the transaction."""
    manifest = Manifest(mirror.copies)
    before = manifest.entries(NOTES_PATH)
    entries = {name: before[name] for name in stamps if name in before and before[name].stamp == stamps[name]}
    notes: dict[str, tuple[NoteFile, float]] = {}
    for name in stamps.keys() - entries.keys():
        entries[name] = _read(mirror, name, stamps[name], notes)
    ids = _assign_ids(entries)
    for name in ids.keys() - notes.keys():
        if entries[name].ids != [ids[name]]:
            entries[name] = _read(mirror, name, stamps[name], notes)
    outdated = [i for name, entry in before.items() if entries.get(name) is not entry for i in entry.ids]
    outdated += [ids[name] for name in notes]
    known = defaultdict(list)
    for link in mirror.copies.links(sources=outdated):
        known[link.source].append(link)
    mirror.copies.delete(outdated)
    for name, (note, modified) in sorted(notes.items()):
        links = [_link(mirror, ids[name], place, known[ids[name]]) for place in note.anchor]
        mirror.copies.restore(_record(replace(note, id=ids[name]), name, modified), links)
        entries[name].ids = [ids[name]]
    return manifest.save(NOTES_PATH, entries, _problems(entries, ids))


def write_note(mirror: Mirror, record: Record, anchors: list[Link]) -> None:
    folder = mirror.workspace.root / NOTES_FOLDER
    admit(record)
    note, copy = NoteFile.of(record, anchors), mirror.copies.get(record.id)
    if (source := NoteMeta.of(record).source) and not copy:
        raise PalaceError(f"{source} has gone or changed just now. Look the note up again.")
    name = NoteMeta.of(copy).source.removeprefix(f"{NOTES_FOLDER}/") if copy else _free_name(mirror, record)
    if os.path.realpath(folder / name) != str(folder / name):
        raise PalaceError(f"{folder / name} lies behind a symlink, and Palace won't write through one.")
    try:
        if copy:
            old_text = read_markdown(folder, name)[0]
            shown = NoteFile.of(copy, mirror.copies.links(sources=[copy.id], relation=ABOUT)[::-1])
            if sorted(shown.anchor) == sorted(note.anchor):
                note.anchor = shown.anchor
            text = render(note, old_text, shown)
        else:
            text = render(note)
        parse(text)
    except PalaceError as error:
        raise PalaceError(f"Can't write {NOTES_FOLDER}/{name}, as {error}. Nothing was changed.") from error
    uses_crlf = copy and (folder / name).read_bytes().endswith(b"\r\n")
    mirror.workspace.write(folder / name, (text.replace("\n", "\r\n") if uses_crlf else text).encode())
    save_spare(mirror.workspace, name, text.encode())


def _read(mirror: Mirror, name: str, stamp: str, notes: dict[str, tuple[NoteFile, float]]) -> Entry:
    try:
        text, modified = read_markdown(mirror.workspace.root / NOTES_FOLDER, name)
        notes[name] = parse(text), modified
    except PalaceError as error:
        return Entry(stamp, problem=mask_secrets(str(error)))
    return Entry(stamp, claimed_id=notes[name][0].id)


def _assign_ids(entries: dict[str, Entry]) -> dict[str, str]:
    """Give each file an id: the one that it states, or else one derived from its name.

    If two files state the same id, the shorter name keeps it, because a duplicated file usually gets a longer
    name.
    """
    names = sorted((name for name, entry in entries.items() if not entry.problem), key=lambda n: (len(n), n))
    owners = {entries[name].claimed_id: name for name in reversed(names) if entries[name].claimed_id}
    ids = {name: claimed for claimed, name in owners.items()}
    for name in names:
        derived = name
        while name not in ids:
            derived = f"n_{hashlib.sha256(derived.encode()).hexdigest()[:12]}"
            if derived not in owners:
                ids[name] = derived
    return ids


def _problems(entries: dict[str, Entry], ids: dict[str, str]) -> list[str]:
    owners = {note_id: name for name, note_id in ids.items()}
    return [
        f"{NOTES_FOLDER}/{name} was left out of memory: {entry.problem}."
        if entry.problem
        else f"{NOTES_FOLDER}/{name} has the same id as {owners[entry.claimed_id]}, so it goes by "
        f"{ids[name]}. Remove its id line."
        for name, entry in sorted(entries.items())
        if entry.problem or entry.claimed_id not in ("", ids[name])
    ]


def _record(note: NoteFile, name: str, modified: float) -> Record:
    symbol = note.anchor[0].symbol if note.anchor else ""
    labels = NoteMeta.entries(tags=note.tags, rationale=note.rationale, symbol=symbol)
    meta = {key: value for key, value in note.meta.items() if key not in labels}
    meta |= {key: value for key, value in labels.items() if value}
    return Record(
        id=note.id,
        path=NOTES_PATH,
        kind=note.kind,
        body=mask_secrets(note.body, name),
        meta=_masked(meta) | NoteMeta.entries(source=f"{NOTES_FOLDER}/{name}"),
        status=note.status,
        scope=note.scope,
        confidence=note.confidence,
        created_at=timestamp_of(modified),
        updated_at=timestamp_of(modified),
        used_at=timestamp_of(modified),
    )


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return mask_secrets(value) if isinstance(value, str) else value


def _link(mirror: Mirror, note_id: str, place: AnchorEntry, known: list[Link]) -> Link:
    """Complete an anchor from a note's file, which holds only a path, a symbol and a hash.

    The rest comes from a link that is already known, or from the code if that still has the same hash.
    """
    for link in known:
        is_same_place = link.target == place.path and f".{link.symbol}".endswith(f".{place.symbol}")
        if is_same_place and link.detail and place.hash in ("", link.hash):
            return link
    with suppress(PalaceError):
        anchor = mirror.tracker.capture(place.path, place.symbol)
        if place.hash in ("", anchor.hash):
            return anchor.to_link(note_id)
    return Anchor(path=place.path, symbol=place.symbol, hash=place.hash).to_link(note_id)


def _free_name(mirror: Mirror, record: Record) -> str:
    """A file name from the note's first words and the end of its id, so that branches don't pick the same."""
    words = "-".join(re.findall(r"[^\W_]+", record.body[: 4 * NAME_LENGTH].lower()))
    stem = words if len(words) <= NAME_LENGTH else words[: NAME_LENGTH + 1].rsplit("-", 1)[0]
    name = f"{stem or record.kind}-{re.sub(r'[^0-9a-z]', '', record.id)[-4:]}.md"
    while os.path.lexists(mirror.workspace.root / NOTES_FOLDER / name):
        name = f"{stem or record.kind}-{os.urandom(4).hex()}.md"
    return name
