"""A real server whose parser, watcher or client fails, and agents that spell a path differently."""

import json
import os
import subprocess
import sys

import pytest
from mcp import StdioServerParameters
from mcp.client.stdio import stdio_client

from support.server import connected_by, serve

pytestmark = pytest.mark.slow

WORKER = """
import os
from palace.index.scan import indexer, worker
scan_text = indexer.scan_text
def faulty(path, text, declared):
    if path == "hangs.py":
        while True: pass
    if path == "dies.py":
        os.abort()
    return scan_text(path, text, declared)
indexer.scan_text = faulty
worker.main()
"""
FAULTY_PARSER = f"""
from palace.index.scan import launch
launch.WORKER_COMMAND, launch.PARSE_SECONDS = (sys.executable, "-P", "-c", {WORKER!r}), 2.0
"""
NO_WATCHES_LEFT = """
import errno, os
from palace.index.watch import streams
def refuse(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
streams.FolderStream.add = streams.TreeStream.add = refuse
"""


def program_with(fault):
    return ["-P", "-c", f"import sys\n{fault}\nfrom palace.cli import main\nsys.exit(main())"]


def test_a_parser_that_hangs_or_dies_is_named_and_the_check_is_fresh(repo):
    for name in ("hangs", "dies", "sound"):
        repo.write(f"{name}.py", f"def {name}(): pass\n")
    command = [sys.executable, *program_with(FAULTY_PARSER), "scan", "--json"]
    report = json.loads(subprocess.run(command, cwd=repo.root, capture_output=True, check=True).stdout)
    skipped = {entry["path"]: entry["reason"] for entry in report["unparsed"]}
    assert (skipped, report["symbolCount"]) == (
        {"dies.py": "parser crashed", "hangs.py": "parser timed out"},
        1,
    )
    assert repo.json("check")["fresh"]


def test_a_server_with_no_watches_left_warns_once_and_stays_current(repo, tmp_path):
    arguments = [*program_with(NO_WATCHES_LEFT), "serve", "--root", str(repo.root)]
    program = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    with (tmp_path / "log").open("w") as log, connected_by(stdio_client(program, errlog=log)) as server:
        for word in ("apple", "mango", "peach"):
            repo.write(f"{word}.py", f"{word} = 1\n")
            assert [found["path"] for found in server.json("explore", query=word)["results"]] == [
                f"{word}.py"
            ]
    assert (tmp_path / "log").read_text().count("No space left") == 1


def test_path_spellings_and_a_notebook(repo):
    file = repo.write("lib/cart.py", "def total(): pass\n")
    image = "iVBORw0KGgo" * 20_000
    cell = {
        "cell_type": "code",
        "source": ["%time\n", "def fit(): pass"],
        "outputs": [{"data": {"image/png": image}}],
    }
    repo.write("train.ipynb", json.dumps({"cells": [cell]}, indent=1))
    with serve(repo) as server:
        editor, asker = (server.json("session_start", agentType=name)["sessionId"] for name in ("one", "two"))
        server.call("session_log", kind="file_edit", target=".\\lib\\cart.py", sessionId=editor)
        for spelling in ("lib/cart.py", "./lib/cart.py", "lib\\cart.py", str(file)):
            answer = server.json("session_conflict", path=spelling, sessionId=asker)
            assert (answer["path"], len(answer["conflicts"])) == ("lib/cart.py", 1)
        assert server.json("explore", query="fit")["results"][0]["matches"][0]["symbol"] == "fit"
        pack = server.call("explore_context", task="fit")
    assert "def fit" in pack
    assert image[:22] not in pack
