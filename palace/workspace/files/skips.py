"""Why a file is not in the index."""

from enum import StrEnum


class SkipReason(StrEnum):
    SECRET = "secret file"
    SYMLINK = "symlink"
    SUBMODULE = "submodule not checked out"
    NESTED_REPOSITORY = "nested repository"
    NESTED_WORKTREE = "nested worktree"
    TOO_LARGE = "too large"
    BINARY = "binary"
    MINIFIED = "minified or generated"
    UNREADABLE = "unreadable"
    DO_NOT_TOUCH = "do-not-touch"
    BAD_NAME = "name is not UTF-8"
    PARSE_TIMEOUT = "parser timed out"
    PARSE_CRASH = "parser crashed"
