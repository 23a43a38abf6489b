"""Files and rooms as resources, for clients that let a person attach them."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from palace.errors import PalaceError
from palace.mcp.server.limits import render
from palace.operations.code.rooms import room_contents
from palace.operations.code.symbols import file_text
from palace.project import Project
from palace_outputs.document import Document

# A resource takes no arguments, so its budget can't be raised: it is a generous one.
RESOURCE_TOKENS = 20_000


class Resource(NamedTuple):
    name: str
    template: str
    description: str
    read: Callable[[Project, str], Document]


RESOURCES = [
    Resource("file", "palace://files/{path}", "A file's current text, with secrets masked.", file_text),
    Resource("room", "palace://rooms/{name}", "A room's summary, entry points and files.", room_contents),
]


def read_resource(project: Project, uri: str) -> str:
    project.require_code()
    for resource in RESOURCES:
        prefix = resource.template.partition("{")[0]
        if uri.startswith(prefix):
            document = resource.read(project, unquote(uri.removeprefix(prefix)))
            return render(document, "markdown", RESOURCE_TOKENS).text
    raise PalaceError(f"Unknown resource {uri}. Use {' or '.join(each.template for each in RESOURCES)}.")
