"""A trial in which a coding agent locates fixes, and every call and its output are counted.

    trial.py start CASES --seed N --count 20 --out DIR --tools grep|palace [--locate CMD] [--exclude DIR...]
    trial.py task DIR N                     the report to work on
    trial.py rg DIR N ARGS...               ripgrep, in the task's repository
    trial.py read DIR N PATH [FIRST LAST]   a file, with line numbers
    trial.py tool DIR N NAME JSON           one of Palace's tools
    trial.py answer DIR N PATH:LINE...      where the fix goes, likeliest first
    trial.py report DIR

A case is a line of JSON with `corpus`, `query`, `gold` (the changed files) and, optionally, `lines` (the
changed lines by file). The same cases, seed and exclusions draw the same tasks for both kinds of tools.
DIR never holds the answers: `report` reads them from CASES.
"""

import argparse
import hashlib
import json
import os
import random
import socket
import subprocess
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path

from cases import folder_of

MAX_OUTPUT = 30_000
"""Agents' own tools cut their output at about this many characters."""
READ_LINES = 2000
IDLE_SECONDS = 600
NEAR_LINES = 10
PALACE = [sys.executable, "-P", "-m", "palace"]


def read_lines(path):
    text = path.read_text("utf-8-sig") if path.exists() else ""
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def cases_by_id(path):
    return {
        hashlib.sha256(f"{case['corpus']}\n{case['query']}".encode()).hexdigest()[:16]: case
        for case in read_lines(path)
    }


def settings_of(folder):
    if not (folder / "trial.json").exists():
        sys.exit(f"{folder} holds no trial. Make one with `start`.")
    return json.loads((folder / "trial.json").read_text("utf-8"))


class Task:
    def __init__(self, args):
        self.folder, self.number = args.folder.resolve(), args.number
        trial = settings_of(self.folder)
        if not 1 <= self.number <= len(trial["tasks"]):
            sys.exit(f"The tasks are numbered from 1 to {len(trial['tasks'])}.")
        task = trial["tasks"][self.number - 1]
        self.tools, self.root, self.query = trial["tools"], Path(task["root"]), task["query"]
        self.log_file = self.folder / f"{self.number}.jsonl"
        # Relative to the trial's folder, as a socket's path must be short.
        self.address = f"{self.number}.socket"
        if args.run is not show_task and any("answer" in entry for entry in read_lines(self.log_file)):
            sys.exit(f"Task {self.number} is already answered.")

    def log(self, **entry):
        with self.log_file.open("a", encoding="utf-8") as log:
            print(json.dumps(entry), file=log)

    def show(self, call, output):
        if len(output) > MAX_OUTPUT:
            output = f"{output[:MAX_OUTPUT]}\n[{len(output) - MAX_OUTPUT} more characters were cut]"
        self.log(call=call, characters=len(output), output=output)
        print(output)

    def send(self, request):
        with chdir(self.folder), socket.socket(socket.AF_UNIX) as connection:
            connection.connect(self.address)
            connection.sendall(json.dumps(request).encode() + b"\n")
            return connection.makefile(encoding="utf-8", newline="").read()

    def ask_palace(self, request):
        """Pass a request to this task's server, which the first request starts."""
        relay = None
        while relay is None or relay.poll() is None:
            with suppress(FileNotFoundError, ConnectionRefusedError):
                return self.send(request)
            if relay is None:
                command = [sys.executable, __file__, "relay", self.folder, str(self.number)]
                with (self.folder / f"{self.number}.log").open("a") as log:
                    relay = subprocess.Popen(
                        command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                    )
            time.sleep(0.05)
        sys.exit(f"The server did not start. See {self.folder / f'{self.number}.log'}.")


def start(args):
    if (args.out / "trial.json").exists():
        sys.exit(f"{args.out} already holds a trial. Give another --out.")
    cases = cases_by_id(args.cases)
    seen = {task["id"] for folder in args.exclude for task in settings_of(folder)["tasks"]}
    if len(unseen := sorted(cases.keys() - seen)) < args.count:
        sys.exit(f"Only {len(unseen)} cases are left to draw. Lower --count.")
    tasks = [
        {
            "id": key,
            "root": str(folder_of(cases[key]["corpus"], args.locate).resolve()),
            "query": cases[key]["query"],
        }
        for key in random.Random(args.seed).sample(unseen, args.count)
    ]
    args.out.mkdir(parents=True, exist_ok=True)
    trial = {"cases": str(args.cases.resolve()), "seed": args.seed, "tools": args.tools, "tasks": tasks}
    (args.out / "trial.json").write_text(json.dumps(trial, indent=1), "utf-8")
    print(f"Tasks 1 to {len(tasks)} are in {args.out}.")


def show_task(args):
    task = Task(args)
    if task.tools == "palace" and not (introduction := task.folder / "introduction.txt").exists():
        introduction.write_text(text := task.ask_palace({"introduce": True}), "utf-8")
        print(text, end="\n\n")
    print(f"Task {task.number}:\n{task.query}")


def ripgrep(args):
    task = Task(args)
    done = subprocess.run(
        ["rg", "--no-config", *args.arguments], cwd=task.root, stdin=subprocess.DEVNULL, capture_output=True
    )
    output = (done.stdout + done.stderr).decode("utf-8", "replace").rstrip("\n")
    task.show(["rg", *args.arguments], output or "No matches.")


