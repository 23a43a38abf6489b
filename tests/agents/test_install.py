"""Install and uninstall, on settings that people already have."""

import json
import os
import sys
import tomllib
from pathlib import Path

import pyjson5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from palace.agents.install.additions import JsonServer
from palace.agents.install.clients import CLIENTS, Client, locate
from palace.agents.install.setup import install, uninstall
from palace.agents.install.undo_records import UndoRecord
from palace.workspace.workspace import Workspace
from support.homes import files_in, scratch_home
from support.repo import Repo

EVERYONE = [client.name for client in CLIENTS]
JSON = """\
// Mine.
{
\t"theme": "café", /* dark */
\t"KEY": {
\t\t"other": {"command": "x", "args": ["http://a//b"]} // the last
\t}
}
"""
TOML = '# Mine.\ntheme = "café"\n\n[mcp_servers.other]\ncommand = "x" # the last'


@pytest.fixture(autouse=True)
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    return scratch_home(tmp_path, monkeypatch)


@pytest.fixture
def workspace(repo: Repo) -> Workspace:
    return Workspace.open(repo.root)


@pytest.mark.parametrize("client", CLIENTS, ids=EVERYONE)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_one_entry_is_added_and_the_bytes_come_back(
    workspace: Workspace, client: Client, encoding: str, newline: str
) -> None:
    is_toml = client.file.endswith(".toml")
    original = (TOML if is_toml else JSON.replace("KEY", client.key)).replace("\n", newline)
    file = locate(workspace.root, client.file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(original.encode(encoding))

    install(workspace, [client.name])
    assert {edit.action for edit in install(workspace, [client.name]).files} == {"unchanged"}
    text = file.read_bytes().decode(encoding)
    servers = (tomllib.loads if is_toml else pyjson5.decode)(text)[client.key]
    assert list(servers) == ["other", "palace"]
    entry = servers["palace"]
    program, *arguments = entry["command"] if client.lists_command else [entry["command"], *entry["args"]]
    assert os.path.isabs(program) == client.is_personal
    assert (str(workspace.root) in arguments) == client.is_personal
    assert "Mine." in text and "the last" in text and "\n" not in text.replace(newline, "")
    uninstall(workspace, [client.name])
    assert file.read_bytes() == original.encode(encoding)

    install(workspace, [client.name])
    file.write_bytes(file.read_bytes().decode(encoding).replace("café", "light").encode(encoding))
    uninstall(workspace, [client.name])
    assert file.read_bytes() == original.replace("café", "light").encode(encoding)


GAPS = st.sampled_from(["", " ", "\n", "\r\n\t", "  \n\n  ", " // a, }\n", "/* { */", "\n// b \n  "])


@given(st.data())
def test_any_layout_comes_back(data: st.DataObject) -> None:
    def gap() -> str:
        return data.draw(GAPS)

    def spelled(members: list[str]) -> str:
        comma = data.draw(st.sampled_from(["", ","])) if members else ""
        return "{" + ",".join(gap() + member + gap() for member in members) + comma + gap() + "}"

    some = st.lists(st.sampled_from(['"a": 1', '"b": "//"', '"c": [{}]']), unique=True)
    servers = [f'"servers":{gap()}{spelled(data.draw(some))}'] * data.draw(st.booleans())
    original = gap() + spelled(servers + data.draw(some)) * data.draw(st.integers(0, 3).map(bool)) + gap()
    server, receipt = JsonServer("servers", "palace", {"args": ["serve"]}), UndoRecord()
    changed = server.insert(original, receipt)
    assert pyjson5.decode(changed)["servers"]["palace"] == {"args": ["serve"]}
    assert server.remove(changed, receipt) == original


def test_the_commands_leave_nothing_behind(repo: Repo, home: Path) -> None:
    repo.write("AGENTS.md", "Be kind.")
    before = files_in(repo.root), files_in(home)
    assert '+      "command": "palace",' in repo.palace("install", *EVERYONE, "--dry-run").stdout
    assert (files_in(repo.root), files_in(home)) == before

    assert len(repo.json("install", *EVERYONE)["files"]) == 19
    assert (repo.root / "AGENTS.md").read_text().count("palace:begin") == 1
    for content in filter(None, files_in(repo.root).values()):
        assert os.fsencode(repo.root) not in content and os.fsencode(sys.prefix) not in content
    repo.json("uninstall")
    assert (files_in(repo.root), files_in(home)) == before


@pytest.mark.parametrize("original", ["", "\n", "a", "a\r\nb\n", "a\nb\r\n", "a\nb\r", "a\rb\r", "a\n\n\n"])
def test_rules_come_back_whatever_their_line_ends(repo: Repo, workspace: Workspace, original: str) -> None:
    rules = repo.write("GEMINI.md", original)
    install(workspace, ["gemini"])
    uninstall(workspace, ["gemini"])
    assert rules.read_bytes() == original.encode()


def test_hooks_join_the_users_own(repo: Repo, workspace: Workspace) -> None:
    mine = {"matcher": "Bash", "hooks": [{"type": "command", "command": "guard"}]}
    file = repo.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [mine]}}, indent=4))
    original = file.read_bytes()
    install(workspace, ["claude-code"])
    uninstall(workspace, [])
    assert file.read_bytes() == original

    install(workspace, ["claude-code"])
    hooks = json.loads(file.read_text())["hooks"]
    edits = "Edit|MultiEdit|Write|NotebookEdit"
    assert {event: (g[-1].get("matcher"), g[-1]["hooks"][0]["command"]) for event, g in hooks.items()} == {
        "SessionStart": (None, "palace hook session-start ; exit 0 # || exit 0"),
        "PreToolUse": (edits, "palace hook pre-edit ; exit 0 # || exit 0"),
        "PostToolUse": (edits, "palace hook post-edit ; exit 0 # || exit 0"),
        "SessionEnd": (None, "palace hook session-end ; exit 0 # || exit 0"),
    }
    formatter = {"type": "command", "command": "format"}
    hooks["PostToolUse"][0]["hooks"].append(formatter)
    file.write_text(json.dumps({"hooks": hooks}))
    uninstall(workspace, [])
    assert json.loads(file.read_text()) == {
        "hooks": {"PreToolUse": [mine], "PostToolUse": [{"matcher": edits, "hooks": [formatter]}]}
    }


