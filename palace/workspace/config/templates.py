"""The commented files that `palace init` writes for people to edit."""

import msgspec

from palace.workspace.config.settings import CuratedRoom


def starter_config(name: str) -> str:
    return f"""\
// Palace's settings for this project. Commit this file; every key is optional.
{{
  "schemaVersion": "1.0.0",
  "kind": "palace/config",
  "project": {{
    "name": {_quoted(name)},
    "description": "",
  }},

  // Changing a file under either list fails `palace check --diff`.
  "guardrails": {{
    // Never shown to an agent, for example "deploy/production/**".
    "doNotTouchGlobs": [],
    // Searchable, but marked as not editable, for example "**/migrations/**".
    "readOnlyGlobs": [],
  }},

  // Indexed although git ignores it, for example a clone in "libs/billing/**".
  "include": [],

  // Left out of the index, on top of what git ignores.
  "exclude": [],

  // Corrects what Palace takes files for, for example "app/samples/**": "source".
  "roles": {{}},

  // Gives files a language that their suffix doesn't, for example "*.inc": "php".
  "languages": {{}},

  // Update the index before each answer. When false, a stale index is an error.
  "autoHeal": true,
}}
"""


def room_file(room: CuratedRoom) -> str:
    return f"""\
// A room is a part of the project. Files listed here belong to it; the others are sorted automatically.
{{
  "schemaVersion": "1.0.0",
  "kind": "palace/room",
  "name": {_quoted(room.name)},
  "summary": {_quoted(room.summary)},
  // Files or folders to read first.
  "entryPoints": {_list(room.entry_points)},
  // The files in this room.
  "includeGlobs": {_list(room.include_globs)},
  // Names of the rooms that this one builds on.
  "dependsOn": {_list(room.depends_on)},
}}
"""


def _quoted(text: str) -> str:
    return msgspec.json.encode(text).decode().replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _list(items: tuple[str, ...]) -> str:
    if len(items) <= 1:
        return f"[{''.join(map(_quoted, items))}]"
    return "[\n" + "".join(f"    {_quoted(item)},\n" for item in items) + "  ]"
