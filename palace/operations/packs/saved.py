"""Packs on disk: writing one, and checking later that it still holds."""

import hashlib
from pathlib import Path
from typing import Literal

import msgspec

from palace.errors import PalaceError
from palace.project import Project
from palace.workspace.config.guardrails import Guardrails
from palace.workspace.discovery import CONFIG_PATH
from palace.workspace.files.decoding import decode
from palace.workspace.files.reading import SkipReason, hash_file, read_source
from palace.workspace.files.safe_io import open_inside
from palace.workspace.git.command import commit_of
from palace.workspace.git.revisions import changed_files, resolve_range
from palace.workspace.listing import every_path
from palace.workspace.secrets.answers import masked_answer
from palace.workspace.secrets.masking import mask_secrets
from palace.workspace.workspace import Workspace
from palace_outputs.document import Excerpt, Violation, to_json
from palace_outputs.documents.code.pack import ContextPack, PackedFile
from palace_outputs.documents.index import BrokenExcerpt, Change, CheckReport
from palace_outputs.render.markdown import to_markdown

PackFormat = Literal["json", "markdown"]
RENDERERS = {"json": to_json, "markdown": to_markdown}
KEPT_RECORDS = 20

_PATHS = {"json": ".palace/outputs/context-pack.json", "markdown": ".palace/outputs/context-pack.md"}
_RECORDS = ".palace/outputs/receipts"


class _PackRecord(msgspec.Struct):
    """What checking needs but the budget shouldn't pay for. It is filed under the hash of the pack's text."""

    pack: ContextPack
    in_scope: list[str] = []
    uncommitted: dict[str, str | None] = {}
    """Hashes of the files that were already edited when the pack was made."""
    guardrails: Guardrails = Guardrails()
    """Those that a full-scope pack was made under, which lifting them later doesn't undo."""


def save_pack(project: Project, pack: ContextPack, format: PackFormat) -> str:
    pack = masked_answer(pack)
    workspace, text = project.workspace, RENDERERS[format](pack)
    record = _PackRecord(pack)
    if pack.scope.diff_range:
        record = _PackRecord(pack, _scope_of(workspace, pack.scope.diff_range), _uncommitted(workspace, pack))
    elif (guardrails := Guardrails.of(workspace.config)) != Guardrails():
        record = _PackRecord(pack, [], _uncommitted(workspace, pack, guardrails), guardrails)
    workspace.ensure_generated(workspace.outputs_dir)
    workspace.ensure_generated(workspace.root / _RECORDS)
    workspace.write(workspace.root / _record_path(text), msgspec.json.encode(record))
    workspace.write(workspace.root / _PATHS[format], text.encode())
    for old in sorted((workspace.root / _RECORDS).glob("*.json"), key=_modified)[:-KEPT_RECORDS]:
        old.unlink(missing_ok=True)
    return _PATHS[format]


def check_pack(project: Project, file: str | None = None) -> CheckReport:
    workspace = project.workspace
    file, record = _load(workspace, file)
    broken = [excerpt for packed in record.pack.files for excerpt in _broken_excerpts(workspace, packed)]
    changes = {
        b.path: Change(path=b.path, status="deleted" if b.reason == "deleted" else "modified") for b in broken
    }
    return CheckReport(
        fresh=not broken,
        scan_id=record.pack.scan_id,
        changes=list(changes.values()),
        violations=_violations(workspace, record),
        broken_excerpts=broken,
        pack=file,
        diff_range=record.pack.scope.diff_range,
        remedy='palace explore "GOAL" --full' if broken else None,
    )


def _violations(workspace: Workspace, record: _PackRecord) -> list[Violation]:
    def edited(only: Guardrails | None = None) -> set[str]:
        now = _uncommitted(workspace, record.pack, only)
        return {path for path, _ in record.uncommitted.items() ^ now.items()}

    if record.pack.scope.diff_range:
        return [Violation(path=path, rule="scope") for path in sorted(edited() - set(record.in_scope))]
    if record.guardrails == Guardrails():
        return []
    commit = record.pack.provenance.commit
    if commit and not (workspace.is_git and commit_of(workspace.root, commit)):
        workspace.warn(f"Guardrails were not checked: the pack's commit {commit[:12]} isn't here. Fetch it.")
        return []
    found = ((path, record.guardrails.rule_for(path)) for path in sorted(edited(record.guardrails)))
    return [Violation(path=path, rule=broken[0], glob=broken[1]) for path, broken in found if broken]


