"""A real `palace serve --http` on loopback, and the official client on it."""

import subprocess
import threading
from contextlib import contextmanager

import httpx2
from mcp.client.streamable_http import streamable_http_client

from support.repo import PALACE
from support.server import connected_by


@contextmanager
def serve_http(repo, *flags):
    """Yields the URL of /mcp."""
    command = [*PALACE, "serve", "--http", "--port", "0", "--root", repo.root, *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        log = []
        draining = threading.Thread(target=lambda: log.extend(process.stderr))
        try:
            first = process.stderr.readline()
            draining.start()
            assert first.startswith("Serving MCP at "), first
            yield first.split()[-1]
        finally:
            process.terminate()
            draining.join()
    assert "Traceback" not in "".join(log), "".join(log)


def connect(url, token):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False)
    return connected_by(streamable_http_client(url, http_client=http))


def post(url, token, body=None, **headers):
    """One bare request, for what the official client would hide."""
    headers |= {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    body = body or b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
    return httpx2.post(url, content=body, headers=headers, trust_env=False, timeout=60)
