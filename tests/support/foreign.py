"""The tools of other memory protocols, which answer in JSON text, also when they fail."""

import json


class Foreign:
    """`Foreign(server, "mempalace_").status()` calls `mempalace_status`, in process or over stdio."""

    def __init__(self, server, prefix=""):
        self._server, self._prefix = server, prefix

    def __getattr__(self, tool):
        return lambda **arguments: json.loads(self._server.call(self._prefix + tool, **arguments))

    def error(self, tool, /, **arguments):
        failure = json.loads(self._server.error(self._prefix + tool, **arguments))
        assert failure["success"] is False
        return failure["error"]


def column(rows, key):
    return [row[key] for row in rows]
