"""The editors and agents that Palace can set up, as rows of data."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import platformdirs

from palace.agents.hooks.clients import HOOK_CLIENTS, HookClient
from palace.errors import PalaceError

WORKSPACE_FOLDER = "${workspaceFolder}"
# Zed reads only the first of these that exists, so a new file can hide one that comes later.
ZED_RULES = (
    ".rules",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".github/copilot-instructions.md",
    "AGENT.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
)
OWN_VARIABLES = ("PALACE_MEMORY_URL", "PALACE_PROJECT", "PALACE_HOME", "PALACE_MODEL")
POSTGRES_VARIABLES = (
    "PGHOST",
    "PGPORT",
    "PGDATABASE",
    "PGUSER",
    "PGPASSWORD",
    "PGPASSFILE",
    "PGSERVICE",
    "PGSERVICEFILE",
    "PGSSLMODE",
    "PGSSLROOTCERT",
    "PGSSLCERT",
    "PGSSLKEY",
)
VARIABLES = (*OWN_VARIABLES, *POSTGRES_VARIABLES)


@dataclass(frozen=True)
class Client:
    """An editor or agent. Its paths are relative to the root, unless they start with `~/` or `<config>/`."""

    name: str
    file: str
    signs: tuple[str, ...]
    """Paths whose presence shows that the client is in use."""
    next_step: str
    program: str | None = None
    key: str = "mcpServers"
    rules: tuple[str, ...] = ("AGENTS.md",)
    """Files of instructions for the agent. Palace adds to the first that exists, or creates `new_rules`."""
    new_rules: str = "AGENTS.md"
    entry_type: str | None = None
    """The `type` that its entry must state."""
    lists_command: bool = False
    """Whether the entry's `command` is a list that holds the arguments too."""
    arguments: tuple[str, ...] = ()
    drops: tuple[str, ...] = ()
    """The variables that its servers don't get from the user's shell unless the entry names them."""
    forwarding: dict[str, Any] = field(default_factory=dict, compare=False)
    """The fields of the entry that name them. They hold no values, so the file can be committed."""

    @property
    def is_personal(self) -> bool:
        """Whether its file serves all of the user's projects, and so is never committed."""
        return is_personal(self.file)

    @property
    def hooks(self) -> HookClient | None:
        return HOOK_CLIENTS.get(self.name)

    def is_found(self, root: Path) -> bool:
        on_path = self.program is not None and shutil.which(self.program) is not None
        return on_path or any(locate(root, sign).exists() for sign in self.signs)


CLIENTS = (
    Client(
        "claude-code",
        ".mcp.json",
        signs=(".claude", "CLAUDE.md", "~/.claude"),
        program="claude",
        rules=("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
        next_step="start a new session, trust this folder, and approve the palace server when asked",
    ),
    Client(
        "claude-desktop",
        "<config>/Claude/claude_desktop_config.json",
        signs=("<config>/Claude",),
        rules=(),
        drops=VARIABLES,
        next_step="quit it and open it again",
    ),
    Client(
        "cursor",
        ".cursor/mcp.json",
        signs=(".cursor", "~/.cursor"),
        program="cursor",
        entry_type="stdio",
        # Cursor doesn't promise to start a server in the project's folder.
        arguments=("--root", WORKSPACE_FOLDER),
        next_step="switch palace on in its list of MCP servers",
    ),
    Client(
        "vscode",
        ".vscode/mcp.json",
        signs=(".vscode", "~/.vscode"),
        program="code",
        key="servers",
        entry_type="stdio",
        next_step="trust the palace server when asked",
    ),
    Client(
        "codex",
        ".codex/config.toml",
        signs=(".codex", "~/.codex"),
        program="codex",
        key="mcp_servers",
        rules=("AGENTS.override.md", "AGENTS.md"),
        drops=VARIABLES,
        forwarding={"env_vars": list(VARIABLES)},
        next_step="trust this project, or its settings are not read, and approve its hooks with /hooks",
    ),
    Client(
        "gemini",
        ".gemini/settings.json",
        signs=(".gemini", "~/.gemini"),
        program="gemini",
        rules=("GEMINI.md",),
        new_rules="GEMINI.md",
        drops=("PGPASSWORD",),
        forwarding={"env": {"PGPASSWORD": "$PGPASSWORD"}},
        next_step="start a new session and trust this folder, or the server stays disabled",
    ),
    Client(
        "windsurf",
        "~/.codeium/windsurf/mcp_config.json",
        signs=(".windsurf", "~/.codeium/windsurf"),
        program="windsurf",
        next_step="refresh its list of MCP servers",
    ),
    Client(
        "zed",
        ".zed/settings.json",
        signs=(".zed", "~/.config/zed", "<config>/Zed"),
        program="zed",
        key="context_servers",
        rules=ZED_RULES,
        next_step="look for palace in its list of MCP servers",
    ),
    Client(
        "copilot",
        ".github/mcp.json",
        signs=("~/.copilot",),
        program="copilot",
        entry_type="stdio",
        next_step="start a new session and trust this folder",
    ),
    Client(
        "opencode",
        "opencode.json",
        signs=("opencode.json", "opencode.jsonc", ".opencode", "~/.config/opencode"),
        program="opencode",
        key="mcp",
        entry_type="local",
        lists_command=True,
        next_step="start a new session",
    ),
    Client(
        "cline",
        "~/.cline/data/settings/cline_mcp_settings.json",
        signs=(".clinerules", ".cline", "~/.cline"),
        program="cline",
        next_step="look for palace in its list of MCP servers",
    ),
    Client(
        "kiro",
        ".kiro/settings/mcp.json",
        signs=(".kiro", "~/.kiro"),
        program="kiro-cli",
        next_step="switch MCP on in its settings, and look for palace in its list of servers",
    ),
)
NAMES = ", ".join(client.name for client in CLIENTS)


def named(names: Sequence[str]) -> list[Client]:
    by_name = {client.name: client for client in CLIENTS}
    wanted = dict.fromkeys(name.lower() for name in names)
    for name in wanted:
        if name not in by_name:
            guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, by_name, n=1))
            raise PalaceError(f"There is no client called {name!r}.{guess} The clients are {NAMES}.")
    return [by_name[name] for name in wanted]


def is_personal(spelling: str) -> bool:
    return spelling.startswith(("~/", "<config>/"))


def locate(root: Path, spelling: str) -> Path:
    if spelling.startswith("<config>/"):
        return platformdirs.user_config_path(roaming=True) / spelling.removeprefix("<config>/")
    return Path(spelling).expanduser() if spelling.startswith("~/") else root / spelling
