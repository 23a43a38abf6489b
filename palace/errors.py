"""Failures that a user can mend. Each message names the cause and the remedy."""


class PalaceError(Exception):
    """Bad usage, configuration or environment."""


class StaleIndexError(PalaceError):
    """The index is out of date and `autoHeal` is off."""


class BusyError(PalaceError):
    """Another process holds a lock, and the wait for it was given up."""