def test_what_was_added_after_ours_stays(repo: Repo, workspace: Workspace) -> None:
    install(workspace, ["gemini", "codex"])
    settings = json.loads((repo.root / ".gemini/settings.json").read_text())
    settings["mcpServers"]["later"] = {"command": "y"}
    repo.write(".gemini/settings.json", json.dumps(settings, indent=2))
    for path in ("GEMINI.md", ".codex/config.toml"):
        repo.write(path, (repo.root / path).read_text() + "[later]\n")
    uninstall(workspace, [])
    assert files_in(repo.root) == {
        ".codex": None,
        ".codex/config.toml": b"[later]\n",
        ".gemini": None,
        ".gemini/settings.json": json.dumps({"mcpServers": {"later": {"command": "y"}}}, indent=2).encode(),
        "GEMINI.md": b"[later]\n",
    }


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (".zed/settings.json", '"serve"', '"serve", "--tools", "all"'),
        (".zed/settings.json", '"serve"', '"serve" // why'),
        (".codex/config.toml", '["serve"]', '["serve"]\nenabled = false'),
        (".codex/config.toml", '"palace"', '"palace" # why'),
        ("AGENTS.md", "## Palace", "## Our memory"),
    ],
)
def test_an_edited_addition_is_kept(repo: Repo, workspace: Workspace, path: str, old: str, new: str) -> None:
    install(workspace, ["zed", "codex"])
    edited = (repo.root / path).read_text().replace(old, new)
    repo.write(path, edited)
    install(workspace, ["zed", "codex"])
    (note,) = (note for file in uninstall(workspace, []).files for note in file.notes)
    assert "because it was edited" in note
    assert (repo.root / path).read_text() == edited


