"""Leads for a change that crosses layers: one in each layer where a sibling stands, then the next best."""

import math
import re
from collections import defaultdict
from typing import NamedTuple

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.links.names import TEMPLATE_PATH
from palace.retrieval.pack.forecast import Forecast
from palace.retrieval.pack.leads import lead_to
from palace.retrieval.pack.shortlist import chunk_holding, chunks_in
from palace.retrieval.pack.siblings import Sibling
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.name_terms import subject_terms
from palace.workspace.files.generated import has_generated_name
from palace_outputs.documents.code.pack import Lead

MAX_LEADS = 18
MAX_ALSO = 15
"""How many similar files one lead names."""
LEAST_SHARE = 0.12
"""Of the best file's score, what a file needs. The best of a layer needs a third of that."""
LEADERS = 4
USUALLY = 0.3
"""The share of a leader's commits from which another file is worth a lead without holding a sibling."""
LINES_AROUND = 3


class Layer(NamedTuple):
    name: str
    in_goal: str
    """How a goal names it."""
    role: Role | None = None
    path: str = "(?!)"


LAYERS = (
    Layer(
        "generated",
        r"generated|sdk",
        Role.GENERATED,
        r"[._](?:gen|generated|pb2?)\.\w+$|(?:^|/)_*generated_*/",
    ),
    Layer("test", r"tests?", Role.TEST),
    Layer("migration", r"migrations?", path=r"(?:^|/)(?:migrations?|migrate|alembic|upgrades|changelog)/"),
    Layer(
        "messages",
        r"messages|translations?|i18n|locales?",
        path=r"(?:^|/)(?:i18n|l10n|locales?|lang|languages?|translations?)/.*\.(?:json|ya?ml|php|toml)$"
        r"|messages[^/]*\.properties$|\.(?:pot?|resx|xlf|arb|strings)$",
    ),
    Layer(
        "schema",
        r"schemas?|openapi",
        path=r"\.(?:sql|proto|graphql|prisma|xsd)$|(?:openapi|swagger|schema).*\.(?:json|ya?ml|rb)$",
    ),
    Layer("template", r"templates?", path=TEMPLATE_PATH),
    Layer("docs", r"docs|documentation|readme", Role.DOCS),
    Layer("config", r"config(?:uration)? files?", Role.CONFIG),
)
"""A file is in the first that fits it. The other files are source, in one layer for each suffix."""


def layer_of(file: FileEntry) -> str:
    fitting = (each.name for each in LAYERS if file.role == each.role or re.search(each.path, file.path))
    return next(fitting, "")


def layer_leads(forecast: Forecast, siblings: list[Sibling]) -> list[Lead]:
    """Every layer's first lead comes before any layer's second, and the layers that the goal names lead."""
    if not siblings:
        return []
    candidates = forecast.ranking.candidates
    named = [
        each.name for each in LAYERS if re.search(rf"(?i)\b(?:{each.in_goal})\b", candidates.query.title)
    ]
    scores, ties = _scores(forecast, siblings)
    for layer in set(named) - set(map(layer_of, scores)):
        scores |= dict.fromkeys(_best_in_layer(candidates, layer), 0.0)
    least = LEAST_SHARE * max(scores.values(), default=0.0)
    held = {file for sibling in siblings for file in sibling.lines}
    files = [f for f in scores if scores[f] >= (least / 3 if f in held else least) or layer_of(f) in named]
    groups = _grouped(sorted(files, key=lambda file: (-round(scores[file], 6), len(file.path), file.path)))
    firsts: dict[str, list[FileEntry]] = {}
    for group in groups:
        firsts.setdefault(layer_of(group[0]) or group[0].path.rpartition(".")[2], group)
    chosen = sorted(firsts.values(), key=lambda group: layer_of(group[0]) not in named)
    chosen += [group for group in groups if group not in chosen and scores[group[0]] >= least]
    return [_lead(candidates, siblings, ties, group) for group in chosen[:MAX_LEADS]]


