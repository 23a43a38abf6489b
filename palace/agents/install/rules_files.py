"""Chooses the file that gets Palace's block of rules, without hiding one of the user's own."""

import os
from pathlib import Path

from palace.agents.install.additions import Rules
from palace.agents.install.clients import ZED_RULES, Client
from palace.agents.install.settings_file import SettingsFile
from palace.agents.install.undo_records import UndoRecord
from palace.errors import PalaceError


def rules_file(client: Client, root: Path) -> str:
    return next((name for name in client.rules if os.path.isfile(root / name)), client.new_rules)


def hidden_by(name: str, root: Path) -> str | None:
    """Return the user's rules file that Zed passes over for this one, if this one is new or only Palace's."""
    if name not in ZED_RULES or _is_users(name, root):
        return None
    first = next((each for each in ZED_RULES if _is_users(each, root)), None)
    return first if first in ZED_RULES[ZED_RULES.index(name) :] else None


def _is_users(name: str, root: Path) -> bool:
    if not os.path.isfile(root / name):
        return False
    try:
        text = SettingsFile.read(root, name).text
        return not text.strip() or bool(Rules().remove(text, UndoRecord()).strip())
    except PalaceError:
        return True
