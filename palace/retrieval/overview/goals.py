"""Recognises a goal that asks about the project as a whole."""

import re

_PROJECT = r"project|repo|repository|codebase|code|app|application|library|package|monorepo|this|it"
_FILLER = (
    r"a|an|the|of|to|for|in|on|and|or|with|me|us|i|we|you|my|our|its|is|are|s|m|am|do|does|can|could|should"
    r"|please|give|show|tell|get|need|want|what|which|how|where|about|here|all|whole|entire|quick|brief|short"
    r"|high|level|overall|general|main|local|locally|find|learn|first|out|up|around|from|source"
)
_SURVEY = (
    r"overview|orientation|orient|tour|bearings|onboarding|onboard|architecture|structured?|organi[sz]ed"
    r"|layout|laid|started|entry|entrypoints?|execution"
)
_DESCRIBE = r"explain|describe|summari[sz]e|summary|understand|introduce|new|works?|start|starts|begin|read"
_CHORE = r"run|running|build|building|compile|tests?|testing|lint|linters?|linting|typecheck"
_DETAIL = r"unit|suite|commands?|dev|development|server|set|setup|points?|checks?"


def asks_for_overview(goal: str, project_name: str) -> bool:
    """Tell whether a goal asks what the project is, or how to build, test, lint or run it.

    One word that points at anything more particular, as in "fix the overview page", makes it a task.
    """
    own = re.findall(r"\w+", project_name.lower())
    words = re.findall(r"\w+", goal.lower())
    known = "|".join((_PROJECT, _FILLER, _SURVEY, _DESCRIBE, _CHORE, _DETAIL))
    if not all(word in own or re.fullmatch(known, word) for word in words):
        return False

    def has(pattern: str) -> bool:
        return any(re.fullmatch(pattern, word) for word in words)

    if len(words) < 2:
        return words == ["overview"]
    if has(_CHORE) and not has(_SURVEY):
        # "How does build work" and "test the server" are about code with those names.
        return not has(r"works?|where") and (has(r"how|commands?") or (has("run") and has("tests|linters?")))
    names_project = has(_PROJECT) or any(word in own for word in words)
    return has(_SURVEY) or (names_project and not has("server|commands?") and has(f"{_DESCRIBE}|what"))
