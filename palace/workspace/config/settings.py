"""The settings files: `.palace/palace.jsonc`, and the hand-written ("curated") rooms in `.palace/rooms/`."""

import os
import posixpath
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from palace.errors import PalaceError
from palace.workspace.config.jsonc import SINGLE_BACKSLASH, Warn, convert, parse_object
from palace.workspace.discovery import CONFIG_PATH, PALACE_FOLDER, enclosing_checkout
from palace.workspace.files.decoding import decode
from palace.workspace.files.globs import Globs
from palace.workspace.files.safe_io import SymlinkError, open_inside
from palace.workspace.git_objects import left_out_settings, read_blob

ROOMS_FOLDER = f"{PALACE_FOLDER}/rooms"
_ROOM_ENDINGS = (".jsonc", ".json")
MAX_CURATED_BYTES = 2 * 1024 * 1024

Fraction = Annotated[float, Meta(ge=0, le=1)]
RoleName = Literal["source", "test", "docs", "example", "vendored", "generated", "config", "data"]


class ProjectSettings(Struct, frozen=True):
    name: str = ""
    description: str = ""


class GuardrailSettings(Struct, frozen=True, rename="camel"):
    do_not_touch_globs: tuple[str, ...] = ()
    read_only_globs: tuple[str, ...] = ()


class ConfidenceDecay(Struct, frozen=True, rename="camel"):
    decay_days: Annotated[int, Meta(ge=0)] = 30
    decay_rate: Fraction = 0.05
    decay_interval: Annotated[int, Meta(ge=1)] = 7
    min_confidence: Fraction = 0.1


class ScopeSettings(Struct, frozen=True, rename="camel"):
    inherit_from_room: bool = True
    inherit_from_palace: bool = True
    inherit_from_corridor: bool = True


class VscodeSettings(Struct, frozen=True, rename="camel"):
    auto_sync: bool = True
    auto_sync_delay: Annotated[int, Meta(ge=0)] = 3000
    wait_for_clean_workspace: bool = False


class Config(Struct, frozen=True, rename="camel"):
    project: ProjectSettings = ProjectSettings()
    default_room: str = ""
    guardrails: GuardrailSettings = GuardrailSettings()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    roles: dict[str, RoleName] = {}
    languages: dict[str, str] = {}
    auto_heal: bool = True
    confidence_decay: ConfidenceDecay = ConfidenceDecay()
    scope: ScopeSettings = ScopeSettings()
    vscode: VscodeSettings = VscodeSettings()


class CuratedRoom(Struct, frozen=True, rename="camel"):
    name: str
    summary: str = ""
    entry_points: tuple[str, ...] = ()
    include_globs: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()


def parse_config(text: str, origin: str, warn: Warn) -> Config:
    fields = parse_object(text, origin)
    _check_roles(fields.get("roles"), origin)
    _check_languages(fields.get("languages"), origin)
    config = convert(fields, Config, origin, warn)
    _check_globs(tuple(config.roles), origin, "roles")
    _check_globs(tuple(config.languages), origin, "languages")
    _check_include(config.include, origin)
    _check_globs(config.exclude, origin, "exclude")
    _check_globs(config.guardrails.do_not_touch_globs, origin, "guardrails.doNotTouchGlobs")
    _check_globs(config.guardrails.read_only_globs, origin, "guardrails.readOnlyGlobs")
    return config


def parse_room(text: str, origin: str, warn: Warn) -> CuratedRoom:
    """Parse a room's file. The name defaults to the file's, and entry points become root-relative."""
    fields = parse_object(text, origin)
    purpose = fields.pop("purpose", None)
    if fields.get("summary") in (None, ""):
        fields["summary"] = purpose
    if fields.get("name") is None:
        fields["name"] = PurePosixPath(origin).stem
    room = convert(fields, CuratedRoom, origin, warn)
    if not room.name.strip():
        raise PalaceError(f"{origin}: `name` is empty. Give the room a name.")
    _check_globs(room.include_globs, origin, "includeGlobs")
    entry_points = tuple(_entry_point(spelling, origin) for spelling in room.entry_points if spelling)
    return CuratedRoom(room.name.strip(), room.summary, entry_points, room.include_globs, room.depends_on)


def load_config(root: Path, warn: Warn) -> Config:
    text = _read(root, CONFIG_PATH)
    return Config() if text is None else parse_config(text, CONFIG_PATH, warn)


def load_rooms(root: Path, warn: Warn) -> tuple[CuratedRoom, ...]:
    """The curated rooms, in the order of their file names."""
    rooms: list[CuratedRoom] = []
    origins: dict[str, str] = {}
    for path in room_paths(root):
        if (text := _read(root, path)) is None:
            continue
        room = parse_room(text, path, warn)
        if origins.setdefault(room.name, path) != path:
            raise PalaceError(
                f"{origins[room.name]} and {path} both define the room {room.name!r}. Change `name` in one."
            )
        rooms.append(room)
    return tuple(rooms)


