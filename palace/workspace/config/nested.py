"""The guardrails of a root together with those of the repositories inside it."""

import os
from pathlib import Path

from palace.errors import PalaceError
from palace.workspace.config.guardrails import Guardrails, Rule
from palace.workspace.config.jsonc import Warn
from palace.workspace.config.settings import Config, load_config


class NestedGuardrails(Guardrails):
    """A path obeys the root and every repository that holds it. The two lists of globs are the root's own.

    A repository's settings are read when a path in it is first asked about, so no listing is needed.
    """

    def __init__(self, root: Path, config: Config, warn: Warn) -> None:
        super().__init__(config.guardrails.do_not_touch_globs, config.guardrails.read_only_globs)
        self._root = root
        self._warn = warn
        self._by_folder: dict[str, list[tuple[str, Guardrails]]] = {"": []}

    def rule_for(self, path: str) -> tuple[Rule, str] | None:
        rules = [own] if (own := super().rule_for(path)) else []
        for top, guardrails in self._around(path.rpartition("/")[0]):
            if rule := guardrails.rule_for(path[len(top) + 1 :]):
                depth = "" if "/" in rule[1].rstrip("/") or rule[1] == "**" else "**/"
                rules.append((rule[0], f"{top}/{depth}{rule[1].lstrip('/')}"))
        # "doNotTouch" sorts before "readOnly".
        return min(rules, key=lambda rule: rule[0], default=None)

    def hidden(self, path: str) -> bool:
        around = self._around(path.rpartition("/")[0])
        return super().hidden(path) or any(each.hidden(path[len(top) + 1 :]) for top, each in around)

    def hides_files_in(self, folder: str) -> bool:
        """Say whether a nested repository at or above this folder has do-not-touch globs."""
        return any(guardrails.do_not_touch_globs for _, guardrails in self._around(folder))

    def _around(self, folder: str) -> list[tuple[str, Guardrails]]:
        """Return the top folder and the guardrails of each nested repository at or above a folder."""
        if (around := self._by_folder.get(folder)) is not None:
            return around
        around, top = [], ""
        for name in folder.split("/"):
            top = f"{top}/{name}" if top else name
            if top not in self._by_folder:
                is_repository = os.path.lexists(f"{self._root}/{top}/.git")
                self._by_folder[top] = [*around, (top, self._load(top))] if is_repository else around
            around = self._by_folder[top]
        return around

    def _load(self, top: str) -> Guardrails:
        try:
            return Guardrails.of(load_config(self._root / top, lambda text: self._warn(f"In {top}, {text}")))
        except PalaceError as error:
            self._warn(f"All of {top} is treated as do-not-touch until its settings can be read. {error}")
            return Guardrails(("**",))