def _load(workspace: Workspace, file: str | None) -> tuple[str, _PackRecord]:
    written = [path for path in _PATHS.values() if (workspace.root / path).is_file()]
    if not file and not written:
        raise PalaceError('There is no pack to check. Write one with: palace explore "GOAL" --full')
    try:
        if file:
            data = (
                Path(file) if Path(file).exists() else workspace.root / file.replace("\\", "/")
            ).read_bytes()
        else:
            file = max(written, key=lambda path: _modified(workspace.root / path))
            with open_inside(workspace.root, file) as opened:
                data = opened.read()
    except OSError as error:
        raise PalaceError(
            f"Can't read the pack {file}: {error.strerror}. Give the path of a saved pack."
        ) from error
    text = decode(data, workspace.root) or ""
    try:
        with open_inside(workspace.root, _record_path(text)) as opened:
            return file, msgspec.json.decode(opened.read(), type=_PackRecord)
    except (OSError, msgspec.DecodeError):
        pass  # it was made elsewhere, so it must speak for itself
    try:
        pack = msgspec.json.decode(text, type=ContextPack)
    except msgspec.DecodeError as error:
        raise PalaceError(
            f"{file} is not a pack that can be checked ({error}). "
            "Give a JSON pack, or a recent Markdown pack that was written in this checkout."
        ) from error
    if pack.scope.diff_range and len(pack.scope.files) < pack.scope.file_count:
        return file, _PackRecord(pack, _scope_of(workspace, pack.scope.diff_range))
    guardrails = Guardrails(tuple(pack.guardrails.do_not_touch_globs), tuple(pack.guardrails.read_only_globs))
    if not pack.provenance.commit and guardrails != Guardrails():
        workspace.warn(f"Guardrails were not checked: {file} has no commit or receipt. Write a new pack.")
        guardrails = Guardrails()
    return file, _PackRecord(pack, pack.scope.files, guardrails=guardrails)


def _broken_excerpts(workspace: Workspace, packed: PackedFile) -> list[BrokenExcerpt]:
    source = read_source(workspace.root, packed.path)
    if not isinstance(source, SkipReason) and source.hash == packed.hash:
        return []
    lines = [] if isinstance(source, SkipReason) else mask_secrets(source.text, packed.path).split("\n")

    def fate(excerpt: Excerpt) -> Literal["changed", "moved", "deleted"] | None:
        if not lines:
            return "changed" if hash_file(workspace.root, packed.path) else "deleted"
        if "\n".join(lines[excerpt.start_line - 1 : excerpt.end_line]) == excerpt.content:
            return None
        whole = "\n".join(lines)
        return "moved" if f"\n{excerpt.content}\n" in f"\n{whole}\n" else "changed"

    return [
        BrokenExcerpt(
            path=packed.path, symbol=e.symbol, start_line=e.start_line, end_line=e.end_line, reason=reason
        )
        for e in packed.excerpts
        if (reason := fate(e))
    ]


def _scope_of(workspace: Workspace, diff_range: str) -> list[str]:
    changes = changed_files(workspace, resolve_range(workspace, diff_range))
    return [c.path for c in changes if c.status != "deleted" and workspace.guardrails.editable(c.path)]


def _uncommitted(
    workspace: Workspace, pack: ContextPack, only: Guardrails | None = None
) -> dict[str, str | None]:
    """Every file that differs from the pack's commit, whether or not it has been committed since.

    Without a commit, that is every file. `only` keeps just those that it guards.
    """
    if pack.provenance.commit:
        changes = changed_files(workspace, resolve_range(workspace, pack.provenance.commit))
        paths = [path for change in changes for path in (change.path, change.old_path) if path]
    else:
        paths = [*every_path(workspace), CONFIG_PATH]
    return {path: hash_file(workspace.root, path) for path in paths if not (only and only.editable(path))}


def _record_path(text: str) -> str:
    return f"{_RECORDS}/{hashlib.sha256(text.strip().encode()).hexdigest()}.json"


def _modified(path: Path) -> int:
    try:
        return path.lstat().st_mtime_ns
    except FileNotFoundError:  # another process tidied it away
        return 0
