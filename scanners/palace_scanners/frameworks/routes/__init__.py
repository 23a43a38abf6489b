"""Plug-ins that find a web framework's routes. Start with `flask.py`.

Each module here defines a `Plugin`, and is found without being listed. A plug-in reads one file's view and
reports routers, mounts and routes in the file's own terms. `palace/retrieval/links/routes.py` joins those
across files: it follows names to routers, puts prefixes together, and drops what it can't place.
"""

import functools
import importlib
import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from palace_scanners.frameworks.view import Expression, Items, Located, Lookup, Name, View

ANY = "ANY"
"""The method of a route that takes every method."""
UNKNOWN_PREFIX = "{?}"
"""Stands for a prefix that is worked out when the application runs."""
VERBS = ("get", "post", "put", "patch", "delete", "head", "options")


class Router(NamedTuple):
    """Declares that routes can be added to a node: the call that makes it, a block, a parameter or a file."""

    node: Expression
    prefix: Expression = ""
    needs_mount: bool = False
    """Its routes are left out unless it is mounted. Otherwise they then stand under `unmounted_at`."""
    unmounted_at: str = ""


class Mount(NamedTuple):
    """Puts one router's routes under another. It is ignored unless both lead to routers.

    An expression leads to a router through names, chained calls and the results of the project's functions.
    A router that is passed to one of the project's functions is mounted on that parameter without a report.
    """

    parent: Expression
    """None is the root."""
    child: Expression
    prefix: Expression = ""
    replaces_prefix: bool = False
    """The prefix is used in place of the child's own."""


class Route(NamedTuple):
    router: Expression
    """None is the root. The route is dropped if anything else doesn't lead to a router."""
    methods: Sequence[str]
    path: Expression
    """An empty path is the router's own. Parameters are left as the framework writes them."""
    handler: Expression
    at: Located
    """Where the route is declared, which is shown if the handler is not found."""


Fact = Router | Mount | Route


class RoutePlugin:
    families: tuple[str, ...] = ()
    """The language families whose files are read."""
    triggers: tuple[str, ...] = ()
    """A file is read if it holds all the words of one trigger, or imports a file that declares a router."""
    keeps_trailing_slash = False
    """The path `/` under the prefix `/a` is `/a/`, and not `/a`."""

    def files(self, paths: Iterable[str], lookup: Lookup) -> Iterable[str]:
        """Return the paths that are read whether or not any file holds a trigger."""
        return ()

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        raise NotImplementedError


def methods_in(given: Expression, lookup: Lookup) -> list[str]:
    """Read one method or a list of them, as strings or as a library's constants such as `http.MethodGet`."""
    value = lookup.origin(given)
    listed = value.arguments if type(value) is Items else [given]
    names = (each.text.rpartition(".")[2].removeprefix("Method") for each in listed if isinstance(each, Name))
    return list(dict.fromkeys([*lookup.texts(given), *(name for name in names if name.lower() in VERBS)]))


@functools.cache
def route_plugins() -> tuple[RoutePlugin, ...]:
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return tuple(module.Plugin() for module in modules)
