"""Next.js, in which a file's place under `app/` or `pages/` is its route."""

import re
from collections.abc import Iterable, Iterator

from palace_scanners.frameworks.routes import ANY, VERBS, Fact, Route, RoutePlugin
from palace_scanners.frameworks.view import DEFAULT_EXPORT, Assignment, Located, Lookup, Name, View

_FILE = re.compile(r"(?:^|/)(?:app/(?:.*/)?(?:page|route)|pages/.+)\.[jt]sx?$")
_FOLDER = re.compile(r"(?:^|(?<=/))(?:src/)?(app|pages)/")


class Plugin(RoutePlugin):
    families = ("javascript",)

    def files(self, paths: Iterable[str], lookup: Lookup) -> Iterable[str]:
        return (path for path in paths if _FILE.search(path) and _place(path, lookup))

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        kind, steps = _place(view.path, lookup) or ("", [""])
        default = next(iter(view.assigned(DEFAULT_EXPORT)), None)
        if kind == "pages" and default and not steps[0].startswith("_"):
            path = "/".join(steps[:-1] if steps[-1] == "index" else steps)
            yield Route(None, [ANY if steps[0] == "api" else "GET"], path, default.value, default)
        # Folders such as `_parts` are private, and `(.)photo` only intercepts another route.
        if kind != "app" or any(step.startswith(("_", "(.")) for step in steps):
            return
        path = "/".join(step for step in steps[:-1] if not step.startswith(("(", "@")))
        if steps[-1] == "page" and default:
            yield Route(None, ["GET"], path, default.value, default)
        declared: list[tuple[str, Located]] = [(each.name, each) for each in view.blocks]
        declared += [(word, each) for each in view.assignments for word in re.findall(r"\w+", each.name)]
        for name, at in declared if steps[-1] == "route" else ():
            if at.within is None and name.isupper() and name.lower() in VERBS:
                handler = at.value if isinstance(at, Assignment) and isinstance(at.value, Name) else None
                yield Route(None, [name], path, handler or Name(view, at.line, None, name), at)


def _place(path: str, lookup: Lookup) -> tuple[str, list[str]] | None:
    """Return `app` or `pages` and the steps below it, if that folder is at the top of a Next.js project."""
    for found in _FOLDER.finditer(path):
        if re.search(r'"next"\s*:', lookup.source(f"{path[: found.start()]}package.json")):
            return found[1], path[found.end() :].rpartition(".")[0].split("/")
    return None
