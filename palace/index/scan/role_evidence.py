"""Stores each file's role, in two steps: before the files are linked, and after.

Links depend on presumed roles only, and final roles on the links. Neither step reads what an earlier scan
concluded, so an incremental scan equals a new one.
"""

import sqlite3
from collections import defaultdict

import msgspec

from palace.index.roles import Presumed, Role, Sign, is_named_for_a_role, is_product_code, presume
from palace.workspace.declared_roles import Declared, RoleRules


def presume_roles(connection: sqlite3.Connection, rules: RoleRules, paths: list[str] | None) -> None:
    """Give these files, or all files, the role that is declared for them or that they suggest themselves."""
    rows = connection.execute(
        "SELECT id, path, signs FROM files WHERE ?1 = 'null' OR path IN (SELECT value FROM json_each(?1))",
        (msgspec.json.encode(paths).decode(),),
    ).fetchall()
    declarations = rules.declared([path for _, path, _ in rows])
    updates = []
    for file_id, path, signs in rows:
        role, _, ruled_out = declarations.get(path, Declared())
        presumed = Presumed(Role[role.upper()]) if role else presume(path, Sign(signs), ruled_out)
        updates.append((int(presumed.role), presumed.is_guess, file_id))
    connection.executemany(
        "UPDATE files SET role = ?1, presumed_role = ?1, is_guess = ?2 WHERE id = ?3", updates
    )


def promoted_files(connection: sqlite3.Connection) -> set[int]:
    """Return the files that are source against what their names suggest."""
    return {file_id for (file_id,) in connection.execute("SELECT id FROM files WHERE role != presumed_role")}


def promote_imported(connection: sqlite3.Connection) -> set[int]:
    """Make source of each file whose role was a guess and which product code reaches. Return those files."""
    leads_to: dict[int | str, list[int | str]] = defaultdict(list)
    pending: list[int | str] = []
    for source, path, role, signs, targets in connection.execute(
        """SELECT source, path, presumed_role, signs, targets FROM (
            SELECT source, json_group_array(target) AS targets FROM files CROSS JOIN imports ON target = id
            WHERE is_guess GROUP BY source
        ) CROSS JOIN files ON id = source"""
    ):
        if is_product_code(path, Sign(signs)):
            (pending if role == Role.SOURCE else leads_to[source]).extend(msgspec.json.decode(targets))
    # A package has files that nothing imports, such as those that a framework loads by name. They share the
    # role of the files beside them. A top folder, such as `examples/`, holds unrelated programs instead.
    for file_id, path in connection.execute("SELECT id, path FROM files WHERE is_guess"):
        folder = path.rpartition("/")[0]
        if "/" in folder and is_named_for_a_role(folder):
            leads_to[file_id].append(folder)
            leads_to[folder].append(file_id)
    reached: set[int | str] = set()
    while pending:
        if (node := pending.pop()) not in reached:
            reached.add(node)
            pending += leads_to[node]
    promoted = {node for node in reached if isinstance(node, int)}
    stored = promoted_files(connection)
    connection.executemany("UPDATE files SET role = presumed_role WHERE id = ?", zip(stored - promoted))
    connection.executemany(f"UPDATE files SET role = {Role.SOURCE:d} WHERE id = ?", zip(promoted - stored))
    return promoted
