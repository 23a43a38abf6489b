"""Plug-ins for what a framework does behind the code's back, such as filling in a test's parameters.

A language's row names the modules here that apply to it, and each of them defines a `Plugin` that subclasses
`Framework`. A plug-in only answers questions about names and paths; the call graph does the searching. Start
with `pytest.py`.
"""

import functools
import importlib
from typing import NamedTuple

from palace_scanners.language import Language


class Function(NamedTuple):
    """What a plug-in is told about a function."""

    name: str
    decorators: frozenset[str]
    """The last name of each decorator, such as `fixture` for `@pytest.fixture`."""
    in_test_file: bool


class Framework:
    """The defaults describe a framework that does nothing."""

    def injects_into(self, function: Function) -> bool:
        """Return whether each parameter receives the result of a provider that has the parameter's name."""
        return False

    def is_provider(self, function: Function) -> bool:
        """Return whether the function's result can be injected into a parameter."""
        return False

    def provider_paths(self, path: str) -> list[str]:
        """Return the files to search for providers, in order, before the project's source files."""
        return []

    def is_test_support(self, path: str) -> bool:
        """Return whether a file among the tests is a helper, which the test runner does not collect."""
        return False


@functools.cache
def frameworks_of(language: Language) -> tuple[Framework, ...]:
    return tuple(importlib.import_module(f"{__name__}.{name}").Plugin() for name in language.frameworks)
