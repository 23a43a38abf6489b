"""What a symbol's uses add to the list of its callers."""

from collections.abc import Iterable

from palace.index.snapshot import Index
from palace.retrieval.graph.walks import Step, caller_link
from palace.retrieval.uses.finder import Usage, Use
from palace.retrieval.uses.lines import enclosing_names
from palace_outputs.documents.code.graph import Link

_LISTED_ELSEWHERE = ("extends", "implements", "overrides")


def mentions(index: Index, usage: Usage, callers: list[Step]) -> list[Link]:
    """The uses that aren't calls or subtypes. An import counts only if it is all that a file has."""
    called_at = {(step.edge.file, step.edge.line) for step in callers}
    using = {use.file for use in usage.uses if use.kind != "import"}
    uses = (
        use
        for use in usage.uses
        if use.kind != "call"
        and not (use.kind in _LISTED_ELSEWHERE and use.resolved)
        and not (use.kind == "import" and use.file in using)
        and (use.file, use.line) not in called_at
    )
    return _one_for_each_symbol(index, uses)


def other_callers(index: Index, usage: Usage, callers: list[Step]) -> list[Link]:
    """The resolved calls that the call graph lacks, such as those of an override or an implied getter."""
    listed = {(link.path, link.symbol) for link in (caller_link(step.edge) for step in callers)}
    called_at = {(step.edge.file, step.edge.line) for step in callers}
    calls = (u for u in usage.uses if u.kind == "call" and u.resolved and (u.file, u.line) not in called_at)
    return [link for link in _one_for_each_symbol(index, calls) if (link.path, link.symbol) not in listed]


def unlisted_calls(usage: Usage, callers: list[Step]) -> int:
    """Count the possible calls in files where no caller is listed."""
    listed = {step.edge.file for step in callers}
    return sum(use.kind == "call" and not use.resolved and use.file not in listed for use in usage.uses)


def _one_for_each_symbol(index: Index, uses: Iterable[Use]) -> list[Link]:
    links: dict[tuple[str, str], Link] = {}
    for use in uses:
        symbol = enclosing_names(index, use.file, [use.line])[use.line]
        link = Link(symbol=symbol, path=use.file.path, line=use.line, resolved=use.resolved)
        links.setdefault((use.file.path, symbol), link)
    return list(links.values())
