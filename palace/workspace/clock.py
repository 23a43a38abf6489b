"""The one format in which times are written."""

import re
import time
from datetime import UTC, datetime

from palace.errors import PalaceError


def utc_now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


_MIDNIGHT = "T00:00:00.000000Z"


def instant(text: str) -> str:
    """As memory keeps it. A date is its first moment, and a time with no zone is in UTC."""
    whole = text.strip()
    if re.fullmatch(r"\d{4}(-\d\d)?", whole):
        whole = f"{whole}-01-01"[:10]
    try:
        moment = datetime.fromisoformat(whole.upper())
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError) as error:
        raise PalaceError(
            f"{text[:80]!r} is not a time. Write it as 2026-04-09 or 2026-04-09T14:30:00Z."
        ) from error
    return f"{moment.replace(tzinfo=None).isoformat(timespec='microseconds')}Z"


def plain(stored: str | None) -> str | None:
    """Without the parts that are zero."""
    return stored and stored.removesuffix(_MIDNIGHT).replace(".000000Z", "Z")
