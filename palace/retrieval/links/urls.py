"""Decides which routes a URL reaches."""

import functools
import re
from collections.abc import Iterable

from palace.retrieval.links.routes import Endpoint
from palace_scanners.frameworks.routes import ANY

HOLE = "\0"
"""In a URL, a part that is only known when the code runs."""
_PARAMETER = re.compile(
    r"<[^>]*>|\$?\{(?:[^{}]|\{[^{}]*\})*\}|\[+[^\]]*\]+|(?<![\w?]):\w+(?:\(.*?\))?\??|\*\w*"
)
_MANY_STEPS = re.compile(r"<path:|:path\}|\[\.\.\.|^\*|^\{[*?]|\.\.\.\}")
_ORIGIN = re.compile(r"^\w+://[^/]*")


def steps_of(url: str) -> list[str]:
    """Split a URL's path, without its host and query, and with a hole for each parameter."""
    path = re.split("[?#]", _PARAMETER.sub(HOLE, _ORIGIN.sub("", url)))[0]
    return [step for step in path.split("/") if step]


def fixed_steps(route: str) -> list[str]:
    return [step for step in steps_of(route) if HOLE not in step]


def reached(
    endpoints: Iterable[Endpoint], method: str, url: str, *, any_prefix: bool = False
) -> list[Endpoint]:
    """Return the most specific routes that fit. An empty method fits all.

    With `any_prefix`, the URL may lack the route's first steps, as when a client has a base URL.
    """
    steps = steps_of(url)
    # A hole at the end of a word, as in `/items${query}`, is most often a query string.
    path = "".join(f"/{step.rstrip(HOLE) or step}" for step in steps)
    found = [
        each
        for each in endpoints
        if (not method or each.method in (method, ANY))
        and (fixed_steps(each.route) or not (steps or any_prefix))
        and any(pattern.fullmatch(path) for pattern in _patterns(each.route)[: None if any_prefix else 1])
    ]

    def rank(each: Endpoint) -> tuple[int, bool]:
        return sum(step in steps for step in fixed_steps(each.route)), each.method == method

    best = max(map(rank, found), default=None)
    return [each for each in found if rank(each) == best]


@functools.lru_cache(8192)
def _patterns(route: str) -> list[re.Pattern[str]]:
    """Return a pattern for the whole route, and one for each of its endings that starts with a fixed step."""
    parameters, parts = iter(_PARAMETER.findall(route)), []
    has_many = False
    for step in filter(None, _PARAMETER.sub(HOLE, route).split("/")):
        own = [next(parameters, "") for _ in range(step.count(HOLE))]
        # At most one part of a pattern spans steps and one part of a step varies, so matching stays quick.
        if not has_many and any(map(_MANY_STEPS.search, own)):
            has_many = True
            parts.append(("(?:/.*)?", False))
        elif own:
            start, end = re.escape(step.partition(HOLE)[0]), re.escape(step.rpartition(HOLE)[2])
            parts.append((f"/{start}[^/]+{end}", False))
        else:
            parts.append((f"/{re.escape(step)}", True))
    starts = [0, *(n for n, (_, is_fixed) in enumerate(parts) if n and is_fixed)]
    return [re.compile("".join(part for part, _ in parts[start:])) for start in starts]
