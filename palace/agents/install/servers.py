"""The entry that starts Palace's server: what install writes, and how it is found again."""

import os
import re
import shutil
import sys
import sysconfig
from itertools import chain, count
from pathlib import Path
from typing import Any

from palace.agents.install.additions import JsonServer, TomlServer
from palace.agents.install.clients import OWN_VARIABLES, Client
from palace.agents.install.settings_file import SettingsFile
from palace.workspace.programs import find_program

NAME = "palace"
PATH_REMEDY = "Install it with `uv tool install` or `pipx install`, or add its folder to PATH."


def on_path() -> str | None:
    return find_program(NAME)


def own_command() -> list[str]:
    """Return the command that starts this installation by absolute path, as desktop apps lack the shell's
    PATH.
    """
    script = shutil.which(os.path.join(sysconfig.get_path("scripts"), NAME))
    return [script] if script else [sys.executable, "-P", "-m", "palace"]


def server_for(client: Client, root: Path, text: str) -> JsonServer | TomlServer:
    kind = _kind(client)
    if client.is_personal:
        name = _personal_name(kind.all_in(text, client.key), root)
        words = [*own_command(), "serve", "--root", str(root)]
    else:
        name, words = NAME, [NAME, "serve", *client.arguments]
    typed = {"type": client.entry_type} if client.entry_type else {}
    command = {"command": words} if client.lists_command else {"command": words[0], "args": words[1:]}
    return kind(client.key, name, {**typed, **command, **client.forwarding})


def configured_entry(client: Client, root: Path) -> Any:
    """This project's entry in the client's file, whatever it holds, or None."""
    text = SettingsFile.read(root, client.file).text
    return _kind(client).all_in(text, client.key).get(server_for(client, root, text).name)


def lost_variables(client: Client, entry: dict[str, Any]) -> list[str]:
    """Return the variables that Palace uses in this shell, but that the client's server wouldn't get."""
    fields = (entry.get("env"), entry.get("env_vars"))
    passed = [name for names in fields if isinstance(names, dict | list) for name in names]
    used = client.drops if os.environ.get("PALACE_MEMORY_URL") else OWN_VARIABLES
    return [name for name in client.drops if name in used and os.environ.get(name) and name not in passed]


def _kind(client: Client) -> type[JsonServer] | type[TomlServer]:
    return TomlServer if client.file.endswith(".toml") else JsonServer


def _personal_name(servers: dict[str, Any], root: Path) -> str:
    """Name this project's entry in a file that serves all projects: reuse its name, or pick a free one."""
    for name, entry in servers.items():
        arguments = entry.get("args") if isinstance(entry, dict) else None
        if name.startswith(NAME) and isinstance(arguments, list) and str(root) in arguments:
            return name
    own = f"{NAME}-{re.sub(r'[^A-Za-z0-9]+', '-', root.name).strip('-')[:20] or 'project'}"
    return next(name for name in chain([NAME, own], (f"{own}-{n}" for n in count(2))) if name not in servers)
