"""Where things lie on a server is not its remote callers' business."""

import json
import re

from palace.memory.storage import locations
from palace.project import Project


def without_places(project: Project, message: str) -> str:
    """An error or a warning, as the project's caller may read it."""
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
