"""Install and uninstall: which files are edited, and what counts as Palace's own in them."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from palace.agents.install import undo_records
from palace.agents.install.additions import Addition, Rules
from palace.agents.install.clients import CLIENTS, NAMES, Client, named
from palace.agents.install.hook_entries import hooks_of
from palace.agents.install.rules_files import hidden_by, rules_file
from palace.agents.install.servers import PATH_REMEDY, configured_entry, lost_variables, on_path, server_for
from palace.agents.install.settings_file import SettingsFile, printable, real_path, shown_path
from palace.agents.install.undo_records import UndoRecord
from palace.errors import PalaceError
from palace.workspace.files.safe_io import write_atomically, write_failure
from palace.workspace.secrets.masking import mask_secrets
from palace.workspace.workspace import Workspace
from palace_outputs.documents.setup import Action, FileEdit, SetupReport

# Takes a file's text and returns the new one, with a note if something was left as it is.
Step = Callable[[Addition, str, UndoRecord], tuple[str, str | None]]


@dataclass
class _Target:
    spelling: str
    clients: list[str]
    additions: Callable[[str], Sequence[Addition]]
    """Takes the file's text, and returns what belongs in the file."""


def install(workspace: Workspace, names: Sequence[str], *, dry_run: bool = False) -> SetupReport:
    root = workspace.root
    clients = named(names) or [client for client in CLIENTS if client.is_found(root)]
    if not clients:
        raise PalaceError(f"Found no editor or agent to set up. Name one: {NAMES}.")
    files: list[FileEdit] = []
    ready = []
    for client in clients:
        settings, *hooks = _settings(client, root)
        files.append(_edit(root, settings, _add, dry_run))
        # Hooks and rules would send an agent to tools that it doesn't have.
        if files[-1].action != "refused":
            ready.append(client)
            files += [_edit(root, target, _add, dry_run) for target in hooks]
    rules = _rules(root, ((client, rules_file(client, root)) for client in ready if client.rules))
    for path, target in rules.items():
        hidden = hidden_by(name := target.spelling, root)
        if hidden is None:
            files.append(_edit(root, target, _add, dry_run))
        elif path.exists():
            workspace.warn(
                f"{name} holds only Palace's block, and hides {hidden} from Zed. "
                f"Delete it, or copy your rules into it."
            )
        else:
            workspace.warn(
                f"{name} was not created for {', '.join(target.clients)}, because it would hide {hidden} "
                f"from Zed. Copy or link {hidden} to {name}, and install again."
            )
    if not on_path() and not all(client.is_personal for client in ready):
        workspace.warn(f"The project's files run `palace`, which is not on PATH. {PATH_REMEDY}")
    steps = [f"In {client.name}, {client.next_step}." for client in ready]
    steps += [
        f"In {client.name}, add {', '.join(lost)} to the entry's `env`, as it doesn't see your shell's."
        for client in ready
        if (lost := lost_variables(client, client.forwarding)) and "PALACE_MEMORY_URL" in lost
    ]
    steps += ["`palace doctor` checks the result."] if ready else []
    return SetupReport(command="install", dry_run=dry_run, files=files, next_steps=[] if dry_run else steps)


def uninstall(workspace: Workspace, names: Sequence[str], *, dry_run: bool = False) -> SetupReport:
    root = workspace.root
    clients = named(names) or list(CLIENTS)
    set_up = {client.name: client for client in CLIENTS if _is_set_up(client, root)}
    staying = [client for client in set_up.values() if client not in clients]
    needed = {real_path(root, rules_file(client, root)) for client in staying if client.rules}
    rules = _rules(root, ((c, name) for c in clients for name in c.rules if os.path.isfile(root / name)))
    for target in rules.values():
        target.clients = [name for name in target.clients if name in set_up]
    targets = [target for client in clients for target in _settings(client, root)]
    targets += [target for path, target in rules.items() if path not in needed]
    files = [_edit(root, target, _remove, dry_run) for target in targets]
    files = [file for file in files if file.action != "unchanged" or file.notes]
    return SetupReport(command="uninstall", dry_run=dry_run, files=files, next_steps=[])


def _settings(client: Client, root: Path) -> list[_Target]:
    """Return the file with the server's entry, and then the file with the hooks if that is another."""
    hooks = hooks_of(client.hooks) if client.hooks else []
    if client.hooks and client.hooks.file != client.file:
        return [
            _Target(client.file, [client.name], lambda text: [server_for(client, root, text)]),
            _Target(client.hooks.file, [client.name], lambda _: hooks),
        ]
    return [_Target(client.file, [client.name], lambda text: [server_for(client, root, text), *hooks])]


