"""Each client's hooks, fed that client's own JSON through the settings that install wrote."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from palace.agents.hooks.clients import HOOK_CLIENTS
from palace.agents.hooks.table import answer
from palace.agents.hooks.tool_calls import Edit, edits_in
from palace.agents.install.setup import install, uninstall
from palace.mcp.catalog import all_tools
from palace.workspace.workspace import Workspace
from support.homes import files_in, scratch_home
from support.repo import PALACE

LOGIN, GUARDED = "shop/auth/login.py", "web/rate.ts"
NOTE = "Lockouts last an hour."
TIME = "2026-01-05T10:30:00.000Z"
PATCH = "*** Begin Patch\n*** Update File: {}\n@@\n-a\n+b\n*** End Patch\n"


def message(client, root, path=None):
    """What each client sends. `copilot-pascal` is Copilot CLI running a hook with a PascalCase event."""
    file, cwd = str(root / (path or "")), str(root)
    common, call = {
        "claude-code": (
            {"session_id": "s", "cwd": cwd, "transcript_path": "t.jsonl"},
            {"tool_name": "Edit", "tool_input": {"file_path": file, "old_string": "a", "new_string": "b"}},
        ),
        "codex": (
            {"session_id": "s", "cwd": cwd, "transcript_path": None, "turn_id": "1"},
            {"tool_name": "apply_patch", "tool_input": {"command": PATCH.format(path)}},
        ),
        "gemini": (
            {"session_id": "s", "cwd": cwd, "transcript_path": "t.json", "timestamp": TIME},
            {"tool_name": "replace", "tool_input": {"file_path": path, "old_string": "a", "new_string": "b"}},
        ),
        "vscode": (
            {"sessionId": "s", "cwd": cwd, "transcript_path": "t.json", "timestamp": TIME},
            {"tool_name": "replace_string_in_file", "tool_input": {"filePath": file, "oldString": "a"}},
        ),
        "copilot": (
            {"sessionId": "s", "cwd": cwd, "timestamp": 1767609000000},
            {"toolName": "edit", "toolArgs": json.dumps({"path": file, "old_str": "a", "new_str": "b"})},
        ),
        "copilot-pascal": (
            {"session_id": "s", "cwd": cwd, "timestamp": TIME},
            {"tool_name": "Edit", "tool_input": {"path": file, "old_str": "a", "new_str": "b"}},
        ),
        "cursor": (
            {"conversation_id": "s", "workspace_roots": [cwd], "cwd": "", "cursor_version": "3.1"},
            {"tool_name": "Write", "tool_input": {"file_path": file, "content": "b"}},
        ),
    }[client]
    return common | call if path else common


def nested(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


class Holds:
    """Equals any text that holds these words."""

    def __init__(self, words):
        self.words = words

    def __eq__(self, text):
        return self.words in text

    def __repr__(self):
        return f"...{self.words}..."


BRIEF, NOTES, RULE = Holds("Your Palace sessionId"), Holds(NOTE), Holds("web/**")
CLAUDE_FORM = (
    nested("SessionStart", additionalContext=BRIEF),
    nested("PreToolUse", permissionDecision="deny", permissionDecisionReason=RULE),
    nested("PreToolUse", additionalContext=NOTES),
    {},
)
# The answers to the start, to a guarded edit, and before and after the edit of a file with a note.
ANSWERS = {
    "claude-code": CLAUDE_FORM,
    "codex": CLAUDE_FORM,
    "vscode": CLAUDE_FORM,
    "gemini": (
        nested("SessionStart", additionalContext=BRIEF),
        {"decision": "deny", "reason": RULE},
        {},
        nested("AfterTool", additionalContext=NOTES),
    ),
    "copilot": (
        {"additionalContext": BRIEF},
        {"permissionDecision": "deny", "permissionDecisionReason": RULE},
        {},
        {"additionalContext": NOTES},
    ),
    "cursor": (
        {"additional_context": BRIEF},
        {"permission": "deny", "agent_message": RULE, "user_message": RULE},
        {},
        {"additional_context": NOTES},
    ),
}


@pytest.fixture(autouse=True)
def no_client_variables(monkeypatch):
    for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def root(shop, tools):
    shop.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["web/**"]}}')
    tools.call("store", content=NOTE, scopePath=LOGIN)
    return shop.root


def send(event, client, root, path=None, **more):
    return answer(event, message(client, root, path) | more, client=client)


def installed_command(root, client, event):
    row = HOOK_CLIENTS[client]
    (entry,) = json.loads((root / row.file).read_text())["hooks"][row.event_name(event)]
    return entry.get("hooks", [entry])[0][row.command_keys[0]]


@pytest.mark.parametrize("client", HOOK_CLIENTS)
def test_a_session_in_each_clients_own_form(root, tools, client):
    start, denial, before, after = ANSWERS[client]
    assert send("session-start", client, root) == start
    assert send("pre-edit", client, root, GUARDED) == denial
    assert send("pre-edit", client, root, LOGIN) == before
    assert send("post-edit", client, root, LOGIN) == after
    assert send("pre-edit", client, root, LOGIN) == send("post-edit", client, root, LOGIN) == {}
    assert send("session-end", client, root) == {}
    (session,) = [each for each in tools.json("session_list")["sessions"] if each["agentType"] == client]
    assert (session["status"], session["files"]) == ("ended", [LOGIN])


def test_the_installed_commands_deny_and_never_block_a_teammate_without_palace(repo, tmp_path):
    repo.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["web/**"]}}')
    install(Workspace.open(repo.root), list(HOOK_CLIENTS))
    for client, row in HOOK_CLIENTS.items():
        data = json.dumps(message(client, repo.root, GUARDED))
        shell = ["/bin/sh", "-c", installed_command(repo.root, client, "pre-edit")]
        with_palace = os.environ | {"PATH": os.pathsep.join([str(Path(PALACE[0]).parent), os.defpath])}
        done = subprocess.run(shell, input=data, capture_output=True, text=True, env=with_palace)
        assert json.loads(done.stdout) == ANSWERS[client][1]
        done = subprocess.run(shell, input=data, capture_output=True, text=True, env={"PATH": str(tmp_path)})
        # Cursor blocks only on exit code 2.
        assert (done.returncode, done.stdout) == (0 if row.hides_failure else 127, "")


@pytest.mark.parametrize(
    ("sender", "hooks"),
    [
        ("cursor", ["claude-code", "cursor"]),
        ("cursor", ["claude-code"]),
        ("vscode", ["claude-code", "copilot", "vscode"]),
        ("copilot", ["claude-code", "vscode", "copilot"]),
        ("copilot", ["claude-code", "vscode"]),
    ],
)
def test_of_several_hooks_one_answers_and_in_the_senders_form(root, sender, hooks):
    install(Workspace.open(root), hooks)

    def answers(event, path=None):
        forms = {hook: "copilot-pascal" if sender == "copilot" != hook else sender for hook in hooks}
        found = [answer(event, message(form, root, path), client=hook) for hook, form in forms.items()]
        return [each for each in found if each]

    start, denial, before, after = ANSWERS[sender]
    assert answers("session-start") == [start]
    assert answers("pre-edit", GUARDED) == [denial] * len(hooks)
    assert answers("pre-edit", LOGIN) + answers("post-edit", LOGIN) == [before or after]


def test_the_plugins_hook_gives_way_to_the_projects(root, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "plugin")
    assert send("session-start", "claude-code", root) == CLAUDE_FORM[0]
    install(Workspace.open(root), ["claude-code"])
    assert send("session-start", "claude-code", root) == {}


def test_a_conflict_is_put_to_the_user_or_else_to_the_agent(root):
    send("post-edit", "claude-code", root, LOGIN, session_id="other")
    conflict = Holds(f"{LOGIN} is being edited by claude-code")
    assert send("pre-edit", "codex", root, LOGIN) == nested("PreToolUse", additionalContext=conflict)
    asked = {"permissionDecision": "ask", "permissionDecisionReason": conflict}
    assert send("pre-edit", "copilot", root, LOGIN) == asked
    assert send("pre-edit", "gemini", root, LOGIN) == {}
    assert send("post-edit", "gemini", root, LOGIN) == nested("AfterTool", additionalContext=conflict)


def test_unreadable_guardrails_are_reported_where_the_user_cannot_be_asked(shop):
    shop.write(".palace/palace.jsonc", "{")
    doubt = Holds("can't tell whether a guardrail covers")
    assert send("pre-edit", "codex", shop.root, LOGIN) == nested("PreToolUse", additionalContext=doubt)
    assert send("post-edit", "cursor", shop.root, LOGIN) == {"additional_context": doubt}


def test_reads_and_failed_edits_are_passed_over(root):
    assert send("pre-edit", "vscode", root, GUARDED, tool_name="read_file") == {}
    viewing = {"toolName": "str_replace_editor", "toolArgs": {"command": "view", "path": GUARDED}}
    assert send("pre-edit", "copilot", root, GUARDED, **viewing) == {}
    assert send("post-edit", "gemini", root, LOGIN, tool_response={"error": {"message": "No match"}}) == {}


def test_every_file_of_a_patch_counts_and_the_answer_stays_small(root, tools):
    def patch(*lines):
        return send("pre-edit", "codex", root, LOGIN, tool_input={"command": "\n".join(lines)})

    assert patch(f"*** Update File: {LOGIN}", "*** Move to: web/login.py") == CLAUDE_FORM[1]
    files = [f"part{number}.py" for number in range(3)]
    for file in files:
        (root / file).write_text("a = 1\n")
        for number in range(3):
            tools.call("store", content=f"{file} {number}: " + "internationalisation " * 80, scopePath=file)
    found = patch("*** Add File: ../outside.py", *(f"*** Update File: {file}" for file in [LOGIN, *files]))
    context = found["hookSpecificOutput"]["additionalContext"]
    assert NOTE in context and "part0.py" in context and len(context) < 10_000


def test_an_edits_text_is_given_as_the_file_has_it():
    patch = (
        "*** Begin Patch\r\n*** Update File: a b.py\r\n@@ def f():\r\n x\r\n-y\r\n+z\r\n@@\r\n-p\r\n"
        " *** Add File: text\r\n*** Delete File: c.py\r\n*** End Patch"
    )
    assert edits_in(patch, "", is_done=False) == (
        Edit("a b.py", ("x\ny", "p\n*** Add File: text"), ("x\nz", "*** Add File: text")),
        Edit("c.py"),
    )
    assert edits_in({"input": patch}, "", is_done=True)[0].passages[0] == "x\nz"
    several = {"replacements": [{"filePath": name, "oldString": name * 2} for name in "aba"]}
    assert edits_in(several, "", is_done=False) == (
        Edit("a", ("aa", "aa"), ("", "")),
        Edit("b", ("bb",), ("",)),
    )
    multi = {"file_path": "a", "edits": [{"old_string": "x", "new_string": "y"}]}
    assert edits_in(multi, "", is_done=True) == (Edit("a", ("y",), ("x",)),)


@pytest.mark.parametrize(
    "original",
    ["{}", '{"hooks": {}}\n', '{\n "version": 1,\n "hooks": {"preToolUse": [{"command": "mine"}]}\n}'],
)
def test_flat_hooks_join_the_users_own_and_state_a_version(repo, original):
    file, workspace = repo.write(".cursor/hooks.json", original), Workspace.open(repo.root)
    install(workspace, ["cursor"])
    assert {edit.action for edit in install(workspace, ["cursor"]).files} == {"unchanged"}
    written = json.loads(file.read_text())
    assert written["version"] == 1
    assert written["hooks"]["preToolUse"][-1]["command"] == "palace hook pre-edit --client cursor"
    uninstall(workspace, [])
    assert file.read_text() == original


def test_a_shared_folder_goes_with_the_last_client(repo, tmp_path, monkeypatch):
    scratch_home(tmp_path, monkeypatch)
    workspace, before = Workspace.open(repo.root), files_in(repo.root)
    for step in (install, uninstall):
        for client in ("vscode", "copilot"):
            step(workspace, [client])
    assert files_in(repo.root) == before


def test_the_skill_names_only_what_palace_has(shop):
    skill = (Path(__file__).parents[2] / "plugin/skills/palace/SKILL.md").read_text(encoding="utf-8")
    listed = [tool for tool in all_tools() if tool.listed]
    known = {tool.name for tool in listed} | {each.name for tool in listed for each in tool.advertised}
    assert {"explore_context", "explore_uses", "store"} <= set(re.findall(r"`(\w+)`", skill)) <= known
    commands = re.findall(r"(?m)^palace (.*)", skill)
    assert len(commands) == 3
    for command in commands:
        assert shop.palace(*shlex.split(command)).returncode == 0
