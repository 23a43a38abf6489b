"""The interface through which looking up a name or a member calls back into the resolver.

Resolution is recursive: the meaning of `a` in `a = b.c()` depends on `b`, on its member `c`, and on what that
returns. `names.py`, `members.py` and `injection.py` depend on this class, and `resolver.py` implements it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable

from palace.retrieval.graph.files import Files
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import Value
from palace_scanners.facts import Binding

MAX_DEPTH = 24
"""The most bindings and imports that one answer may pass through, well within Python's recursion limit."""


class Evaluator(ABC):
    def __init__(self, files: Files) -> None:
        self.files = files
        self._known: dict[Hashable, Value] = {}
        self._open: set[Hashable] = set()
        """The keys that are being worked out now."""
        self._cuts = 0
        """How many times the depth limit has stopped a search."""

    def once(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """Run `work` and cache its result under `key`. A value that depends on itself is unknown."""
        if key in self._known:
            return self._known[key]
        if key in self._open or len(self._open) >= MAX_DEPTH:
            self._cuts += len(self._open) >= MAX_DEPTH
            return None
        cuts = self._cuts
        self._open.add(key)
        value = work()
        self._open.remove(key)
        # A search that hit the depth limit may succeed from a shallower start, so its failure is not cached.
        # Failures in the deeper half are cached anyway, to bound the number of retries.
        if value or cuts == self._cuts or len(self._open) > MAX_DEPTH // 2:
            self._known[key] = value
        return value

    @abstractmethod
    def follow(self, file: FileScopes, scope: int, chain: str, line: int, *, as_type: bool = False) -> Value:
        """Return what a chain refers to when it is written at a given place."""

    @abstractmethod
    def steps(self, value: Value, steps: list[str], *, as_type: bool = False) -> Value:
        """Apply the remaining steps of a chain to a value."""

    @abstractmethod
    def bound(self, file: FileScopes, binding: Binding) -> Value:
        """Return the value that a binding gives to its name."""

    @abstractmethod
    def passed(self, file: FileScopes, scope: int, name: str) -> Value:
        """Return what a parameter without a declared type is given, by a framework or as a callback's."""

    @abstractmethod
    def member(self, value: Value, name: str, *, as_type: bool = False) -> Value:
        """Return what `value.name` refers to."""

    @abstractmethod
    def contents(self, value: Value) -> Value:
        """Return what a variable holds or a property returns. Any other value is returned unchanged."""

    @abstractmethod
    def result(self, value: Value) -> Value:
        """Return what calling a value produces."""
