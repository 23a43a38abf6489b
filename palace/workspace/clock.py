"""Reading and writing times. Everything is in UTC and at a fixed width, so that times compare as text."""

import re
import time
from datetime import UTC, datetime, timedelta

from palace.errors import PalaceError

_MIDNIGHT = "T00:00:00.000000Z"


def utc_now() -> str:
    """The current time to the second, as answers and the index show it."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def timestamp(ago: timedelta = timedelta()) -> str:
    """The current time, or an earlier one, to the microsecond. Memory stores times in this form."""
    return _stored(datetime.now(UTC) - ago)


def timestamp_of(seconds: float) -> str:
    """A Unix time, such as a file's modification time, in the form that memory stores."""
    return _stored(datetime.fromtimestamp(seconds, UTC))


def stored_time(text: str) -> str:
    """An ISO 8601 time in the form that memory stores. A time with no zone is taken to be in UTC."""
    return _stored(datetime.fromisoformat(text))


def instant(text: str) -> str:
    """Like `stored_time`, for what a user typed. A year, a month or a date means its first moment."""
    whole = text.strip()
    if re.fullmatch(r"\d{4}(-\d\d)?", whole):
        whole = f"{whole}-01-01"[:10]
    try:
        return stored_time(whole.upper())
    except (ValueError, OverflowError) as error:
        raise PalaceError(
            f"{text[:80]!r} is not a time. Write it as 2026-04-09 or 2026-04-09T14:30:00Z."
        ) from error


def plain(stored: str | None) -> str | None:
    """Shorten a stored time for display, by dropping a time of midnight or a fraction of zero."""
    return stored and stored.removesuffix(_MIDNIGHT).replace(".000000Z", "Z")


def _stored(moment: datetime) -> str:
    utc = moment.astimezone(UTC) if moment.tzinfo else moment
    return f"{utc.replace(tzinfo=None).isoformat(timespec='microseconds')}Z"
