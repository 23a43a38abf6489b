"""Past each limit in docs/limits.md comes a clear refusal or a named skip, under a cap on memory and time."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from palace.cli import hook, streams
from palace.cli.commands.admin import transfer
from palace.index import database
from palace.mcp.call import MAX_REQUEST_BYTES
from palace.mcp.compat.memory_engine import search as tree_search
from palace.memory import admission
from palace.memory.markdown import front_matter
from palace.memory.search import predicates
from palace.memory.search.tree_patterns import MAX_LABEL_CHARACTERS, MAX_LABELS
from palace.memory.storage import sqlite_schema
from palace.operations import patterns
from palace.retrieval.query import MAX_QUERY_CHARACTERS
from palace.workspace import sqlite_locks
from palace.workspace.config.settings import MAX_CURATED_BYTES
from palace.workspace.files.reading import MAX_FILE_BYTES, MAX_NOTEBOOK_BYTES
from palace_scanners import time_limit
from palace_scanners.extract import definitions
from support.repo import PALACE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
DEEP = 100_000
CAPS = ("prlimit", "--data=1000000000", "--cpu=40")


def capped(repo, *arguments, stdin="", code=2):
    source = {"input": stdin} if isinstance(stdin, str) else {"stdin": stdin}
    command = [*CAPS, *PALACE, *arguments]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, encoding="utf-8", **source)
    assert done.returncode == code, done.stderr[-1000:]
    assert not any(sign in done.stdout + done.stderr for sign in ("Traceback", "bug in Palace")), done.stderr
    return done


def test_the_page_gives_the_limits_in_force():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8").partition("\n## ")[0]
    stated = {
        "A file": f"{MAX_FILE_BYTES >> 20} MiB",
        "A notebook": f"{MAX_NOTEBOOK_BYTES >> 20} MiB",
        "`palace.jsonc` or a room file": f"{MAX_CURATED_BYTES >> 20} MiB",
        "Parsing one file": f"{time_limit.SECONDS:.0f} s of CPU time",
        "Definitions inside definitions": f"{definitions.MAX_NESTING} deep",
        "A note's front matter": f"{front_matter.MAX_DEPTH} deep",
        "A record's meta": f"{admission.MAX_DEPTH} deep",
        "A query or goal": f"{MAX_QUERY_CHARACTERS:,} characters",
        "A note, or all its other fields together": f"{admission.MAX_CHARACTERS:,} characters",
        "A conversation": f"{admission.MAX_CONVERSATION_CHARACTERS:,} characters",
        "An MCP request": f"{MAX_REQUEST_BYTES // 10**6} MB",
        "A query or note on standard input": f"{streams._MAX_PIPED_BYTES // 10**6} MB",
        "An export on standard input": f"{transfer.MAX_PIPED_EXPORT_BYTES >> 20} MiB",
        "A tree's path": f"{MAX_LABELS} labels of {MAX_LABEL_CHARACTERS} characters",
        "`metaPredicate`": f"{predicates.MAX_CHARACTERS:,} characters, {predicates.MAX_NESTING} deep",
        "`grep`": f"{patterns.MAX_CHARACTERS:,} characters, {tree_search.GREP_SECONDS} s",
        "Waiting for another writer": f"{sqlite_schema.BUSY_SECONDS} s",
        "Waiting for another scan": f"{database.BUSY_SECONDS} s",
        "Waiting for a stopped process": f"{sqlite_locks.STALLED_SECONDS:g} s",
        "A hook's wait for a lock": f"{hook.LOCK_SECONDS} s",
    }
    rows = [line.split(" | ") for line in page.splitlines() if line.startswith("| ")][1:]
    assert {thing.removeprefix("| "): limit for thing, limit, _ in rows} == stated


def test_large_and_deep_source(repo):
    with repo.write("huge.py", "").open("wb") as file:
        file.truncate(2**30)
    repo.write("brackets.py", "def deep():\n    return " + "[\n" * 5000 + "]\n" * 5000)
    repo.write("functions.js", "function f() {\n" * 3000 + "}\n" * 3000)
    repo.write("deep.ipynb", "[\n" * DEEP)
    repo.write("package.json", "[\n" * DEEP)
    repo.write("tsconfig.json", '{"a":\n' * DEEP)
    repo.write("main.ts", 'import { a } from "b"\n')
    report = json.loads(capped(repo, "scan", "--json", code=0).stdout)
    assert [entry["path"] for entry in report["skipped"]] == ["huge.py"]
    for path in ("brackets.py", "functions.js"):
        capped(repo, "store", "A note", "--path", path, code=0)


def test_deep_and_large_files_that_people_write(shop):
    shop.write(".palace/notes/deep.md", f"---\ntags: {'[' * 5000}\n---\nText")
    assert "deep" in capped(shop, "recall", code=0).stderr
    header = capped(shop, "export", code=0).stdout
    assert (
        "line 2" in capped(shop, "import", "-", stdin=header + '{"record":{"meta":' + '{"a":' * DEEP).stderr
    )
    for text in ('{"a":' * DEEP, " " * (MAX_CURATED_BYTES + 1)):
        shop.write(".palace/palace.jsonc", text)
        assert "palace.jsonc" in capped(shop, "scan").stderr


def test_endless_input_is_refused(shop):
    for command in ("explore", "store"):
        with open("/dev/zero", "rb") as endless:
            assert "Shorten" in capped(shop, command, "-", stdin=endless).stderr
    with open("/dev/zero", "rb") as endless:
        assert "as a file" in capped(shop, "import", "-", stdin=endless).stderr
    assert "200,000" in capped(shop, "explore", "-", stdin="word " * 50_000).stderr
    assert "100,000" in capped(shop, "store", "-", stdin="word " * 30_000).stderr


def test_a_server_refuses_what_is_too_large_or_deep_and_goes_on(shop):
    def call(number, tool, arguments):
        head = f'"jsonrpc": "2.0", "id": {number}, "method": "tools/call"'
        return f'{{{head}, "params": {{"name": "{tool}", "arguments": {arguments}}}}}\n'

    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    lines = [
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}) + "\n",
        '{"jsonrpc": "2.0", "method": "notifications/initialized"}\n',
        call(2, "store", json.dumps({"content": "x" * MAX_REQUEST_BYTES})),
        call(
            3, "me_memory_create", '{"tree": "/a", "content": "b", "meta": ' + '{"a":' * 99 + "1" + "}" * 100
        ),
        call(4, "recall", json.dumps({"limit": 10**30})),
    ]
    answers = {
        a["id"]: a
        for a in map(json.loads, capped(shop, "serve", stdin="".join(lines), code=0).stdout.splitlines())
    }
    assert "8 MB" in answers[2]["error"]["message"]
    assert "deep" in answers[3]["result"]["content"][0]["text"]
    assert "no notes" in answers[4]["result"]["content"][0]["text"]
