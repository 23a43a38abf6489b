"""For languages whose search path is set by a build or at run time: the file that is most likely meant."""

from os.path import commonprefix

from palace_scanners.imports import SourceTree, join


def with_ending(tree: SourceTree, written: str) -> list[str]:
    ending = f"/{join(written)}"
    return [path for path in tree.named(ending.rpartition("/")[2]) if f"/{path}".endswith(ending)]


def nearest(importer: str, candidates: list[str]) -> str | None:
    """The one that shares the most folders with the importer and then lies highest. A tie gives none."""
    folders = importer.split("/")[:-1]

    def distance(path: str) -> tuple[int, int]:
        return -len(commonprefix([folders, path.split("/")[:-1]])), path.count("/")

    ranked = sorted(candidates, key=distance)
    is_tie = len(ranked) > 1 and distance(ranked[0]) == distance(ranked[1])
    return ranked[0] if ranked and not is_tie else None
