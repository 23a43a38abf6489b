"""A server's tools called in process, for tests that don't need the transport."""

import pytest

from palace import PalaceError
from palace.mcp.call import ServerState
from palace.mcp.catalog import listed_tools
from palace.mcp.server.dispatch import call_tool
from palace.project import Project
from support.schemas import validated


class Tools:
    def __init__(self, repo, *groups):
        self.project = Project(repo.root)
        self.server = ServerState(self.project, frozenset(tool.name for tool in listed_tools(groups)))

    def call(self, tool, /, **arguments):
        with self.project.operation():
            return call_tool(self.server, tool, arguments)

    def json(self, tool, /, **arguments):
        return validated(self.call(tool, format="json", **arguments))

    def error(self, tool, /, **arguments):
        with pytest.raises(PalaceError) as raised:
            self.call(tool, **arguments)
        return str(raised.value)
