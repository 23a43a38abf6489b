"""Two HTTP replicas on one PostgreSQL take many writes, and the database crashes midway.

python tests/benchmarks/team_load.py FOLDER_OF_POSTGRES_PROGRAMS [CLIENTS] [WRITES] [TOOL]
"""

import http.client
import json
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.http import serve_http
from support.postgres import Cluster
from support.repo import Repo

PATIENCE_SECONDS = 60
ARGUMENTS = {"store": {"format": "json"}, "me_memory_create": {"tree": "/project/jobs"}}


class Result(NamedTuple):
    acknowledged: int
    missing: int
    refused: int
    per_second: float
    median_ms: float
    p99_ms: float


def write(connection, token, tool, text):
    """The id, if the write was acknowledged."""
    call = {"name": tool, "arguments": {"content": text, **ARGUMENTS[tool]}}
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/json",
        "Accept": "application/json",
    }
    connection.request(
        "POST",
        "/mcp",
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}),
        headers,
    )
    result = json.load(connection.getresponse()).get("result", {"isError": True})
    return None if result.get("isError") else json.loads(result["content"][0]["text"])["id"]


def load(cluster, repo, clients, writes, tool="store"):
    token = repo.palace("team", "token", "load", "--service").stdout.strip()
    repo.palace("team", "grant", "load", "/project", "write")
    acknowledged, waits, refusals = {}, [], []

    def write_share(url, first):
        connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_SECONDS)
        for number in range(first, writes, clients):
            text, deadline = (
                f"Job {number} waits for queue {number % 89}",
                time.monotonic() + PATIENCE_SECONDS,
            )
            while (started := time.monotonic()) and not (record_id := write(connection, token, tool, text)):
                assert started < deadline, "the server did not recover"
                refusals.append(number)
                time.sleep(0.2)
            waits.append(time.monotonic() - started)
            acknowledged[record_id] = text
        connection.close()

    unlimited = ("--rate", "1000000")
    with (
        serve_http(repo, *unlimited) as one,
        serve_http(repo, *unlimited) as two,
        ThreadPoolExecutor(clients) as pool,
    ):
        began = time.monotonic()
        shares = [pool.submit(write_share, (one, two)[first % 2], first) for first in range(clients)]
        while len(acknowledged) < writes // 2 and not any(share.done() for share in shares):
            time.sleep(0.01)
        cluster.stop()
        cluster.start()
        for share in shares:
            share.result()
        seconds = time.monotonic() - began
    kept = cluster.sql(os.environ["PALACE_MEMORY_URL"], "SELECT id, body FROM palace.records").splitlines()
    missing = {f"{record_id}|{text}" for record_id, text in acknowledged.items()} - set(kept)
    median, p99 = (round(1000 * statistics.quantiles(waits, n=100)[n]) for n in (49, 98))
    return Result(len(acknowledged), len(missing), len(refusals), round(writes / seconds), median, p99)


def main(programs, clients="32", writes="10000", tool="me_memory_create"):
    with Cluster(Path(programs)) as cluster, tempfile.TemporaryDirectory() as folder:
        os.environ.update(PALACE_MEMORY_URL=cluster.new_database(), PALACE_PROJECT="load", PALACE_HOME=folder)
        result = load(cluster, Repo.create(Path(folder, "repo")), int(clients), int(writes), tool)
    print(result)
    sys.exit(result.missing > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
