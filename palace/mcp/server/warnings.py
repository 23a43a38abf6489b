"""The workspace's warnings as part of an answer, since an agent never reads the server's log."""

import json
import re
from collections.abc import Sequence

import msgspec

from palace.mcp.call import Format
from palace.memory.storage import locations
from palace.project import Project
from palace_outputs.blocks import Text
from palace_outputs.render.markdown import blocks_to_markdown
from palace_outputs.tokens import estimate_tokens

SHARE = 0.25
"""The most of an answer's budget that warnings may take."""
_MAX_CHARACTERS = 500
_MIN_CHARACTERS = 40


def affordable(warnings: Sequence[str], max_tokens: int) -> list[str]:
    """Return the newest warnings that fit, and a count of the rest. The newest are about this call."""
    room = max_tokens * SHARE
    kept: list[str] = []
    for warning in reversed(warnings):
        length = _MAX_CHARACTERS
        while not kept and length > _MIN_CHARACTERS and estimate_tokens(_cut(warning, length)) > room:
            length -= _MIN_CHARACTERS
        room -= estimate_tokens(_cut(warning, length))
        if kept and room < 0:
            return [*kept, f"{len(warnings) - len(kept)} more are in the server's log."]
        kept.append(_cut(warning, length))
    return kept


def with_warnings(answer: str, warnings: Sequence[str], answer_format: Format) -> str:
    if not warnings:
        return answer
    if answer_format == "json":
        return msgspec.json.encode(msgspec.json.decode(answer) | {"warnings": warnings}).decode()
    return f"{answer}\n\n{blocks_to_markdown(Text(f'Warning: {warning}') for warning in warnings)}"


def _cut(text: str, length: int) -> str:
    text = text.encode(errors="backslashreplace").decode()  # a file's name need not be UTF-8
    return text if len(text) <= length else f"{text[:length]}…"


def hide_server_paths(project: Project, message: str) -> str:
    """Replace the server's own paths in an error or a warning, if the caller is remote."""
    if not project.view.principal:
        return message
    workspace = project.workspace
    places = {
        workspace.git_common_dir: "<the server's git folder>",
        workspace.root: "<the server's checkout>",
        locations.home(): "<the server's Palace folder>",
    }
    for folder in sorted(filter(None, places), key=lambda folder: -len(str(folder))):
        # Other servers' protocols have their errors in JSON.
        for spelling in (str(folder), json.dumps(str(folder))[1:-1]):
            message = re.sub(rf"(?<!\w){re.escape(spelling)}(?![\w-])", places[folder], message)
    return message
