"""Keeps pydantic out of start-up.

Typer validates every value with pydantic, even an absent one, and loading it takes as long as a whole check.
Values that are plainly right skip that here; the rest go on to typer, which converts them or words the error.
"""

from typing import Any, Literal, get_args, get_origin

import typer


def accept_plain_values(command: Any) -> None:
    # Unlike `params`, this includes `--help`.
    for parameter in command.get_params(typer.Context(command, **command.context_settings)):
        parameter.get_runtime_param = _Shortcut(parameter).stand_in


class _Shortcut:
    def __init__(self, parameter: Any) -> None:
        self._descriptor = parameter.type_descriptor
        self._typers_own = parameter.get_runtime_param

    def stand_in(self) -> "_Shortcut":
        return self

    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        kind = self._descriptor.annotation
        if value is None:
            return () if param.multiple or param.nargs == -1 else None
        if kind is str or (get_origin(kind) is Literal and value in get_args(kind)):
            return value
        if kind == list[str]:
            return list(value)
        if kind is int and self._is_allowed_number(str(value)):
            return int(value)
        return self._typers_own().coerce(value, param=param, ctx=ctx)

    def _is_allowed_number(self, text: str) -> bool:
        limits = self._descriptor.parameter_info
        return text.isdecimal() and limits.max is None and int(text) >= (limits.min or 0)
