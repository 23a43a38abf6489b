"""The period that a search is limited to, from arguments or from the query's own words.

Days are those of the local time zone, as are the dates that recall shows.
"""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from palace.errors import PalaceError
from palace.workspace.clock import timestamp_of

_HOURS = {"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24, "y": 365 * 24}
_AGE = re.compile(r"(\d{1,5}) ?(h|d|w|mo|y|(?:hour|day|week|month|year)s?)(?: ago)?")
_NAMED = r"today|yesterday|(?:this|last|past) (?:week|month|year)"
# A word that touches a dot, a bracket or a quote is code, as in `date.today()`.
_PHRASE = re.compile(
    rf"(?<!\S)(?:(?P<since>since) |(?:from|in|during) )?(?:the )?"
    rf"(?:(?P<named>{_NAMED})|(?:last|past) (?P<age>\d{{1,3}} (?:hour|day|week|month)s?))"
    r"(?:'s)?(?=[?!.,]*(?:\s|$))",
    re.IGNORECASE | re.ASCII,
)


class Period(NamedTuple):
    """Times in the form that memory stores. `since` is inside the period, and `before` is not."""

    since: str | None = None
    before: str | None = None


def period_between(since: str | None, until: str | None) -> Period:
    """The period between two dates or ages. It includes the whole of the day that `until` names."""
    period = Period(_span(since).since if since else None, _end(_span(until)) if until else None)
    if period.since and period.before and period.since >= period.before:
        raise PalaceError(f"`since` ({since}) is not earlier than `until` ({until}). Swap them.")
    return period


def period_in(query: str) -> tuple[Period, str, str] | None:
    """The period that a query names, the words that name it, and the rest of the query."""
    if not (found := _PHRASE.search(query)):
        return None
    span = _span(found["named"] or found["age"])
    rest = f"{query[: found.start()]} {query[found.end() :]}".strip()
    return Period(span.since) if found["since"] else span, found[0], rest


def _end(span: Period) -> str | None:
    return span.before or span.since


def _span(text: str) -> Period:
    """The time that a text stands for. An age or a moment has a start only."""
    try:
        start, end = _moments(text.strip().lower())
        return Period(timestamp_of(start.timestamp()), timestamp_of(end.timestamp()) if end else None)
    except (ValueError, OverflowError, OSError) as error:
        raise PalaceError(
            f"{text[:80]!r} is not a date or an age. Write it as 2026-04-09, or as 12h, 7d, 2w, 3mo or 1y."
        ) from error


def _moments(text: str) -> tuple[datetime, datetime | None]:
    now, day = datetime.now(), timedelta(days=1)
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if age := _AGE.fullmatch(text):
        return now.astimezone() - timedelta(hours=int(age[1]) * _HOURS[age[2][0]]), None
    if text in ("today", "yesterday"):
        return (today, today + day) if text == "today" else (today - day, today)
    if re.fullmatch(_NAMED, text):
        which, unit = text.split()
        start = _start_of(unit, today)
        # "Last week" may mean the week before this one or the last seven days, so it covers both.
        return start if which == "this" else _start_of(unit, start - day), today + day
    moment = datetime.fromisoformat(text.upper())
    return moment, moment + day if len(text) <= len("2026-04-09") else None


def _start_of(unit: str, day: datetime) -> datetime:
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1, month=day.month if unit == "month" else 1)
