"""Bash: `source` names a file, often after a variable that holds some folder."""

import re

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Target, folders_above, join, nearest

_COMPUTED_START = re.compile(r".*(?:[)}`]|\$\w+)")


class Rules(ImportRules):
    def resolve(self, importer: str, imported: Import) -> Target | None:
        written = imported.module.replace('"', "").replace("'", "")
        if computed := _COMPUTED_START.match(written):
            written = written[computed.end() :]
            if not written.startswith("/") or computed[0] in ("$HOME", "${HOME}"):
                return None
        elif written.startswith(("/", "~")):
            return None
        written = written.lstrip("/")
        # The folder is most often the script's own, and otherwise one above it.
        found = self.tree.first(join(folder, written) for folder in folders_above(importer))
        found = found or nearest(importer, self.tree.with_ending(written))
        return Target((found,), imported.name) if found else None

    def local_name(self, imported: Import, target: Target | None) -> str:
        return "*"
