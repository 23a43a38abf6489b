"""The rooms of a repository."""

from dataclasses import asdict

from palace.index.rooms.profiles import RoomProfiles
from palace.index.snapshot import Index
from palace.operations.arguments import room_named
from palace.project import Project
from palace_outputs.documents.code.search import Room, RoomContents, Rooms


def list_rooms(project: Project) -> Rooms:
    def ask(index: Index) -> Rooms:
        profiles = RoomProfiles(index)
        rooms = [Room(**asdict(profiles.profile(name))) for name in profiles.names()]
        return Rooms(scan_id=index.summary.scan_id, rooms=rooms)

    return project.index.answer(ask)


def room_contents(project: Project, name: str) -> RoomContents:
    def ask(index: Index) -> RoomContents:
        profiles, room = RoomProfiles(index), room_named(index, name)
        files = sorted(profiles.files_in(room), key=lambda file: file.role)
        return RoomContents(room=Room(**asdict(profiles.profile(room))), files=[file.path for file in files])

    return project.index.answer(ask)
