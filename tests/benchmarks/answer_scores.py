"""What one answer is worth to an agent: whether it reaches the fix, and for how many tokens."""

from palace.operations.packs.pack import build_pack
from palace_scanners.facts import CALLABLE_KINDS

PACK_TOKENS = 8000
MAX_LEAD_LINES = 150
"""A lead to more lines than this hasn't found the place."""


def answer_scores(project, index, case):
    if case.gold_symbols:
        return (
            {}
            if "titles" in case.group
            else {"pack holds every changed symbol": _holds(project, index, case)}
        )
    if case.gold and not case.lines:
        return {"weak": build_pack(project, case.query, None, None, "markdown").match == "weak"}
    pack = build_pack(project, case.query, None, None, "markdown", names=case.names)
    scores = {
        "tokens": pack.budget.used_tokens,
        "strong": pack.match == "strong",
        "weak": pack.match == "weak",
    }
    if not case.gold:
        return scores
    code = [(file.path, e.start_line, e.end_line) for file in pack.files for e in file.excerpts]
    leads = [(lead.path, lead.start_line, lead.end_line) for lead in pack.leads]
    paths = [path for path, _, _ in code + leads]

    def touches(spans):
        return any(first <= n <= last for path, first, last in spans for n in case.lines.get(path, ()))

    scores["first"] = bool(paths) and paths[0] in case.gold
    scores["shows"] = touches(code)
    scores["reaches"] = touches(code + [lead for lead in leads if lead[2] - lead[1] < MAX_LEAD_LINES])
    scores["files"] = set(case.gold) <= set(paths)
    return scores | ({"strong right": scores["first"]} if scores["strong"] else {})


def _holds(project, index, case):
    """Every line of a changed function, or the first line of a changed class."""
    pack = build_pack(project, case.query, max_tokens=PACK_TOKENS)
    shown = {(f.path, n) for f in pack.files for e in f.excerpts for n in range(e.start_line, e.end_line + 1)}
    for path, _, name in (symbol.partition("::") for symbol in case.gold_symbols):
        file = index.catalog.by_path.get(path)
        named = [s for s in index.symbols(file) if s.qualified == name] if file else []
        if not named:
            return False
        symbol, lines = named[0], index.lines(file)
        last = symbol.end_line if symbol.kind in CALLABLE_KINDS else symbol.line
        if any(lines[n - 1].strip() and (path, n) not in shown for n in range(symbol.line, last + 1)):
            return False
    return True
