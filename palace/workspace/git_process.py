"""The one way git is run. A repository is untrusted, so nothing in its config may start a program."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from palace.errors import PalaceError
from palace.workspace.discovery import enclosing_checkout
from palace.workspace.programs import find_program

if TYPE_CHECKING:
    import subprocess

SAFE_SETTINGS = (
    "core.fsmonitor=",  # Empty, because git before 2.36 would run "false" as a command.
    f"core.hooksPath={os.devnull}",
    "log.showSignature=false",
    "diff.autoRefreshIndex=false",
    "submodule.recurse=false",
    "safe.bareRepository=explicit",  # A bare repository can be committed inside another, config and all.
)
SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # Stops a lazy fetch where git is too old for the line above.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
# Git sets these for its hooks. Inherited, they would point every call at the hook's repository.
_REDIRECTING_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
_MISSING_OBJECT = r"promisor remote|lazy fetch|unable to read|[Cc]ould not read|not a tree object|bad tree"
_DIFFING_COMMANDS = {"diff", "diff-index", "diff-tree", "log", "show"}
# These never pass a file through a filter, which saves the process that looks filters up.
_UNFILTERED_COMMANDS = {
    "cat-file",
    "check-attr",
    "config",
    "diff-tree",
    "ls-files",
    "ls-tree",
    "merge-base",
    "rev-list",
    "rev-parse",
}


class GitError(PalaceError):
    """Git is missing, or it failed."""


class MissingObjectError(GitError):
    """The clone lacks a file's contents or a folder's listing. Palace never fetches one."""


def is_partial_clone(folder: Path) -> bool:
    checkout = enclosing_checkout(folder)
    return checkout is not None and any(checkout.common_dir.glob("objects/pack/*.promisor"))


def git_program() -> str:
    if program := find_program("git"):
        return program
    raise GitError("This needs git, which is not on PATH. Install git and try again.")


def _git_command() -> list[str]:
    return [git_program(), "--no-pager", *(word for setting in SAFE_SETTINGS for word in ("-c", setting))]


def run_git(
    folder: Path,
    command: str,
    *arguments: str,
    tolerate: tuple[int, ...] = (),
    feed: bytes | None = None,
    index: Path | None = None,
    started: "Callable[[subprocess.Popen[bytes]], None] | None" = None,
) -> bytes:
    """Run git and return its output. An exit code other than 0 or those in `tolerate` raises `GitError`.

    `feed` is git's input, and `index` takes the place of git's index file. `started` is given the process, so
    that another thread can kill it.
    """
    process = start_git(folder, command, *arguments, has_input=feed is not None, index=index)
    if started:
        started(process)
    return _finish_git(process, folder, command, tolerate, feed)


def start_git_names(folder: Path) -> Callable[[], list[str]]:
    """Start listing the files that git tracks or would add. The result waits for their names."""
    process = start_git(folder, "ls-files", "-co", "--exclude-standard", "-z")
    return lambda: split_nul(_finish_git(process, folder, "ls-files"))


def _finish_git(
    process: "subprocess.Popen[bytes]",
    folder: Path,
    command: str,
    tolerate: tuple[int, ...] = (),
    feed: bytes | None = None,
) -> bytes:
    with process:
        try:
            output, errors = process.communicate(feed)
        except BaseException:
            process.kill()
            raise
    if process.returncode != 0 and process.returncode not in tolerate:
        reason = " ".join(errors.decode(errors="replace").split()) or f"exit code {process.returncode}"
        if re.search(_MISSING_OBJECT, reason) and is_partial_clone(folder):
            raise MissingObjectError(
                f"The partial clone {folder} lacks files or folders of those commits, and Palace never "
                "fetches. Run `git diff --stat` on the range once, or clone with `--filter=blob:none`."
            )
        raise GitError(f"`git {command}` failed in {folder}: {reason}")
    return output


def start_git(
    folder: Path, command: str, *arguments: str, has_input: bool = False, index: Path | None = None
) -> "subprocess.Popen[bytes]":
    import subprocess  # most hooks run no git, and need not load it

    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTING_VARIABLES}
    environment |= SAFE_ENVIRONMENT
    # Otherwise `core.worktree` could put any folder in the checkout's place.
    if checkout := enclosing_checkout(folder):
        environment["GIT_WORK_TREE"] = str(checkout.top)
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    settings: tuple[str, ...] = ()
    if checkout and command == "check-attr":
        # Only the working tree and `info/attributes` count, as Palace would miss a change anywhere else.
        environment |= {"GIT_ATTR_NOSYSTEM": "1", "GIT_INDEX_FILE": str(checkout.git_dir / "no-index")}
        settings = ("-c", f"core.attributesFile={os.devnull}")
    if command not in _UNFILTERED_COMMANDS:
        _disable_filters(folder, environment)
    options = ("--no-ext-diff", "--no-textconv") if command in _DIFFING_COMMANDS else ()
    try:
        return subprocess.Popen(
            [*_git_command(), *settings, "-C", str(folder), command, *options, *arguments],
            stdin=subprocess.PIPE if has_input else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
        )
    except OSError as error:
        raise GitError(f"Can't run git: {error.strerror}. Check that `git --version` works.") from error


def split_nul(output: bytes) -> list[str]:
    """The fields of `-z` output. Bytes that aren't UTF-8 survive as surrogates."""
    return os.fsdecode(output).split("\0")[:-1]


def _disable_filters(folder: Path, environment: dict[str, str]) -> None:
    """Turn off the repository's content filters, which are programs that git would run.

    Git has no switch for all of them, so each is emptied by name. That is done in the environment, because
    `-c` can't spell a name that contains `=`.
    """
    keys = split_nul(
        run_git(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", tolerate=(1,))
    )
    count = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for driver in {key.rpartition(".")[0] for key in keys}:
        for setting in ("clean", "smudge", "process", "required"):
            environment[f"GIT_CONFIG_KEY_{count}"] = f"{driver}.{setting}"
            environment[f"GIT_CONFIG_VALUE_{count}"] = ""
            count += 1
    environment["GIT_CONFIG_COUNT"] = str(count)
