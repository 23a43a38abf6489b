"""The commands that add Palace to editors and check the result."""

from typing import Annotated

import typer

from palace.agents.doctor import diagnose
from palace.agents.install import setup
from palace.cli.run import Run
from palace.errors import PalaceError
from palace_outputs.document import Document
from palace_outputs.documents.setup import SetupReport
from palace_outputs.phrases import counted

Clients = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[CLIENT]...",
        help="claude-code, claude-desktop, cursor, vscode, codex, gemini, windsurf, zed, copilot, "
        "opencode, cline or kiro. Default: those that are found.",
    ),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the change and write nothing.")]


def install(run: Run, clients: Clients = None, dry_run: DryRun = False) -> Document:
    """Add Palace to editors and agents, keeping their other settings."""
    return _unless_refused(run, setup.install(run.project.workspace, clients or [], dry_run=dry_run))


def uninstall(run: Run, clients: Clients = None, dry_run: DryRun = False) -> Document:
    """Remove what install added, and nothing else. Memory stays."""
    return _unless_refused(run, setup.uninstall(run.project.workspace, clients or [], dry_run=dry_run))


def doctor(run: Run) -> Document:
    """Check git, settings, the index, memory and each client's server, and say how to fix problems."""
    report = diagnose(run.project)
    if problems := sum(finding.verdict == "problem" for finding in report.findings):
        run.show(report)
        raise PalaceError(f"Found {counted(problems, 'problem')}.")
    return report


def _unless_refused(run: Run, report: SetupReport) -> SetupReport:
    if refused := [file.path for file in report.files if file.action == "refused"]:
        run.show(report)
        raise PalaceError(f"Left alone: {', '.join(refused)}. Mend what the report names and run this again.")
    return report
