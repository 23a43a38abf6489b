"""Write the curated files for people to edit and commit."""

import re

from palace.index.room_profiles import RoomProfile, RoomProfiles
from palace.index.rooms import ROOT_ROOM
from palace.operations.project import Project
from palace.workspace.config import CONFIG_PATH, CuratedRoom
from palace.workspace.errors import PalaceError
from palace.workspace.files import write_atomically
from palace.workspace.templates import room_file, starter_config
from palace_outputs.state import InitReport


def init(project: Project, force: bool = False) -> InitReport:
    workspace = project.workspace
    rooms_folder = workspace.root / ".palace" / "rooms"
    if rooms_folder.is_symlink() or rooms_folder.parent.is_symlink():
        raise PalaceError(
            f"{rooms_folder} is behind a symlink, which Palace won't write through. Remove the link."
        )
    rooms_folder.mkdir(parents=True, exist_ok=True)
    report = InitReport(written=[], kept=[])

    def write(path: str, text: str) -> None:
        keep = (workspace.root / path).exists() and not force
        if not keep:
            write_atomically(workspace.root / path, text.encode())
        (report.kept if keep else report.written).append(path)

    write(CONFIG_PATH, starter_config(workspace.root.name))
    workspace.reload()
    if workspace.curated_rooms and not force:
        report.kept += sorted(f".palace/rooms/{path.name}" for path in rooms_folder.glob("*.jsonc"))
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
