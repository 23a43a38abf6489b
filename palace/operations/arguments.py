"""Arguments that name something in the index, checked once, with a suggestion when they are wrong."""

from collections.abc import Callable, Iterable, Sequence

from palace.errors import PalaceError
from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.query import MAX_GIVEN_NAMES, MAX_NAME_CHARACTERS, MAX_QUERY_CHARACTERS, Query
from palace.workspace.files.globs import Globs


def suggestion(wrong: str, known: Iterable[str]) -> str:
    import difflib

    close = difflib.get_close_matches(wrong[:200], list(known), n=3)
    return f" Did you mean {' or '.join(close)}?" if close else ""


def query_of(text: str, names: Sequence[str] = ()) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise PalaceError(f"The query has {len(text):,} characters. Shorten it to {MAX_QUERY_CHARACTERS:,}.")
    given = tuple(dict.fromkeys(filter(None, (_as_text(name).strip().strip("`") for name in names))))
    if len(given) > MAX_GIVEN_NAMES:
        raise PalaceError(f"There are {len(given)} names. Give the likeliest {MAX_GIVEN_NAMES} at most.")
    if any(len(name) > MAX_NAME_CHARACTERS for name in given):
        raise PalaceError(f"A name has over {MAX_NAME_CHARACTERS} characters. Put long text in the goal.")
    return Query(_as_text(text), given)


def _as_text(text: str) -> str:
    return text.encode("utf-8", "replace").decode().replace("\r\n", "\n")


def room_named(index: Index, name: str) -> str:
    names = index.room_names
    if found := next(
        (room for room in (name, *names) if room in names and room.lower() == name.lower()), None
    ):
        return found
    folder = name.replace("\\", "/").removeprefix("./").rstrip("/")
    if (housed := index.rooms.detected.get(folder, folder)) in names:
        return housed
    hint = suggestion(name, names) or f" The rooms are: {', '.join(names[:40])}."
    raise PalaceError(f"There is no room called {name!r}.{hint}")


def room_filter(index: Index, name: str | None) -> Callable[[FileEntry], bool] | None:
    if not name:
        return None
    room = room_named(index, name)
    return lambda file: index.rooms.room_of(file.path) == room


def path_filter(index: Index, spelling: str | None) -> Callable[[FileEntry], bool] | None:
    """Keep the files that a file, folder or glob covers. A path from the root is tried before a glob, and a
    glob without a slash matches at any depth.
    """
    if not spelling or not (path := index.workspace.relative(spelling.strip())):
        return None
    paths = index.catalog.by_path
    # Skipped files are covered too, for the answers that count what stands in them.
    known = [*paths, *index.summary.skipped]
    covered = {each for each in known if f"{each}/".startswith(f"{path}/")}
    if (covered := covered or set(filter(Globs([path]).match, known))).isdisjoint(paths):
        folders = {each.rpartition("/")[0] for each in paths}
        endings = sorted(each for each in (*folders, *paths) if each.endswith(f"/{path}"))[:3]
        hint = f" Did you mean {' or '.join(endings)}?" if endings else suggestion(path, folders)
        raise PalaceError(
            f"No indexed file matches the path {path[:200]!r}."
            f"{hint or ' Give a folder or a glob, such as src or *.py, or leave the path out.'}"
        )
    return lambda file: file.path in covered


def file_filter(
    index: Index, room: str | None, path: str | None, *, tests: bool = True
) -> Callable[[FileEntry], bool] | None:
    """Keep the files that are both in the room and under the path. None stands for every file."""
    in_room, under_path = room_filter(index, room), path_filter(index, path)
    if in_room and under_path and not any(map(in_room, filter(under_path, index.catalog.by_path.values()))):
        raise PalaceError(f"No file of the room {room!r} matches the path {path!r}. Leave one of them out.")
    filters = [keeps for keeps in (in_room, under_path, None if tests else _is_not_test) if keeps]
    return (lambda file: all(keeps(file) for keeps in filters)) if filters else None


def _is_not_test(file: FileEntry) -> bool:
    return file.role != Role.TEST


def file_at(index: Index, spelling: str) -> FileEntry:
    path = index.workspace.relative(spelling)
    if file := index.catalog.by_path.get(path):
        return file
    if index.workspace.guardrails.hidden(path):
        raise PalaceError(f"{path} is do-not-touch, so it is never shown. Work on another file.")
    if reason := index.summary.skipped.get(path):
        raise PalaceError(f"{path} is not indexed: {reason}. Choose another file.")
    namesakes = [file.path for file in index.catalog.by_name.get(path.rpartition("/")[2], ())][:3]
    hint = (
        f" Did you mean {' or '.join(namesakes)}?" if namesakes else suggestion(path, index.catalog.by_path)
    )
    raise PalaceError(f"There is no indexed file {path or '.'!r}.{hint or ' Search for it with `explore`.'}")


def positive(name: str, value: int) -> int:
    if value < 1:
        raise PalaceError(f"{name} is {value}. Give 1 or more.")
    return value
