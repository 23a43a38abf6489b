"""Tells the files that a runner collects from the helpers and fixtures beside them."""

import re

from palace.index.roles import Role, presume
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition, definitions_in
from palace.retrieval.testing.runners import RUNNERS
from palace_scanners.facts import CALLABLE_KINDS
from palace_scanners.frameworks import frameworks_of

_TEST_DATA = re.compile(r"(?:^|/)(?:fixtures|testdata|__mocks__|__snapshots__)/")
_HELPER = re.compile(r"(?:^|/)(?:support|helpers?|common)/|(?:[Hh]elpers?|[Uu]tils?|[Ss]etup\w*)\.\w+$")
_NAMED_AS_TEST = re.compile(r"[._-](?:test|spec)\.\w+$|[a-z0-9]Tests?\.\w+$")


def is_test_file(index: Index, file: FileEntry) -> bool:
    language = index.language_of(file.path)
    if file.role != Role.TEST or not language.grammar or _TEST_DATA.search(file.path):
        return False
    for runner in RUNNERS:
        if runner.test_names and re.search(runner.paths, file.path):
            return any(re.match(runner.test_names, symbol.name) for symbol in index.symbols(file))
    is_support = any(framework.is_test_support(file.path) for framework in frameworks_of(language))
    if not is_support and (_NAMED_AS_TEST.search(file.path) or not _HELPER.search(file.path)):
        return True
    # A file that only the `roles` setting makes a test follows no convention for names, so its content tells.
    may_be_collected = not is_support or presume(file.path).role != Role.TEST
    return may_be_collected and any(symbol.name.startswith("test") for symbol in index.symbols(file))


def is_inline_test(index: Index, definition: Definition) -> bool:
    """Whether a function is marked as a test, in a language that keeps tests beside the code."""
    file, _, symbol = definition
    return symbol.kind in CALLABLE_KINDS and any(
        re.search(runner.inline_mark, line)
        for runner in RUNNERS
        if runner.inline_mark and re.search(runner.paths, file.path)
        for line in index.lines(file)[symbol.first_line - 1 : symbol.line]
    )


def holds_tests(index: Index, file: FileEntry) -> bool:
    return is_test_file(index, file) or any(is_inline_test(index, d) for d in definitions_in(index, [file]))