def _rules(root: Path, readers: Iterable[tuple[Client, str]]) -> dict[Path, _Target]:
    """Group the clients' rules files by real path, because one is often a symlink to another."""
    targets: dict[Path, _Target] = {}
    for client, spelling in readers:
        target = targets.setdefault(real_path(root, spelling), _Target(spelling, [], lambda _: [Rules()]))
        if client.name not in target.clients:
            target.clients.append(client.name)
    return targets


def _is_set_up(client: Client, root: Path) -> bool:
    try:
        return configured_entry(client, root) is not None
    except PalaceError:
        return False


def _add(addition: Addition, text: str, undo: UndoRecord) -> tuple[str, str | None]:
    label, present = addition.label, addition.find(text)
    if present is not None:
        if label not in undo.added:
            undo.found.add(label)
        if present == addition.value:
            return text, None
        if present not in (addition.former, undo.added.get(label)):
            return text, f"Kept your own {label}. To get the standard one, delete it and install again."
        text = addition.remove(text, undo)  # Ours, from another version or another place.
    undo.found.discard(label)
    undo.added[label] = addition.value
    return addition.insert(text, undo), None


def _remove(addition: Addition, text: str, undo: UndoRecord) -> tuple[str, str | None]:
    label, present = addition.label, addition.find(text)
    if present is not None:
        if label in undo.found:
            return text, f"Kept the {label}, which was there before install. Delete it by hand if you wish."
        # With no undo record, as in a clone, only what install would write is known to be Palace's.
        if present not in (addition.value, addition.former, undo.added.get(label)):
            return text, f"Kept the {label}, because it was edited. Delete it by hand if you wish."
        text = addition.remove(text, undo)
    undo.found.discard(label)
    undo.added.pop(label, None)
    return text, None


def _edit(root: Path, target: _Target, step: Step, dry_run: bool) -> FileEdit:
    report = partial(FileEdit, path=shown_path(root, target.spelling), clients=target.clients)
    try:
        file = SettingsFile.read(root, target.spelling)
        undo = undo_records.load(file.path) if file.exists else _undo_record_for_new(root, file.path)
        text, notes = file.text, []
        for addition in target.additions(text):
            text, note = step(addition, text, undo)
            notes += [note] if note else []
        action = _action(file, text, undo)
        if action != "unchanged" and file.exists and not os.access(file.path, os.W_OK):
            raise PalaceError("It is read-only. Make it writable.")
        if not dry_run:
            _write(file, text, action, undo)
    except PalaceError as error:
        # A file that can't be read is no failure of an uninstall that never had a part in it.
        if step is _remove and not undo_records.load(real_path(root, target.spelling)).added:
            return report(action="unchanged", notes=[printable(str(error))])
        return report(action="refused", notes=[printable(str(error))])
    return report(action=action, notes=notes, diff=_diff(file, text) if dry_run else "")


def _undo_record_for_new(root: Path, path: Path) -> UndoRecord:
    """A folder that install made for another file counts as made for this one too. The last file to go
    removes it.
    """
    others = (real_path(root, target.spelling) for client in CLIENTS for target in _settings(client, root))
    made = {folder for file in others for folder in file.parents[: undo_records.load(file).made_folders]}
    own = list(takewhile(lambda folder: folder in made or not os.path.lexists(folder), path.parents))
    return UndoRecord(made_file=True, made_folders=len(own))


def _action(file: SettingsFile, text: str, undo: UndoRecord) -> Action:
    if text == file.text:
        return "unchanged"
    if not file.exists:
        return "created"
    return "deleted" if undo.made_file and not text.strip() else "updated"


def _write(file: SettingsFile, text: str, action: Action, undo: UndoRecord) -> None:
    before = undo_records.load(file.path)
    # The undo record goes first: if it can't be kept, the edit is not made.
    undo_records.save(file.path, undo)
    try:
        if action == "deleted":
            _delete(file.path, undo.made_folders)
        elif action != "unchanged":
            write_atomically(file.path, file.encoded(text))
    except PalaceError:
        undo_records.save(file.path, before)
        raise


def _delete(path: Path, made_folders: int) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise write_failure(path, error) from error
    with suppress(OSError):  # One that holds something else by now stays.
        for folder in path.parents[:made_folders]:
            folder.rmdir()


def _diff(file: SettingsFile, text: str) -> str:
    old, new = (
        re.split(r"\r\n|\n|\r", mask_secrets(printable(side), file.path.name).rstrip("\r\n")) if side else []
        for side in (file.text, text)
    )
    return "\n".join(list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:])
