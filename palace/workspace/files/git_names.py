"""The names of the files that git tracks or would add."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from palace.workspace.git.command import GitError, finish_git, split_nul, start_git

_COMMAND = ("ls-files", "-co", "--exclude-standard", "-z")
_started: "dict[Path, subprocess.Popen[bytes]]" = {}


def git_names(folder: Path) -> list[str]:
    process = _started.pop(folder, None) or start_git(folder, *_COMMAND)
    return split_nul(finish_git(process, folder, _COMMAND[0]))


@contextmanager
def names_early(folder: Path) -> Iterator[None]:
    """Start git now. Only the next `git_names` of this folder gets its answer; later ones ask again."""
    with suppress(GitError):
        _started[folder] = start_git(folder, *_COMMAND)
    try:
        yield
    finally:
        if unused := _started.pop(folder, None):
            with unused:
                unused.kill()
