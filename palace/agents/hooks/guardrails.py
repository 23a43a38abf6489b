"""Judges an edit by the guardrails of every project that holds the file, wherever the agent stands."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from palace.agents.hooks.message import Output
from palace.errors import PalaceError
from palace.memory.paths import shared_path
from palace.workspace.config.guardrails import Guardrails
from palace.workspace.config.settings import curated_text, parse_config
from palace.workspace.discovery import CONFIG_PATH, checkout_at
from palace.workspace.git_process import run_git
from palace.workspace.workspace import Workspace

_RULES = {"doNotTouch": "must not be touched", "readOnly": "is read-only"}


def verdict(file: str, own_root: str | Path | None) -> Output:
    """Deny the edit of a guarded file, and ask the user if the guardrails can't be read."""
    output: Output = {}
    for workspace, path in _places(file, own_root):
        try:
            guardrails = Guardrails.of(workspace.config)
        except PalaceError as error:
            guardrails = _committed(workspace)
            if path != CONFIG_PATH:  # The agent may mend the settings.
                reason = f"Palace can't tell whether a guardrail covers {path}. {error}"
                output = {"permissionDecision": "ask", "permissionDecisionReason": reason}
        if rule := guardrails.rule_for(path):
            reason = (
                f"{path} {_RULES[rule[0]]} (Palace's guardrail {rule[1]}). Ask the user if it must change."
            )
            return {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return output


def _places(file: str, own_root: str | Path | None) -> Iterator[tuple[Workspace, str]]:
    """Yield each project that has a say, with the file's path in it. A link counts under both its names."""
    for name in dict.fromkeys((os.path.normpath(file), os.path.realpath(file))):
        # The agent's own project also guards the file's copy in another worktree.
        for root in dict.fromkeys(filter(None, (own_root, *_roots_above(Path(name))))):
            with suppress(PalaceError):  # The folder is gone, or the file is outside it.
                workspace = Workspace.open(root)
                yield workspace, shared_path(workspace, name)


def _roots_above(file: Path) -> Iterator[Path]:
    """Yield the checkouts and the folders with settings. A submodule is part of the project around it."""
    for folder in file.parents:
        if checkout_at(folder) or os.path.lexists(folder / CONFIG_PATH):
            yield folder


def _committed(workspace: Workspace) -> Guardrails:
    with suppress(PalaceError):
        data = run_git(workspace.root, "cat-file", "blob", f"HEAD:./{CONFIG_PATH}")
        text = curated_text(workspace.root, data, CONFIG_PATH)
        return Guardrails.of(parse_config(text, CONFIG_PATH, workspace.warn))
    return Guardrails()


def settings_trouble(root: str | Path) -> str:
    """Return what is wrong with the settings, such as a misspelt key, which would leave files unguarded."""
    workspace = Workspace.open(root)
    try:
        _ = workspace.guardrails
    except PalaceError as error:
        return str(error)
    return " ".join(workspace.warnings)