def read(args):
    task = Task(args)
    first = max(args.first, 1)
    last = args.last or first + READ_LINES - 1
    try:
        lines = (task.root / args.path).read_text("utf-8", "replace").removesuffix("\n").split("\n")
        output = "\n".join(f"{n}\t{line}" for n, line in enumerate(lines[first - 1 : last], first))
        output = output or f"{args.path} has {len(lines)} lines."
    except OSError as error:
        output = f"{args.path}: {error.strerror}"
    task.show(["read", args.path, first, last], output)


def call_tool(args):
    task = Task(args)
    if task.tools != "palace":
        sys.exit("This trial has only `rg` and `read`.")
    output = task.ask_palace({"name": args.name, "arguments": args.arguments})
    task.show([args.name, args.arguments], output)


def relay(args):
    """Hold one `palace serve` over stdio, until the task is answered or has been left alone for long."""
    # Only this process needs the SDK, which is slow to load.
    import anyio
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    task = Task(args)
    command = [*PALACE[1:], "serve", "--root", str(task.root)]
    program = StdioServerParameters(command=PALACE[0], args=command, env=dict(os.environ))

    async def reply(client, request):
        if "introduce" in request:
            tools = (await client.list_tools()).tools
            listing = (tool.model_dump_json(by_alias=True, exclude_none=True) for tool in tools)
            return "\n".join([client.instructions, "", *listing])
        result = await client.call_tool(request["name"], request["arguments"])
        return "".join(block.text for block in result.content)

    async def serve(listener):
        async with Client(stdio_client(program), read_timeout_seconds=IDLE_SECONDS) as client:
            with suppress(TimeoutError):
                while True:
                    connection, _ = await anyio.to_thread.run_sync(listener.accept)
                    with connection, connection.makefile("rb") as incoming, suppress(ConnectionError):
                        if "stop" in (request := json.loads(incoming.readline())):
                            Path(task.address).unlink()
                            return
                        connection.sendall((await reply(client, request)).encode())

    with chdir(task.folder):
        Path(task.address).unlink(missing_ok=True)
        with socket.create_server(task.address, family=socket.AF_UNIX) as listener:
            listener.settimeout(IDLE_SECONDS)
            anyio.run(serve, listener)


def place(text):
    path, _, line = text.rpartition(":")
    return path.removeprefix("./"), int(line)


def answer(args):
    task = Task(args)
    task.log(answer=args.places)
    with suppress(FileNotFoundError, ConnectionRefusedError):
        task.send({"stop": True})
    print("Recorded.")


def report(args):
    trial = settings_of(args.folder)
    cases, rows = cases_by_id(Path(trial["cases"])), []
    for number, task in enumerate(trial["tasks"], 1):
        log, case = read_lines(args.folder / f"{number}.jsonl"), cases[task["id"]]
        places = next((entry["answer"] for entry in log if "answer" in entry), [])
        sizes = [entry["characters"] for entry in log if "call" in entry]
        changed = case.get("lines", {})
        row = {
            "answered": bool(places),
            "first file right": bool(places) and places[0][0] in case["gold"],
            "near a changed line": any(
                abs(line - n) <= NEAR_LINES for path, line in places for n in changed.get(path, ())
            ),
            "calls": len(sizes),
            "characters": sum(sizes),
        }
        rows.append(row)
        if args.each:
            print(json.dumps({"task": number, **row, "answer": places, "gold": case["gold"]}))
    introduction = args.folder / "introduction.txt"
    apart = len(introduction.read_text("utf-8")) if introduction.exists() else 0
    totals = {key: sum(row[key] for row in rows) for key in rows[0]}
    print(json.dumps({"tools": trial["tools"], "tasks": len(rows), **totals, "introduction": apart}))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)

    def command(name, run):
        added = commands.add_parser(name)
        added.set_defaults(run=run)
        return added

    def task_command(name, run):
        added = command(name, run)
        added.add_argument("folder", type=Path)
        added.add_argument("number", type=int)
        return added

    starting = command("start", start)
    starting.add_argument("cases", type=Path)
    starting.add_argument("--seed", type=int, required=True)
    starting.add_argument("--count", type=int, default=20)
    starting.add_argument("--out", type=Path, required=True)
    starting.add_argument("--tools", choices=["grep", "palace"], required=True)
    starting.add_argument("--locate", help="a command that prints the folder of a case's corpus")
    starting.add_argument("--exclude", type=Path, nargs="+", default=[], help="earlier trials' folders")
    task_command("task", show_task)
    task_command("rg", ripgrep)
    reading = task_command("read", read)
    reading.add_argument("path")
    reading.add_argument("first", type=int, nargs="?", default=1)
    reading.add_argument("last", type=int, nargs="?")
    calling = task_command("tool", call_tool)
    calling.add_argument("name")
    calling.add_argument("arguments", type=json.loads, nargs="?", default={})
    task_command("answer", answer).add_argument("places", type=place, nargs="+")
    task_command("relay", relay)
    reporting = command("report", report)
    reporting.add_argument("folder", type=Path)
    reporting.add_argument("--each", action="store_true", help="a line for each task, with its real answer")
    # Whatever follows `rg DIR N` is ripgrep's, including its flags and a `--`.
    words = sys.argv[1:]
    args = parser.parse_args(words[:3] if words[:1] == ["rg"] else words)
    if args.run is ripgrep:
        args.arguments = words[3:]
    args.run(args)


if __name__ == "__main__":
    main()
