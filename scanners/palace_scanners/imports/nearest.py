"""For languages whose search path is set by a build or at run time: the file that is most likely meant."""

from palace_scanners.imports import SourceTree, folders_above, join


def with_ending(tree: SourceTree, written: str) -> list[str]:
    ending = f"/{join(written)}"
    return [path for path in tree.named(ending.rpartition("/")[2]) if f"/{path}".endswith(ending)]


def nearest(importer: str, candidates: list[str]) -> str | None:
    """The one that shares the most folders with the importer and then lies highest. A tie gives none."""
    folders = set(folders_above(importer))

    def distance(path: str) -> tuple[int, int]:
        return -len(folders.intersection(folders_above(path))), path.count("/")

    ranked = sorted(candidates, key=distance)
    is_tie = len(ranked) > 1 and distance(ranked[0]) == distance(ranked[1])
    return ranked[0] if ranked and not is_tie else None
