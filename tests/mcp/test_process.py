"""The server as a process, spoken to in raw JSON-RPC with the older handshake."""

import json
import subprocess
import sys

from support.repo import PALACE

CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}

# Stands in for a dependency that writes to descriptor 1 as it loads and as it works, or leaves text buffered.
NOISY_SERVER = """
import os, sys
from palace.cli import main

def noise(event, arguments):
    if event == "sqlite3.connect" or (event == "import" and arguments[0] == "anyio"):
        os.write(1, b"stray write\\n")
        print("stray print")

sys.addaudithook(noise)
sys.exit(main())
"""


def start(repo, program):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    server = subprocess.Popen([*program, "serve"], cwd=repo.root, encoding="utf-8", **pipes)
    send(server, id=1, method="initialize", params=CLIENT)
    assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "palace"
    send(server, method="notifications/initialized")
    question = {"name": "explore", "arguments": {"query": "total"}, "_meta": {"progressToken": "scan"}}
    send(server, id=2, method="tools/call", params=question)
    return server


def send(server, **message):
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def test_stray_output_never_reaches_the_client(repo):
    repo.write("cart.py", "def total():\n    pass\n")
    with start(repo, [sys.executable, "-P", "-c", NOISY_SERVER]) as server:
        assert "cart.py" in json.loads(server.stdout.readline())["result"]["content"][0]["text"]
        rest, errors = server.communicate(timeout=10)
    assert (rest, server.returncode) == ("", 0)
    assert "stray write" in errors


def test_it_exits_with_its_workers_when_the_client_leaves_during_a_scan(repo):
    source = "".join(f"def total_{number}(cart):\n    return cart.sum({number})\n" for number in range(300))
    for number in range(600):
        repo.write(f"shop/part_{number}.py", f"# {number}\n{source}")
    with start(repo, PALACE) as server:
        assert json.loads(server.stdout.readline())["method"] == "notifications/progress"
        # This closes stdin, and returns only once no process holds stderr open: workers inherit it.
        _, errors = server.communicate(timeout=6)
    assert server.returncode == 0
    assert "Traceback" not in errors
    repo.write(".gitignore", "shop/\n")
    assert repo.json("scan")["symbolCount"] == 0, "the next scan finds the lock free"
