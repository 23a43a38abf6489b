"""The checks that `palace doctor` runs. They report problems and change nothing."""

from collections.abc import Callable, Iterator
from functools import partial

from palace.agents.handshake import ForeignCommandError, count_tools, vetted_command
from palace.agents.hooks.clients import HookClient
from palace.agents.install.clients import CLIENTS, Client, locate
from palace.agents.install.hook_entries import NEVER_FAIL, hooks_of
from palace.agents.install.servers import configured_entry, lost_variables
from palace.agents.install.settings_file import SettingsFile, printable, shown_path
from palace.errors import PalaceError
from palace.index.history.log import history_gap
from palace.memory.storage.sqlite import SqliteDatabase
from palace.operations.changes.check import check
from palace.project import Project
from palace.semantic.model import SemanticUnavailableError, chosen_model
from palace.workspace.config.settings import is_left_out
from palace.workspace.discovery import CONFIG_PATH
from palace.workspace.git.command import run_git
from palace_outputs.documents.setup import DoctorReport, Finding, Verdict
from palace_outputs.phrases import counted

# The verdict, what was seen, and the remedy.
Result = tuple[Verdict, str, str | None]
Check = Callable[[], Iterator[Result]]


def diagnose(project: Project) -> DoctorReport:
    checks: dict[str, Check] = {
        "git": partial(_git, project),
        "config": partial(_config, project),
        "rooms": partial(_rooms, project),
        "index": partial(_index, project),
        "project memory": partial(_memory, project, personal=False),
        "personal memory": partial(_memory, project, personal=True),
        "semantic search": _semantic,
    }
    findings = [finding for name, run in checks.items() for finding in _findings(project, name, run)]
    answers: dict[tuple[str, ...], Result] = {}
    clients = [
        finding
        for client in CLIENTS
        for finding in _findings(project, client.name, partial(_client, project, client, answers))
    ]
    findings += clients or [
        Finding(check="clients", verdict="warning", detail="None is set up.", remedy="Run `palace install`.")
    ]
    return DoctorReport(healthy=all(finding.verdict != "problem" for finding in findings), findings=findings)


def _findings(project: Project, name: str, run: Check) -> Iterator[Finding]:
    results: list[Result] = []
    try:
        results.extend(run())
    except PalaceError as error:
        results.append(_explained("warning" if isinstance(error, ForeignCommandError) else "problem", error))
    except OSError as error:
        results.append(("problem", f"{error}.", "Check that the file is there and can be read."))
    results += [_explained("warning", warning) for warning in project.workspace.warnings]
    project.workspace.warnings.clear()
    for verdict, detail, remedy in results:
        yield Finding(
            check=name, verdict=verdict, detail=printable(detail), remedy=remedy and printable(remedy)
        )


def _explained(verdict: Verdict, message: object) -> Result:
    """Split an error's message into its cause and its remedy, which Palace gives in that order."""
    cause, _, remedy = str(message).partition(". ")
    return verdict, f"{cause.rstrip('.')}.", remedy or "Mend that, and run `palace doctor` again."


def _git(project: Project) -> Iterator[Result]:
    workspace = project.workspace
    if not workspace.is_git:
        yield "warning", "This is a plain folder, with no history or diffs.", "Run `git init` to get them."
        return
    if run_git(workspace.root, "rev-parse", "--is-shallow-repository").strip() == b"true":
        yield "warning", "The clone is shallow, so history is cut short.", "Run `git fetch --unshallow`."
    elif gap := history_gap(workspace.root):
        yield _explained("warning", gap)
    else:
        yield "ok", "The repository can be read.", None


def _config(project: Project) -> Iterator[Result]:
    _ = project.workspace.guardrails  # Reading the settings is what validates them.
    root = project.workspace.root
    is_written = (root / CONFIG_PATH).exists() or is_left_out(root, CONFIG_PATH)
    yield "ok", ".palace/palace.jsonc is valid." if is_written else "The defaults are in use.", None


def _rooms(project: Project) -> Iterator[Result]:
    rooms = project.workspace.curated_rooms
    yield "ok", f"{counted(len(rooms), 'curated room')}." if rooms else "All are detected.", None


