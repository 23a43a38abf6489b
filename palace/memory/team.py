"""Principals, their tokens and groups, and the grants of both. Only a token's hash is kept."""

import hashlib
import re
import secrets
from typing import Literal, NamedTuple

from palace.errors import PalaceError
from palace.memory.access import RIGHTS, Principal, Right, local_user
from palace.memory.search.tree_patterns import labels_of
from palace.memory.storage.store import Change, Store
from palace.workspace.clock import timestamp

Kind = Literal["user", "service", "group"]
TOKEN_PREFIX = "palace_"
_NAME = re.compile(r"\w[\w.@-]{0,63}")
_TEAM_PATH = "/team"


class Member(NamedTuple):
    name: str
    kind: Kind
    token_count: int
    groups: list[str]
    grants: dict[str, Right]
    """The member's own grants in this space, without those of its groups."""


class Team:
    """Principals and groups belong to the whole database. Grants belong to the space of one store."""

    def __init__(self, store: Store) -> None:
        self._store, self._rows = store, store.database.rows

    def authenticate(self, token: str) -> Principal | None:
        rows = self._rows(
            """SELECT p.name, p.kind, g.space, g.path, g.level
            FROM tokens t JOIN principals p ON p.name = t.name LEFT JOIN grants g
            ON g.name = p.name OR g.name IN (SELECT party FROM members WHERE name = p.name)
            WHERE t.hash = ?""",
            [hash_of(token)],
        )
        grants: dict[str, dict[str, Right]] = {}
        for _, _, space, path, right in sorted(
            (row for row in rows if row[2]), key=lambda r: RIGHTS.index(r[4])
        ):
            grants.setdefault(space, {})[path] = right
        return Principal(rows[0][0], rows[0][1] == "service", grants) if rows else None

    def new_token(self, name: str, *, service: bool) -> str:
        token = f"{TOKEN_PREFIX}{secrets.token_hex(24)}"
        with self._store.transaction():
            # An existing service stays a service even if the flag is left out.
            self._ensure(name, "service" if service or self._kind_of(name) == "service" else "user")
            self._rows("INSERT INTO tokens VALUES (?, ?, ?)", [hash_of(token), name, timestamp()])
            self._log("issue token", name)
        return token

    def revoke_tokens(self, name: str) -> int:
        with self._store.transaction():
            if self._known(name) == "group":
                raise PalaceError(
                    f"{name} is a group, which has no tokens. Give the path of one of its grants."
                )
            self._log("revoke tokens", name)
            return len(self._rows("DELETE FROM tokens WHERE name = ? RETURNING 1", [name]))

    def grant(self, name: str, tree: str, right: Right) -> str:
        """Give a right on a subtree, replacing that name's earlier grant there.

        Returns the normalised path.
        """
        path = self._owned(tree)
        with self._store.transaction():
            self._known(name)
            self._rows(
                """INSERT INTO grants VALUES (?, ?, ?, ?)
                ON CONFLICT (name, space, path) DO UPDATE SET level = excluded.level""",
                [name, self._store.key, path, right],
            )
            self._log(f"grant {right}", name, path)
        return path

    def revoke(self, name: str, tree: str) -> str:
        path = self._owned(tree)
        sql = "DELETE FROM grants WHERE name = ? AND space = ? AND path = ? RETURNING 1"
        with self._store.transaction():
            if not self._rows(sql, [name, self._store.key, path]):
                raise PalaceError(
                    f"{name[:80]} has no grant of its own on exactly {path}. Check the space too."
                )
            self._log("revoke", name, path)
        return path

    def change_group(self, group: str, added: list[str], removed: list[str]) -> None:
        with self._store.transaction():
            self._ensure(group, "group")
            for name in added:
                if self._known(name) == "group":
                    raise PalaceError(f"{name} is a group, and groups don't nest. Add its members.")
                self._rows("INSERT INTO members VALUES (?, ?) ON CONFLICT DO NOTHING", [name, group])
                self._log(f"add to {group}", name)
            for name in removed:
                if not self._rows(
                    "DELETE FROM members WHERE name = ? AND party = ? RETURNING 1", [name, group]
                ):
                    raise PalaceError(f"{name[:80]} is not in {group}. See `palace team list`.")
                self._log(f"remove from {group}", name)

    def members(self) -> list[Member]:
        sql = "SELECT name, kind, (SELECT count(*) FROM tokens t WHERE t.name = p.name) FROM principals p"
        with self._store.transaction(write=False):
            members = {name: Member(name, kind, count, [], {}) for name, kind, count in self._rows(sql)}
            for name, group in self._rows("SELECT name, party FROM members ORDER BY party"):
                members[name].groups.append(group)
            sql = "SELECT name, path, level FROM grants WHERE space = ? ORDER BY path"
            for name, path, right in self._rows(sql, [self._store.key]):
                members[name].grants[path] = right
        return [members[name] for name in sorted(members)]

    def _owned(self, tree: str) -> str:
        """Normalise a subtree's path, and check that the caller may change the grants on it."""
        labels = labels_of(tree)
        if labels[:1] == ["~"]:
            raise PalaceError("A home can't be shared. Copy what others should see into a shared tree.")
        if not tree.strip():
            raise PalaceError("The path is empty. Give a subtree such as /project, or / for everything.")
        path = "/" + "/".join(labels)
        if self._store.access:
            self._store.access.require(path, "owner")
        return path

    def _kind_of(self, name: str) -> Kind | None:
        rows = (
            self._rows("SELECT kind FROM principals WHERE name = ?", [name]) if _NAME.fullmatch(name) else []
        )
        return rows[0][0] if rows else None

    def _known(self, name: str) -> Kind:
        if kind := self._kind_of(name):
            return kind
        raise PalaceError(f"Nobody is called {name[:80]!r}. `palace team token NAME` makes a principal.")

    def _ensure(self, name: str, kind: Kind) -> None:
        if not _NAME.fullmatch(name):
            raise PalaceError(f"{name[:80]!r} can't be a name. Use up to 64 letters, digits and _ . @ -")
        self._rows("INSERT INTO principals VALUES (?, ?) ON CONFLICT DO NOTHING", [name, kind])
        if (actual := self._kind_of(name)) != kind:
            raise PalaceError(f"{name} is a {actual} already. Choose another name for the {kind}.")

    def _log(self, action: str, name: str, path: str = _TEAM_PATH) -> None:
        self._store.log(Change(timestamp(), self._store.actor or local_user(), action, name, path))


def hash_of(token: str) -> str:
    """A token is random and long, so a slow hash would add nothing."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
