"""A principal's answers are the same whether or not records that it can't read exist."""

import re
from itertools import product

import pytest

from palace import PalaceError
from palace.mcp.arguments import REQUIRED
from palace.mcp.call import ServerState
from palace.mcp.catalog import all_tools
from palace.mcp.server.dispatch import call_tool
from palace.mcp.server.prompts import PROMPTS, prompt_text
from palace.mcp.server.resources import RESOURCES, read_resource
from palace.memory.access import View
from palace.memory.records import Link, Record
from palace.memory.team import Team
from palace.operations.notes.anchored import about
from palace.project import Project
from support.repo import Repo
from support.shop import build

FILE, TEXT = "shop/auth/login.py", "Always sign in on port 8080"
OPEN = "l_00000000000a"
HIDDEN = {
    kind: f"{kind[0]}_{number:012x}"
    for number, kind in enumerate(
        ("learning", "decision", "postmortem", "handoff", "session", "conversation", "fact")
    )
}
WORDS = {
    **dict.fromkeys(("path", "file", "file_path", "scope_path", "target", "context_path"), ("shop", FILE)),
    **dict.fromkeys(("tree", "source", "destination"), ("/share", "/share/zebra", "/share/open/new")),
    **dict.fromkeys(("symbol", "name"), ("login",)),
    **dict.fromkeys(("wing", "source_wing", "target_wing"), ("project",)),
    **dict.fromkeys(("room", "start_room", "source_room", "target_room"), ("task-handoff",)),
    **dict.fromkeys(("entity", "subject", "predicate", "object_", "agent_name"), ("port",)),
    **dict.fromkeys(("query", "semantic"), (TEXT, "[TASK:ongoing]")),
    "since": ("2000",),
    "items": ([{"wing": "project", "room": "notes", "content": TEXT}],),
    "goal": (TEXT, "Sign in on any port"),
    "messages": ([{"role": "user", "content": TEXT}],),
}
IDS = (
    "id_",
    "memory_id",
    "tunnel_id",
    "drawer_ids",
    "drawer_id",
    "learning_id",
    "conversation_id",
    "session_id",
    "resume",
    "supersedes",
)
_VARYING = re.compile(
    r"\b[a-z]_[0-9a-f]{12}\b|\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\b[0-9a-f]{12,64}\b|usedTokens\W+\d+"
)


def calls():
    """Readers first and destroyers last, so that each finds something."""
    for tool in sorted(all_tools(), key=lambda tool: (not tool.read_only, tool.destructive, tool.name)):
        required = {a.name: values(tool, a) for a in tool.advertised if a.default is REQUIRED}
        for chosen in product(*required.values()):
            base = dict(zip(required, chosen, strict=True)) | (
                {} if tool.foreign else {"format": "json", "maxTokens": 10**6}
            )
            yield tool.name, base
        for argument in tool.advertised:
            if argument.name not in required and (argument.parameter in WORDS or argument.parameter in IDS):
                yield from ((tool.name, base | {argument.name: value}) for value in values(tool, argument))


def values(tool, argument):
    if argument.parameter in IDS or (
        tool.name.endswith("link") and argument.parameter in ("source", "target")
    ):
        return (HIDDEN["learning"], OPEN) if argument.parameter == "target" else (*HIDDEN.values(), OPEN)
    if tool.name.endswith("by_path"):
        return ("/share/zebra/learning",)
    schema = argument.schema()
    usual = schema.get("enum", [{"integer": 1, "boolean": False}.get(schema["type"], TEXT)])[:1]
    return WORDS.get(argument.parameter, usual)


