"""Applies `--max-tokens` to a command's answer. The table loads this only for a command with a budget."""

from palace.cli.run import PIPE_WIDTH
from palace.errors import PalaceError
from palace_outputs.document import Document, Trimmable, to_json
from palace_outputs.render.budget import BudgetTooSmallError, fit
from palace_outputs.render.terminal import to_terminal


def within_budget(document: Document, max_tokens: int, *, as_json: bool) -> Document:
    if not isinstance(document, Trimmable):
        return document
    try:
        return fit(document, to_json if as_json else lambda d: to_terminal(d, False, PIPE_WIDTH), max_tokens)
    except BudgetTooSmallError as error:
        raise PalaceError(f"{error} Raise --max-tokens.") from error
