"""Which files an agent may see, and which it may edit."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from palace.workspace.config.settings import Config
from palace.workspace.discovery import INDEX_FOLDER, OUTPUTS_FOLDER
from palace.workspace.files.globs import Globs

Rule = Literal["doNotTouch", "readOnly"]

_GENERATED_FOLDERS = (f"{INDEX_FOLDER}/", f"{OUTPUTS_FOLDER}/")


@dataclass(frozen=True)
class Guardrails:
    do_not_touch_globs: tuple[str, ...] = ()
    read_only_globs: tuple[str, ...] = ()

    @classmethod
    def of(cls, config: Config) -> Guardrails:
        return cls(config.guardrails.do_not_touch_globs, config.guardrails.read_only_globs)

    def rule_for(self, path: str) -> tuple[Rule, str] | None:
        """Return the strictest rule that covers the path, with the glob that matched, or None."""
        if glob := self._hiding_glob(path):
            return "doNotTouch", glob
        if glob := self._read_only.match(path):
            return "readOnly", glob
        return None

    def hidden(self, path: str) -> bool:
        return self._hiding_glob(path) is not None

    def editable(self, path: str) -> bool:
        return self.rule_for(path) is None

    def _hiding_glob(self, path: str) -> str | None:
        for folder in _GENERATED_FOLDERS:
            if f"{path}/".startswith(folder):
                return f"{folder}**"
        return self._do_not_touch.match(path)

    @cached_property
    def _do_not_touch(self) -> Globs:
        return Globs(self.do_not_touch_globs)

    @cached_property
    def _read_only(self) -> Globs:
        return Globs(self.read_only_globs)