def plant(project, everywhere):
    store = project.memory.shared
    for kind, record_id in HIDDEN.items():
        path = {"session": "/project/sessions", "handoff": "/project/task-handoff"}.get(
            kind, "/project/notes"
        )
        meta = {"subjectKey": "port", "subject": "zebra", "protocol": "vector-memory", "files": [FILE]}
        status = "open" if kind in ("handoff", "postmortem") else "active"
        body = "Never sign in on port 9443, says zebra" if kind == "decision" else f"{TEXT} zebra"
        for scope in ("palace", f"file:{FILE}"):
            fields = {"id": record_id, "name": kind} if scope != "palace" else {}
            record = Record.new(kind, path if everywhere else "/share/zebra", body, meta=meta, **fields)
            store.update(store.add(record), status=status, scope=scope, author="zebra")
        store.link(about(project, record_id, FILE, "login"))
        store.link(Link(source=OPEN, relation="contradicts", target=record_id, detail={"reason": "zebra"}))
    store.add(Record.new("learning", "/share/zebra", TEXT))
    other = project.seen_as(View(principal=principal(project, "zebra", {})))
    other.memory.personal.add(Record.new("learning", "/wing_port/diary", f"{TEXT} zebra"))


def principal(project, name, grants):
    team = Team(project.memory.shared)
    token = team.new_token(name, service=False)
    for path, right in grants.items():
        team.grant(name, path, right)
    return team.authenticate(token)


def walk(root, grants, *, planted, code=build):
    repo = code(Repo.create(root))
    with Project(repo.root) as project:
        project.memory.shared.add(Record.new("learning", "/share/open", "Sign in on any port", id=OPEN))
        if planted:
            plant(project, everywhere="/project" not in grants)
        if planted and "/project" not in grants:
            repo.write(".palace/notes/zebra.md", f"{TEXT} zebra")
        who = principal(project, "ada", grants)
        owner = ServerState(project, frozenset())
        assert planted == ("zebra" in call_tool(owner, "recall", {"query": TEXT}))

        def answer(ask):
            with project.seen_as(View(principal=who)).operation() as seen:
                try:
                    text = ask(seen)
                except PalaceError as error:
                    text = f"error: {error}"
            return _VARYING.sub("*", text)

        answers = [
            (
                name,
                given,
                answer(lambda seen, n=name, g=given: call_tool(ServerState(seen, frozenset()), n, g)),
            )
            for name, given in calls()
        ]
        for resource, subject in zip(RESOURCES, (FILE, "shop"), strict=True):
            uri = resource.template.partition("{")[0] + subject
            answers.append((uri, {}, answer(lambda seen, uri=uri: read_resource(seen, uri))))
        return answers + [(prompt.name, {}, prompt_text(prompt.name, {})) for prompt in PROMPTS]


@pytest.mark.parametrize(
    "grants",
    [
        {"/code": "read", "/share/open": "write"},
        {"/code": "read", "/share/open": "write", "/project": "write"},
    ],
    ids=["no project", "no share"],
)
def test_hidden_records_change_no_answer(backend, grants, tmp_path, monkeypatch, request):
    worlds = []
    for planted in (False, True):
        if backend == "postgres":
            monkeypatch.setenv("PALACE_MEMORY_URL", request.getfixturevalue("cluster").new_database())
        worlds.append(walk(tmp_path / str(planted) / "shop", grants, planted=planted))
    for without, with_hidden in zip(*worlds, strict=True):
        assert with_hidden[2] == without[2], without[:2]
    worked = {name for name, _, text in worlds[1] if not text.startswith("error")}
    assert len(worked) > len(all_tools()) / 2
    assert any("Sign in on any port" in text for name, _, text in worlds[1] if name == "explore_context")


def test_without_a_grant_on_code_no_answer_shows_any(tmp_path):
    grants = {"/share": "write", "/project": "write"}
    answers = walk(tmp_path / "shop", grants, planted=True)
    assert not [
        (name, text) for name, _, text in answers if re.search("check_password|make_token|basket", text)
    ]
    refused = {name for name, _, text in answers if "needs `read` on /code" in text}
    assert refused >= {tool.name for tool in all_tools() if tool.group in ("explore", "context")}
    assert f"palace://files/{FILE}" in refused
    no_code = walk(tmp_path / "empty/shop", grants, planted=False, code=lambda repo: repo)
    for without, with_code in zip(no_code, walk(tmp_path / "full/shop", grants, planted=False), strict=True):
        assert with_code[2] == without[2], without[:2]
