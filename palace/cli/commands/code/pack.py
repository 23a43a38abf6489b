"""The modes of `palace explore` and `palace check` that write or check a context pack."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from palace.cli.run import PACK_TOKENS, Run
from palace.operations.packs.pack import build_pack
from palace.operations.packs.saved import check_pack, save_pack
from palace_outputs.document import Document


def write_pack(
    run: Run,
    goal: str,
    diff: str | None,
    max_tokens: int | None,
    pack_format: Literal["json", "markdown"] | None,
    room: str | None = None,
    names: Sequence[str] = (),
    path: str | None = None,
) -> Document:
    budget = max_tokens or PACK_TOKENS
    build = partial(build_pack, run.project, goal, diff, budget, room=room, names=names, path=path)
    pack = build(pack_format or "json")
    if run.project.workspace.can_save("pack"):
        run.written = save_pack(run.project, pack, pack_format or "json")
    if run.as_json and pack_format == "markdown":
        # JSON takes more tokens than Markdown, so the pack in the file would break the budget on stdout.
        return build("json")
    return pack


def check_saved_pack(run: Run, file: str | None) -> Document:
    return check_pack(run.project, file)
