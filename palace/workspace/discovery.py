"""Finding the enclosing repository by looking at the disk, which is faster than asking git."""

import os
from pathlib import Path
from typing import NamedTuple

from palace.errors import PalaceError

PALACE_FOLDER = ".palace"
CONFIG_PATH = f"{PALACE_FOLDER}/palace.jsonc"
INDEX_FOLDER = f"{PALACE_FOLDER}/index"
OUTPUTS_FOLDER = f"{PALACE_FOLDER}/outputs"
_MAX_POINTER_BYTES = 8192


class Checkout(NamedTuple):
    """A working tree, and the git directories that belong to it."""

    top: Path
    git_dir: Path
    common_dir: Path

    @property
    def is_linked_worktree(self) -> bool:
        return self.git_dir != self.common_dir


def locate(root: str | Path | None) -> tuple[Path, Checkout | None]:
    """Return the root and its git checkout. Without `root`, search upwards from the current folder."""
    if root is None:
        return enclosing_root(".")
    start = _existing_folder(root)
    return start, enclosing_checkout(start)


def enclosing_root(folder: str) -> tuple[Path, Checkout | None]:
    start = _existing_folder(folder)
    checkout = enclosing_checkout(start)
    return checkout.top if checkout else enclosing_plain_root(start), checkout


def checkout_at(folder: Path) -> Checkout | None:
    """Return the checkout whose top is exactly this folder, or None if the folder is not one."""
    git_dir = folder / ".git"
    if pointer := read_pointer(git_dir):
        if not pointer.startswith("gitdir:"):
            return None
        git_dir = folder / pointer.removeprefix("gitdir:").strip()
    if not os.path.lexists(git_dir / "HEAD"):
        return None
    common_dir = git_dir / read_pointer(git_dir / "commondir")
    # Memory is written under the common directory, so a pointer to any other folder is not believed.
    if not (os.path.isdir(common_dir / "objects") and os.path.isdir(common_dir / "refs")):
        return None
    return Checkout(folder, git_dir.resolve(), common_dir.resolve())


def enclosing_checkout(start: Path) -> Checkout | None:
    return next(filter(None, map(checkout_at, (start, *start.parents))), None)


def enclosing_plain_root(start: Path) -> Path:
    """Return the nearest folder at or above `start` that has a `.palace/`, or else `start`.

    The home folder is passed over, because it would become the root of every project below it.
    """
    home = Path(os.path.realpath(os.path.expanduser("~")))
    for folder in (start, *start.parents):
        if folder != home and os.path.isdir(folder / PALACE_FOLDER):
            return folder
    return start


def _existing_folder(spelling: str | Path) -> Path:
    try:
        folder = Path(os.path.realpath(os.path.expanduser(spelling), strict=True))
    except (OSError, ValueError) as error:
        cause = "it does not exist" if isinstance(error, FileNotFoundError) else error
        raise PalaceError(f"Can't open {spelling}: {cause}. Give the project's folder as --root.") from error
    if not folder.is_dir():
        raise PalaceError(f"{spelling} is not a folder. Give the project's folder as --root.")
    return folder


def read_pointer(file: Path) -> str:
    if not os.path.isfile(file):
        return ""
    try:
        with file.open("rb") as stream:
            return os.fsdecode(stream.read(_MAX_POINTER_BYTES).partition(b"\0")[0]).strip()
    except OSError:
        return ""