def _index(project: Project) -> Iterator[Result]:
    try:
        heals, _ = project.workspace.config.auto_heal, project.workspace.curated_rooms
    except PalaceError:
        yield "warning", "Not checked, because the settings can't be read.", "Mend those first."
        return
    report = check(project)
    if report.fresh:
        yield "ok", "Fresh.", None
        return
    if heals and not report.scan_id:
        yield "ok", "None is usable yet. The next question builds it.", None
        return
    changed = counted(len(report.changes), "file") if report.changes else "the settings"
    detail = f"Stale: {changed} changed." if report.scan_id else "There is no usable index."
    if heals:
        yield "warning", detail, "Run `palace scan`, or let the next question do it."
    else:
        yield "problem", f"{detail} `autoHeal` is off, so questions are refused.", "Run `palace scan`."


def _memory(project: Project, *, personal: bool) -> Iterator[Result]:
    store = project.memory.personal if personal else project.memory.shared
    if isinstance(store.database, SqliteDatabase):
        store.database.verify()
    yield "ok", f"{counted(sum(store.tally('kind').values()), 'record')}.", None


def _semantic() -> Iterator[Result]:
    try:
        yield "ok", f"Installed, for the model {chosen_model()}.", None
    except SemanticUnavailableError as reason:
        remedy = (
            "To search by meaning, install `.[semantic]` from Palace's clone and leave PALACE_MODEL unset."
        )
        yield "ok", f"Memory is searched by keywords, because {reason}.", remedy


def _client(project: Project, client: Client, answers: dict[tuple[str, ...], Result]) -> Iterator[Result]:
    root = project.workspace.root
    if not locate(root, client.file).exists():
        return
    try:
        entry = configured_entry(client, root)
    except PalaceError as error:
        yield _explained("problem", f"{shown_path(root, client.file)}: {error}")
        return
    if entry is None:
        return
    if client.hooks:
        yield from _hooks(project, client.hooks)
    if isinstance(entry, dict) and (lost := lost_variables(client, entry)):
        yield _lost(client, lost)
    command = tuple(vetted_command(entry, client, project.workspace))
    if command not in answers:  # Most clients run the same command, and each start takes seconds.
        try:
            answers[command] = "ok", f"The server lists {counted(count_tools(command, root), 'tool')}.", None
        except PalaceError as error:
            answers[command] = _explained("problem", error)
    yield answers[command]
    if entry.get("disabled") is True or entry.get("enabled") is False:
        yield "warning", "The entry is switched off.", f"Switch it on in {shown_path(root, client.file)}."
    if entry.get("env") and entry["env"] != client.forwarding.get("env"):
        yield "warning", "The entry's `env` was not applied.", "If the client fails, try without it."


def _lost(client: Client, names: list[str]) -> Result:
    detail = f"Its server won't get {', '.join(names)} from your shell"
    remedy = f"Add each to the entry's `{next(iter(client.forwarding), 'env')}`"
    remedy += f", or run `palace install {client.name}`." if client.forwarding else "."
    if "PALACE_MEMORY_URL" in names:
        return "problem", f"{detail}, so it won't use the team's database.", remedy
    return "warning", f"{detail}.", remedy


def _hooks(project: Project, client: HookClient) -> Iterator[Result]:
    try:
        text = SettingsFile.read(project.workspace.root, client.file).text
        found = {hook.name: hook.find(text) for hook in hooks_of(client)}
    except PalaceError as error:
        yield _explained("problem", f"{client.file}: {error}")
        return
    pre_edit = found[client.event_name("pre-edit")]
    if client.hides_failure and pre_edit and "exit 0" not in str(pre_edit):
        yield (
            "warning",
            "Where Palace isn't installed the pre-edit hook fails, and some clients then refuse every edit.",
            f"Run `palace install {client.name}`, or end your own command with `{NEVER_FAIL.strip()}`.",
        )
    if missing := [event for event, hook in found.items() if hook is None]:
        yield "warning", f"No hook for {', '.join(missing)}.", f"Run `palace install {client.name}`."
