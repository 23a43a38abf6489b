"""What every HTTP request passes first: its origin, its token and its rate."""

import time
from collections.abc import Collection

import anyio.to_thread
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from palace.errors import PalaceError
from palace.mcp.call import PRINCIPAL
from palace.memory.access import Principal
from palace.memory.team import Team, hash_of
from palace.project import Project
from palace.version import __version__

GRACE_SECONDS = 900
"""While memory is unreachable, a token that was valid this recently still gets answers about code."""


class Gate:
    def __init__(self, app: ASGIApp, project: Project, origins: Collection[str], per_minute: int) -> None:
        self._app, self._project, self._origins, self._per_minute = app, project, origins, per_minute
        self._lately_good: dict[str, tuple[float, Principal]] = {}
        self._allowances: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        own_answer = await self._answer(scope) if scope["type"] == "http" else None
        await (own_answer or self._app)(scope, receive, send)

    async def _answer(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if "origin" in headers and headers["origin"] not in self._origins:
            return _refusal(403, "That origin is not allowed. The server's --allow-origin adds one.")
        if scope["path"] == "/health":
            return JSONResponse(await anyio.to_thread.run_sync(self._health))
        scheme, _, token = headers.get("authorization", "").partition(" ")
        try:
            is_bearer = scheme.lower() == "bearer"
            principal = await anyio.to_thread.run_sync(self._principal, token.strip()) if is_bearer else None
        except PalaceError:
            return _refusal(
                503, "Memory is unavailable, so the token can't be checked.", {"Retry-After": "2"}
            )
        if principal is None:
            advice = "Send `Authorization: Bearer TOKEN`, with a token from `palace team token`."
            return _refusal(
                401, f"The token is missing, wrong or revoked. {advice}", {"WWW-Authenticate": "Bearer"}
            )
        if wait := self._wait(principal.name):
            return _refusal(429, f"Over {self._per_minute} requests a minute.", {"Retry-After": str(wait)})
        scope[PRINCIPAL] = principal
        return None

    def _principal(self, token: str) -> Principal | None:
        """Look up the token on every request, so that a revocation takes effect at once on every replica."""
        key = hash_of(token)
        try:
            principal = Team(self._project.memory.shared).authenticate(token)
        except PalaceError:
            if (known := self._lately_good.get(key)) and time.monotonic() - known[0] < GRACE_SECONDS:
                return known[1]
            raise
        if principal:
            self._lately_good[key] = time.monotonic(), principal
        else:
            self._lately_good.pop(key, None)
        return principal

    def _wait(self, name: str) -> int:
        """Return the seconds until the caller may send another request. A minute's allowance can be spent
        at once.
        """
        now, per_second = time.monotonic(), self._per_minute / 60
        then, left = self._allowances.get(name, (now, self._per_minute))
        left = min(self._per_minute, left + (now - then) * per_second)
        self._allowances[name] = now, left - (left >= 1)
        return 0 if left >= 1 else int((1 - left) / per_second) + 1

    def _health(self) -> dict[str, str]:
        """Always answer 200. Otherwise a load balancer would drop replicas that can still answer about
        code.
        """
        try:
            self._project.memory.shared.cursor()
        except PalaceError:
            return {"status": "degraded", "memory": "unavailable", "version": __version__}
        return {"status": "ok", "memory": "ok", "version": __version__}


def _refusal(status: int, reason: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": reason}, status, headers)
