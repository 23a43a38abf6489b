"""Writes the settings and room files that people edit and commit."""

import os
import re
import shutil

from palace.errors import PalaceError
from palace.index.floor_plan import ROOT_ROOM
from palace.index.rooms.profiles import RoomProfile, RoomProfiles
from palace.project import Project
from palace.workspace.clock import utc_now
from palace.workspace.config.settings import CuratedRoom, is_left_out, room_paths
from palace.workspace.config.templates import room_file, starter_config
from palace.workspace.discovery import CONFIG_PATH
from palace.workspace.files.safe_io import open_inside, write_failure
from palace.workspace.workspace import Workspace
from palace_outputs.documents.index import InitReport


def init(project: Project, force: bool = False) -> InitReport:
    # A folder for each run, so that a second `--force` can't replace what the first one saved.
    backups = f".palace/outputs/replaced/{re.sub(r'[-:]', '', utc_now())}-{os.urandom(3).hex()}"
    try:
        return _write_files(project, force, backups)
    finally:
        if (project.workspace.root / backups).is_dir():
            project.workspace.warn(
                f"The replaced files, with any guardrails that they set, are kept in {backups}/. "
                "Copy back what you still need."
            )


def _write_files(project: Project, force: bool, backups: str) -> InitReport:
    workspace = project.workspace
    rooms_folder = workspace.root / ".palace" / "rooms"
    if rooms_folder.is_symlink() or rooms_folder.parent.is_symlink():
        raise PalaceError(
            f"{rooms_folder} is behind a symlink, which Palace won't write through. Remove the link."
        )
    workspace.make_folder(rooms_folder)
    report = InitReport(written=[], kept=[])

    def write(path: str, text: str) -> None:
        exists = os.path.lexists(workspace.root / path)
        keep = (exists or is_left_out(workspace.root, path)) and not force
        if exists and force and not _holds(workspace, path, text):
            _back_up(workspace, path, backups)
        if not keep:
            workspace.write(workspace.root / path, text.encode())
        (report.kept if keep else report.written).append(path)

    write(CONFIG_PATH, starter_config(workspace.root.name))
    workspace.reload()
    if not force and workspace.curated_rooms:
        report.kept += room_paths(workspace.root)
        return report
    workspace.curated_rooms = ()  # what is written is what detection finds, whatever was curated before
    project.index.scan()
    used: set[str] = set()
    for room in project.index.read(lambda index: _detected(RoomProfiles(index), dict(index.rooms.detected))):
        stem = re.sub(r"[^\w.]+", "-", room.name.lower()).strip("-.") or "room"
        while stem in used:
            stem += "_"
        used.add(stem)
        write(f".palace/rooms/{stem}.jsonc", room_file(room))
    workspace.reload()
    return report


def _holds(workspace: Workspace, path: str, text: str) -> bool:
    try:
        with open_inside(workspace.root, path) as file:
            return file.read() == text.encode()
    except OSError:
        return False


def _back_up(workspace: Workspace, path: str, backups: str) -> None:
    copy = workspace.root / backups / path.removeprefix(".palace/")
    workspace.ensure_generated(workspace.outputs_dir)
    workspace.ensure_generated(copy.parent)
    try:
        shutil.copy2(workspace.root / path, copy, follow_symlinks=False)
    except OSError as error:
        raise write_failure(copy, error) from error


def _detected(profiles: RoomProfiles, folders: dict[str, str]) -> list[CuratedRoom]:
    def curated(profile: RoomProfile) -> CuratedRoom:
        globs = [f"{folder}/**" for folder, name in folders.items() if name == profile.name]
        return CuratedRoom(
            name=profile.name,
            summary=profile.summary,
            entry_points=tuple(profile.entry_points),
            include_globs=tuple(globs or ["**"]),
            depends_on=tuple(profile.depends_on),
        )

    return [curated(profiles.profile(name)) for name in profiles.names() if name != ROOT_ROOM or not folders]
