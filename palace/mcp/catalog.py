"""Finds every tool. Listing, dispatch, the instructions and the docs all get their tools here."""

import importlib
import pkgutil
from collections.abc import Sequence
from functools import cache

from palace.errors import PalaceError
from palace.mcp import compat, registry, tools
from palace.mcp.arguments import nearest
from palace.mcp.registry import Tool


@cache
def all_tools() -> list[Tool]:
    for package in (tools, compat):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(found.name)
    return [entry for name, entry in registry.REGISTERED.items() if name == entry.name]


def listed_tools(groups: Sequence[str] = ()) -> list[Tool]:
    """Return the default tools, and the tools of the given groups."""
    known = [*dict.fromkeys(entry.group for entry in all_tools()), "all"]
    for group in groups:
        if group not in known:
            raise PalaceError(f"Unknown group of tools `{group}`. Choose from: {', '.join(known)}.")
    return [entry for entry in all_tools() if entry.listed or entry.group in groups or "all" in groups]


def find_tool(name: str, listed: frozenset[str]) -> Tool:
    """Return a tool by name, listed or not. An error suggests only listed ones, as a model can call no
    other.
    """
    all_tools()
    if name not in registry.REGISTERED:
        raise PalaceError(f"Unknown tool `{name}`.{nearest(name, sorted(listed))}")
    return registry.REGISTERED[name]
