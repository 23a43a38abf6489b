"""Stopwatches for the speed benchmark: commands, process trees and MCP servers."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.1
HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "speed", "version": "1"},
}
# The clock starts after the imports, so P is reading and parsing alone.
PARSE_ONLY = """
import pathlib, sys, time, tree_sitter, tree_sitter_python
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
paths = sys.stdin.buffer.read().decode().split("\\0")[:-1]
started = time.perf_counter()
for path in paths:
    parser.parse(pathlib.Path(path).read_bytes())
print(time.perf_counter() - started)
"""


class Shell:
    """Runs commands in one folder."""

    def __init__(self, folder: Path, environment: dict[str, str]):
        self.folder = folder
        self._options = {"cwd": folder, "env": environment}

    def at(self, folder: Path) -> "Shell":
        return Shell(folder, self._options["env"])

    def output(self, command: Sequence[str], stdin: bytes = b"") -> bytes:
        done = subprocess.run(command, input=stdin, capture_output=True, **self._options)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{(done.stderr or done.stdout).decode(errors='replace')}")
        return done.stdout

    def seconds(self, command: Sequence[str], stdin: bytes = b"") -> float:
        started = time.perf_counter()
        self.output(command, stdin)
        return time.perf_counter() - started

    def parse_seconds(self) -> float:
        paths = self.output(["git", "ls-files", "-z", "*.py"])
        return float(self.output([sys.executable, "-P", "-c", PARSE_ONLY], paths))

    def seconds_and_peak(self, command: Sequence[str]) -> tuple[float, int]:
        """The peak is the largest sum of resident bytes over the command and its descendants."""
        with tempfile.TemporaryFile() as log:
            started, peak = time.perf_counter(), 0
            process = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._options)
            while process.returncode is None:
                peak = max(peak, resident_bytes(process))
                with contextlib.suppress(psutil.TimeoutExpired):
                    process.wait(SAMPLE_SECONDS)
            elapsed = time.perf_counter() - started
            if process.returncode:
                log.seek(0)
                sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')}")
        return elapsed, peak

    @contextlib.contextmanager
    def server(self, command: Sequence[str]) -> Iterator["Server"]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, **pipes, **self._options) as process:
            try:
                yield Server(process)
            finally:
                with contextlib.suppress(OSError):
                    process.stdin.close()
                try:
                    process.wait(10)
                except subprocess.TimeoutExpired:
                    process.kill()


class Server:
    """Raw JSON-RPC, so that no client library's time is charged to the server."""

    def __init__(self, process: subprocess.Popen):
        self._process = process
        self._last_id = 0
        self._request("initialize", HANDSHAKE)
        self._send({"method": "notifications/initialized"})

    def seconds(self, tool: str, query: str) -> float:
        return self.seconds_for(tool, {"query": query})

    def seconds_for(self, tool: str, arguments: dict) -> float:
        started = time.perf_counter()
        self._request("tools/call", {"name": tool, "arguments": arguments})
        return time.perf_counter() - started

    def resident_bytes(self) -> int:
        return resident_bytes(psutil.Process(self._process.pid))

    def _request(self, method: str, params: dict) -> None:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        for line in self._process.stdout:
            reply = json.loads(line)
            if reply.get("id") == self._last_id and "method" not in reply:
                if "error" in reply or reply["result"].get("isError"):
                    sys.exit(f"{method} failed: {reply}")
                return
        sys.exit(f"The server ended during {method}.")

    def _send(self, message: dict) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()


def resident_bytes(process: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
    return total


def folder_bytes(folder: Path) -> int:
    return sum(os.path.getsize(Path(parent, name)) for parent, _, names in os.walk(folder) for name in names)


def median_of(measure: Callable[[int], float], runs: int) -> float:
    """Run 0 warms caches, and is not counted."""
    return statistics.median([measure(run) for run in range(runs + 1)][1:])
