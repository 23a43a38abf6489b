"""What a symbol's uses add to the list of its callers."""

from palace.index.snapshot import Index
from palace.retrieval.graph.walks import Step
from palace.retrieval.uses.finder import Usage
from palace.retrieval.uses.lines import enclosing_names
from palace_outputs.documents.graph import Link


def mentions(index: Index, usage: Usage, callers: list[Step]) -> list[Link]:
    """One link for each symbol that uses the name without a call. An import counts only if it is all that a
    file has, and overrides are listed elsewhere.
    """
    called_at = {(step.edge.file, step.edge.line) for step in callers}
    using = {use.file for use in usage.uses if use.kind != "import"}
    links: dict[tuple[str, str], Link] = {}
    for use in usage.uses:
        is_listed = use.kind in ("extends", "implements", "overrides") and use.resolved
        if is_listed or use.kind == "call" or (use.kind == "import" and use.file in using):
            continue
        if (use.file, use.line) not in called_at:
            symbol = enclosing_names(index, use.file, [use.line])[use.line]
            link = Link(symbol=symbol, path=use.file.path, line=use.line, resolved=use.resolved)
            links.setdefault((use.file.path, symbol), link)
    return list(links.values())


def unlisted_calls(usage: Usage, callers: list[Step]) -> int:
    """Count the calls of the name in files where no caller is listed."""
    listed = {step.edge.file for step in callers}
    return sum(use.kind == "call" and use.file not in listed for use in usage.uses)