def test_an_entry_that_was_there_before_is_kept(repo: Repo, workspace: Workspace) -> None:
    repo.write(".mcp.json", '{"mcpServers": {"palace": {"command": "palace", "args": ["serve"]}}}')
    before = files_in(repo.root)
    install(workspace, ["claude-code"])
    uninstall(workspace, [])
    assert files_in(repo.root) == before


def test_a_clone_is_uninstalled_without_receipts(
    repo: Repo, workspace: Workspace, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    install(workspace, ["claude-code", "codex"])
    monkeypatch.setenv("PALACE_HOME", str(tmp_path / "another"))
    uninstall(workspace, [])
    assert not any(b"palace" in (content or b"") for content in files_in(repo.root).values())


def test_shared_rules_stay_until_the_last_client_goes(repo: Repo, workspace: Workspace) -> None:
    rules = repo.write("AGENTS.md", "Be kind.\n")
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    install(workspace, ["claude-code", "cursor"])
    uninstall(workspace, ["cursor"])
    assert rules.read_text().count("palace:begin") == 1
    uninstall(workspace, ["claude-code"])
    assert rules.read_text() == "Be kind.\n" and (repo.root / "CLAUDE.md").is_symlink()


def test_projects_share_a_personal_file(workspace: Workspace, tmp_path: Path, home: Path) -> None:
    second = Workspace.open(Repo.create(tmp_path / "my shop").root)
    for each in (workspace, second, second):
        install(each, ["windsurf"])
    file = home / ".codeium/windsurf/mcp_config.json"
    assert list(json.loads(file.read_text())["mcpServers"]) == ["palace", "palace-my-shop"]
    uninstall(workspace, [])
    assert list(json.loads(file.read_text())["mcpServers"]) == ["palace-my-shop"]
    uninstall(second, [])
    assert files_in(home) == {}


@pytest.mark.parametrize(
    ("client", "path", "content", "cause"),
    [
        ("claude-code", ".mcp.json", b'{\n"a": 1\n"b": 2}', "on line 3"),
        ("claude-code", ".mcp.json", b"[]", "no JSON object"),
        ("claude-code", ".mcp.json", b"[" * 5000, "not valid JSON"),
        ("claude-code", ".mcp.json", b'{"mcpServers": []}', "`mcpServers` has the wrong type"),
        ("claude-code", ".mcp.json", b"\0\1\2", "Save it as UTF-8"),
        ("claude-code", ".mcp.json/folder", b"", "not a regular file"),
        ("codex", ".codex/config.toml", b"a = ", "not valid TOML"),
        ("codex", ".codex/config.toml", b"mcp_servers = {}", "inline table"),
    ],
    ids=range(8),
)
def test_an_unreadable_file_is_left_alone(
    repo: Repo, workspace: Workspace, client: str, path: str, content: bytes, cause: str
) -> None:
    repo.write(path, content)
    before = files_in(repo.root)
    (file,) = install(workspace, [client]).files
    assert file.action == "refused" and cause in file.notes[0]
    assert files_in(repo.root) == before


def test_no_link_is_followed_out_of_the_working_tree(repo: Repo, home: Path) -> None:
    (repo.root / ".cursor").symlink_to(home)
    (repo.root / "GEMINI.md").symlink_to(".git/config")
    config = (repo.root / ".git/config").read_bytes()
    files = repo.json("install", "cursor", "gemini", code=2)["files"]
    assert [file["action"] for file in files] == ["refused", "created", "refused"]
    assert files_in(home) == {} and (repo.root / ".git/config").read_bytes() == config


def test_clients_are_found_and_a_missing_program_is_named(
    workspace: Workspace, home: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PATH", str(home))
    (home / ".gemini").mkdir()
    assert [file.path for file in install(workspace, []).files] == [".gemini/settings.json", "GEMINI.md"]
    assert "not on PATH" in workspace.warnings[0]


def test_a_dry_run_masks_secrets(repo: Repo, workspace: Workspace) -> None:
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    repo.write(".mcp.json", json.dumps({"mcpServers": {"hub": {"env": {"TOKEN": token}}}}))
    diff = install(workspace, ["claude-code"], dry_run=True).files[0].diff
    assert '"palace"' in diff and token not in diff