def _scores(
    forecast: Forecast, siblings: list[Sibling]
) -> tuple[dict[FileEntry, float], dict[FileEntry, str]]:
    """Each file's score, and for those that are tied to one of the best files, that tie in words.

    The siblings vote, and votes that agree count more. So does a file that fits the goal.
    """
    candidates = forecast.ranking.candidates
    index = candidates.index
    best = max(candidates.first_pass.values(), default=0.0) or 1.0

    def fit(file: FileEntry) -> float:
        return 0.2 + candidates.first_pass.get(file.id, 0.0) / best

    votes: dict[FileEntry, float] = defaultdict(float)
    for sibling in siblings:
        for file in sibling.lines:
            votes[file] += sibling.weight
    most = max(votes.values(), default=0.0)
    scores = defaultdict(float, {file: (vote / most) ** 1.3 * fit(file) for file, vote in votes.items()})
    ranked = [file for file in forecast.files if not layer_of(file)]
    holders = sorted((f for f in ranked if f in scores), key=lambda f: (-round(scores[f], 6), f.path))
    ties: dict[FileEntry, str] = {}
    for leader in dict.fromkeys([*holders[:LEADERS], *ranked[:LEADERS]]):
        name, commits = leader.path.rpartition("/")[2], len(index.history.commits_of(leader.path))
        for file in _namesakes(candidates, leader):
            if file not in ties:
                scores[file] += 0.3 * fit(file)
                ties[file] = f"named like {name}"
        for path, count in index.history.changed_with(leader.path):
            share, other = count / (commits + 2), index.catalog.by_path.get(path)
            if other and (other in scores or (share >= USUALLY and count >= 3)):
                scores[other] += share * fit(other) / 2
                ties.setdefault(other, f"often changes with {name}")
    kept = (f for f in scores if candidates.keeps(f) and f.body_length and not has_generated_name(f.path))
    return {file: scores[file] for file in kept}, ties


def _namesakes(candidates: Candidates, source: FileEntry) -> list[FileEntry]:
    """The tests, templates and other files outside the source that have a source file's name."""
    subject, scorer = subject_terms(source.path), candidates.lookup.scorer
    ids = (file_id for word in sorted(subject)[:1] for file_id in scorer.postings(Field.PATH, word))
    files = map(candidates.index.catalog.by_id.__getitem__, ids)
    return [file for file in files if subject_terms(file.path) == subject and layer_of(file)]


def _best_in_layer(candidates: Candidates, layer: str) -> list[FileEntry]:
    files = [
        f for f in candidates.index.catalog.by_id.values() if layer_of(f) == layer and candidates.keeps(f)
    ]
    return sorted(files, key=lambda f: (round(candidates.first_pass.get(f.id, 0.0), 6), f.path))[-1:]


def _grouped(files: list[FileEntry]) -> list[list[FileEntry]]:
    """Outside the source, a layer's files share a lead if only their name, or only one folder, differs."""
    groups: list[list[FileEntry]] = []
    by_shape: dict[tuple[str, ...], list[FileEntry]] = {}
    for file in files:
        layer, parts = layer_of(file), file.path.split("/")
        shapes = [(layer, *parts[:i], "*", *parts[i + 1 :]) for i in range(len(parts))] if layer else []
        if group := next((by_shape[shape] for shape in shapes if shape in by_shape), None):
            group.append(file)
        else:
            groups.append([file])
            by_shape |= dict.fromkeys(shapes, groups[-1])
    return groups


def _lead(
    candidates: Candidates, siblings: list[Sibling], ties: dict[FileEntry, str], group: list[FileEntry]
) -> Lead:
    layer = layer_of(group[0])
    if layer == "messages":  # Translations are made from the file that changes most, or has no locale.
        history = candidates.index.history
        group = sorted(group, key=lambda f: (len(f.path) - len(history.commits_of(f.path)), f.path))
    file, *others = group
    held = [each for each in siblings if file in each.lines]
    # The sibling that stands in few files points to the most telling line.
    sibling = max(held, key=lambda each: each.weight / math.sqrt(len(each.lines)), default=None)
    line = sibling.lines[file] if sibling else _best_line(candidates, file)
    found = chunk_holding(candidates, file, line)
    last = max(line, min(line + LINES_AROUND, found.chunk.end_line))
    label = "generated, so regenerate it" if layer == "generated" else layer
    why = "; ".join(
        filter(
            None, (label, f"has {sibling.name}" if sibling else ties.get(file, "the goal names this layer"))
        )
    )
    lead = lead_to(found, (max(line - LINES_AROUND, min(line, found.chunk.start_line)), last), why)
    # Old migrations are never edited, so one is enough to show where the new one goes.
    lead.also = sorted(other.path for other in others[: 0 if layer == "migration" else MAX_ALSO])
    if len(others) > len(lead.also):
        lead.why += f"; one of {len(group)} similar files"
    return lead


def _best_line(candidates: Candidates, file: FileEntry) -> int:
    candidates.score_chunks([file])
    scores = candidates.chunk_scores[file.id][0]
    best = max(chunks_in(candidates, file), key=lambda each: round(scores.get(each.position, 0.0), 6))
    return max(best.chunk.start_line, min(best.symbol.line if best.symbol else 0, best.chunk.end_line))
