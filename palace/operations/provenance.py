"""Who made a document, when, and from which commit."""

from palace.version import __version__
from palace.workspace.clock import utc_now
from palace.workspace.git.command import head_commit
from palace.workspace.workspace import Workspace
from palace_outputs.document import Provenance


def provenance(workspace: Workspace) -> Provenance:
    return Provenance(
        created_by="palace",
        created_at=utc_now(),
        generator_version=__version__,
        commit=head_commit(workspace),
    )
