"""Runs the server over streamable HTTP. It keeps no sessions, so any replica can take any request."""

import socket
import sys
from collections.abc import Sequence

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.middleware.cors import CORSMiddleware

from palace.errors import PalaceError
from palace.index.watch.watcher import Watcher
from palace.mcp.call import MAX_REQUEST_BYTES
from palace.mcp.catalog import listed_tools
from palace.mcp.server.app import create_server
from palace.mcp.server.garbage import prepare_for_long_run
from palace.mcp.server.gate import Gate
from palace.project import Project

_SECONDS_TO_FINISH = 10


def serve_http(
    project: Project,
    groups: Sequence[str],
    spaces: Sequence[str],
    address: tuple[str, int],
    origins: Sequence[str],
    per_minute: int,
) -> None:
    server = create_server(project, listed_tools(groups), spaces, over_http=True)
    _ = project.memory.shared  # Report a wrong setting now. An unreachable database is retried.
    app = server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        # The gate checks the origin. The host is whatever the team's proxy is called.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    with _listening(*address) as listener:
        host, port = address[0], listener.getsockname()[1]
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        allowed = [url, *(origin.rstrip("/") for origin in origins)]
        # This stands outside the gate: a preflight has no token, and a page must be able to read a refusal.
        gate = CORSMiddleware(
            Gate(app, project, allowed, per_minute),
            allow_origins=allowed,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "WWW-Authenticate"],
        )
        project.index.watch(Watcher(project.workspace))
        project.index.share()
        prepare_for_long_run()
        print(f"Serving MCP at {url}/mcp", file=sys.stderr, flush=True)
        settings = uvicorn.Config(
            gate, log_level="warning", ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH
        )
        uvicorn.Server(settings).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise PalaceError(
            f"Can't listen on {host} port {port}: {error}. Choose another --host or --port."
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