def curated_text(root: Path, data: bytes, origin: str) -> str:
    text = decode(data, root) if len(data) <= MAX_CURATED_BYTES else None
    if text is None:
        raise PalaceError(f"{origin} is binary or over 2 MB. Replace it with JSON text, or delete it.")
    return text


def is_left_out(root: Path, path: str) -> bool:
    """Say whether a sparse checkout keeps this settings file off the disk. It is then read from git."""
    return path in _left_out(root)


def _left_out(root: Path) -> dict[str, str]:
    return left_out_settings(root, enclosing_checkout(root))


def room_paths(root: Path) -> list[str]:
    left_out = [name for folder, name in map(posixpath.split, _left_out(root)) if folder == ROOMS_FOLDER]
    names = sorted({*_room_folder_names(root), *left_out})
    # Editors keep lock files such as `.#api.jsonc` beside the file being edited.
    return [
        f"{ROOMS_FOLDER}/{name}" for name in names if name.lower().endswith(_ROOM_ENDINGS) and name[0] != "."
    ]


def _room_folder_names(root: Path) -> list[str]:
    if not os.path.isdir(root / ROOMS_FOLDER):
        return []
    if os.path.realpath(root / ROOMS_FOLDER) != os.path.join(
        os.path.realpath(root), *ROOMS_FOLDER.split("/")
    ):
        raise _symlink_refusal(ROOMS_FOLDER)
    try:
        return os.listdir(root / ROOMS_FOLDER)
    except OSError as error:
        raise PalaceError(f"Can't read {ROOMS_FOLDER}: {error.strerror}. Check its permissions.") from error


def _read(root: Path, path: str) -> str | None:
    try:
        with open_inside(root, path) as file:
            return curated_text(root, file.read(MAX_CURATED_BYTES + 1), path)
    except (FileNotFoundError, NotADirectoryError):
        object_id = _left_out(root).get(path)
        return curated_text(root, read_blob(root, object_id, path), path) if object_id else None
    except SymlinkError as error:
        raise _symlink_refusal(path) from error
    except OSError as error:
        raise PalaceError(f"Can't read {path}: {error.strerror}. Make it a readable file.") from error


def _symlink_refusal(path: str) -> PalaceError:
    return PalaceError(
        f"{path} is a symlink or lies behind one, and Palace won't follow it. Replace the link with a copy."
    )


def _check_roles(roles: object, origin: str) -> None:
    if roles is None:
        return
    wrong, names = f"{origin}: wrong value for `roles`.", get_args(RoleName)
    shape = 'Write each glob with its role, as in {"app/samples/**": "source"}.'
    if not isinstance(roles, dict):
        raise PalaceError(f"{wrong} {shape}")
    for glob, role in roles.items():
        if not glob.strip() or glob.startswith("!"):
            raise PalaceError(f"{wrong} {glob[:80]!r} names no files. {shape} The last match wins.")
        if role not in names:
            remedy = shape if glob in names else f"Use one of: {', '.join(names)}."
            raise PalaceError(f"{wrong} {repr(role)[:80]}, given for {glob[:80]!r}, is not a role. {remedy}")


def _check_languages(languages: object, origin: str) -> None:
    """Check the setting's shape. The index checks the names, since only it loads the languages."""
    if languages is not None and not (
        isinstance(languages, dict)
        and all(isinstance(name, str) and glob.strip() and glob[0] != "!" for glob, name in languages.items())
    ):
        raise PalaceError(
            f"{origin}: wrong value for `languages`. "
            'Write each glob with its language, as in {"*.inc": "php"}. The last match wins.'
        )


def _check_include(patterns: tuple[str, ...], origin: str) -> None:
    _check_globs(patterns, origin, "include")
    for pattern in patterns:
        if ".." in pattern.replace("\\", "/").split("/"):
            raise PalaceError(
                f"{origin}: wrong value for `include`. {pattern[:80]!r} has `..`, and nothing outside the "
                "root is indexed. Write it from the root, or give a folder that holds both as --root."
            )


def _check_globs(patterns: tuple[str, ...], origin: str, key: str) -> None:
    for pattern in patterns:
        _refuse_escapes(pattern, origin, key)
    try:
        Globs(patterns)
    except PalaceError as error:
        raise PalaceError(f"{origin}: wrong value for `{key}`. {error}") from error


def _refuse_escapes(path: str, origin: str, key: str) -> None:
    """Reject control characters, which come from a Windows path: JSON reads `a\\tests` as having a tab."""
    if any(character in path for character in "\b\f\n\r\t"):
        raise PalaceError(f"{origin}: wrong value for `{key}`, {path[:80]!r}. {SINGLE_BACKSLASH}")


def _entry_point(spelling: str, origin: str) -> str:
    _refuse_escapes(spelling, origin, "entryPoints")
    parts = [part for part in spelling.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts:
        raise PalaceError(f"{origin}: wrong value for `entryPoints`. Write {spelling!r} from the root.")
    return "/".join(parts) or "."
