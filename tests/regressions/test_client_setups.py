"""What install writes works as each client runs it, and takes nothing from the user or a teammate."""

import json
import os
import shutil
import subprocess
import sysconfig
import tomllib

import pytest

from palace.agents.install.setup import install, uninstall
from palace.workspace.workspace import Workspace
from support.homes import files_in, scratch_home

SETTINGS = ".claude/settings.json"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return scratch_home(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("own", "client"),
    [
        ("CLAUDE.md", "zed"),
        (".cursorrules", "zed"),
        (".claude/CLAUDE.md", "claude-code"),
        ("AGENTS.md", "claude-code"),
        ("AGENTS.override.md", "codex"),
    ],
)
def test_the_block_goes_in_the_file_that_the_client_reads(repo, own, client):
    rules = repo.write(own, "Be kind.\n")
    before, workspace = files_in(repo.root), Workspace.open(repo.root)
    assert [file.path for file in install(workspace, [client]).files if file.action == "updated"] == [own]
    assert "palace:begin" in rules.read_text()
    uninstall(workspace, [])
    assert files_in(repo.root) == before


def test_no_new_file_hides_the_users_rules(repo):
    repo.write("CLAUDE.md", "Be kind.\n")
    done = repo.palace("install", "codex", "gemini", "zed")
    assert not (repo.root / "AGENTS.md").exists()
    assert "would hide CLAUDE.md" in done.stderr and "trust this folder" in done.stdout


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish", "pwsh"])
def test_an_old_hook_is_upgraded_to_one_that_passes_without_palace(repo, tmp_path, shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"no {shell}")
    old = {
        "matcher": "Edit|MultiEdit|Write|NotebookEdit",
        "hooks": [{"type": "command", "command": "palace hook pre-edit"}],
    }
    file = repo.write(SETTINGS, json.dumps({"hooks": {"PreToolUse": [old]}}))
    repo.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["a.py"]}}')
    install(Workspace.open(repo.root), ["claude-code"])
    (group,) = json.loads(file.read_text())["hooks"]["PreToolUse"]

    def run(path):
        return subprocess.run(
            [program, "-c", group["hooks"][0]["command"]],
            input=json.dumps({"tool_input": {"file_path": "a.py"}}),
            cwd=repo.root,
            env=os.environ | {"PATH": f"{path}{os.pathsep}{os.defpath}"},
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    assert run(str(tmp_path)) == ""
    assert '"deny"' in run(sysconfig.get_path("scripts"))


def test_the_teams_database_reaches_codex_and_gemini(repo, monkeypatch):
    codex = repo.write(".codex/config.toml", '[mcp_servers.palace]\ncommand = "palace"\nargs = ["serve"]\n')
    gemini = repo.write(
        ".gemini/settings.json", '{"mcpServers": {"palace": {"command": "palace", "args": ["serve"]}}}'
    )
    # Palace refuses this address without connecting. Only whether it is passed on matters here.
    monkeypatch.setenv("PALACE_MEMORY_URL", "unusable")
    monkeypatch.setenv("PGPASSWORD", "made-up")

    def losses():
        findings = repo.json("doctor", code=2)["findings"]
        return {each["check"]: each["verdict"] for each in findings if "won't get" in each["detail"]}

    assert losses() == {"codex": "problem", "gemini": "warning"}
    install(Workspace.open(repo.root), ["codex", "gemini"])
    assert losses() == {}
    assert "PALACE_MEMORY_URL" in tomllib.loads(codex.read_text())["mcp_servers"]["palace"]["env_vars"]
    assert json.loads(gemini.read_text())["mcpServers"]["palace"]["env"] == {"PGPASSWORD": "$PGPASSWORD"}
