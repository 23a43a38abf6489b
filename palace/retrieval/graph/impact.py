"""What depends on a file."""

from collections.abc import Iterable

from palace.index.postings import Field
from palace.index.scan.linking import repository_files
from palace.index.snapshot import FileEntry, Index
from palace_scanners.imports import RepositoryFiles
from palace_scanners.terms import terms_of

Depths = dict[FileEntry, int]

TEST_WORDS = frozenset({"test", "tests", "spec", "it"})
_FRONT_DOORS = frozenset({"__init__", "index", "mod", "lib", "main"})


def file_dependents(
    index: Index, files: Iterable[FileEntry], also: Iterable[FileEntry] = (), most_depth: int = 99
) -> Depths:
    """Return the files that import these, directly or not, nearest first.

    `also` lists direct dependents that no import shows.
    """
    importers: dict[int, list[int]] = {}
    for source, target in index.edges():
        importers.setdefault(target, []).append(source)
    frontier = seen = {file.id for file in files}
    extra = {file.id for file in also}
    depths: Depths = {}
    for depth in range(1, most_depth + 1):
        frontier = ({source for target in frontier for source in importers.get(target, ())} | extra) - seen
        if not frontier:
            break
        seen = seen | frontier
        depths.update(dict.fromkeys((index.catalog.by_id[file_id] for file_id in frontier), depth))
    return nearest_first(depths)


def orphaned_importers(index: Index, gone: list[str]) -> list[FileEntry]:
    """Files that still import a path that no longer exists."""
    now = repository_files(index.connection, index.workspace.root)
    before = RepositoryFiles({**dict.fromkeys(gone, ""), **now.packages}, now.read, now.is_repository)
    terms = {
        term for path in gone if index.language_of(path).family for term in terms_of(subject_of(path))[-1:]
    }
    orphans = []
    for file_id in {file_id for term in terms for file_id in index.postings(Field.BODY, term)}:
        file = index.catalog.by_id[file_id]
        if (language := index.language_of(file.path)).family:
            targets = (before.resolve(language, file.path, i) for i in index.import_statements(file))
            if any(target and not any(path in now for path in target.paths) for target in targets):
                orphans.append(file)
    return orphans


def subject_of(path: str) -> str:
    """What a file is about: its stem, or its folder when the stem says nothing."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    return folder.rpartition("/")[2] or stem if stem in _FRONT_DOORS | TEST_WORDS else stem


def nearest_first(depths: Depths) -> Depths:
    return dict(sorted(depths.items(), key=lambda item: (item[1], item[0].role, item[0].path)))
