"""What a project is, which of its rooms matter most, and where it starts."""

import re

from palace.index.floor_plan import ROOT_ROOM
from palace.index.roles import Role
from palace.index.rooms.contents import RoomFiles
from palace.index.rooms.entry_points import declared_in, front_doors, programs_in
from palace.index.rooms.folder_tree import is_manifest
from palace.index.rooms.guides import guides
from palace.index.rooms.manifests import Manifest
from palace.index.rooms.profiles import RoomProfiles
from palace.index.rooms.prose import first_sentence, opening_sentence
from palace.index.snapshot import FileEntry, Index
from palace.workspace.secrets.masking import mask_secrets

MAX_PROGRAMS = 3
MAX_LIBRARIES = 2
MIN_DESCRIPTION_WORDS = 5

_SIDE_PROGRAM = re.compile(
    r"(?i)(?:^|/)(?:scripts?|tools?|tasks|extras?|hack|ci|examples?|\w*templates?|test[\w-]*)/|bench|fixture"
)


def project_summary(index: Index) -> str:
    """The root room's curated summary, or else the description in a manifest or the README."""
    if (curated := index.rooms.curated.get(ROOT_ROOM)) and curated.summary:
        return mask_secrets(curated.summary)
    top = [file for path, file in sorted(index.catalog.by_path.items()) if "/" not in path]
    said = [first_sentence(Manifest(index, file).description()) for file in top if is_manifest(file.path)]
    readmes = [file for file in guides(index)[:1] if "readme" in file.path.lower()]
    said += [opening_sentence(index.lines(file)) for file in readmes]
    said = sorted(filter(None, said), key=lambda sentence: len(sentence.split()) < MIN_DESCRIPTION_WORDS)
    return mask_secrets(said[0]) if said else ""


def by_weight(profiles: RoomProfiles) -> list[RoomFiles]:
    """Order the rooms by how much code they hold and how much the other rooms use it."""

    def weight(room: RoomFiles) -> float:
        used = sum(outside for outside, _, _ in room.importers.values())
        return float(sum(file.body_length for file in room.sources) * (1 + used) ** 0.25)

    return sorted(map(profiles.room, profiles.names()), key=lambda room: (-weight(room), -len(room.files)))


def starting_points(rooms: list[RoomFiles]) -> list[str]:
    """Return the files where programs start, and then those that manifests name as the way in."""
    programs = [
        file.path for room in rooms for file in programs_in(room)[:1] if _is_program(room.index, file)
    ]
    declared = [file.path for room in rooms for file in list(declared_in(room))[:1]]
    programs.sort(key=lambda path: path.count("/"))
    sources = [file.path for room in rooms for file in room.sources]
    declared.sort(key=lambda path: -sum(other.startswith(_package_of(path)) for other in sources))
    programs, declared = ([p for p in paths if not _SIDE_PROGRAM.search(p)] for paths in (programs, declared))
    if found := [*programs[:MAX_PROGRAMS], *declared[:MAX_LIBRARIES]]:
        return list(dict.fromkeys(found))
    doors = sorted((f.path for room in rooms for f in front_doors(room)), key=lambda path: path.count("/"))
    return doors[:1] or [file.path for room in rooms[:1] for file in room.central[:1]]


def _package_of(path: str) -> str:
    return re.sub(r"(?:src/)?[^/]*$", "", path, count=1)


def _is_program(index: Index, file: FileEntry) -> bool:
    """A file that the product imports is one of its modules, even if it can be run or is called `main`."""
    return not any(other.role == Role.SOURCE for other in index.importers(file))
