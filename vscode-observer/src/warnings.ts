import * as vscode from "vscode";
import type { Briefs } from "./briefs";
import { describeConflict } from "./conflicts";
import type { FileBrief } from "./documents";
import { oneLine, withoutIcons } from "./text";

const MOST_LABELS = 2;

/** Warns of a guarded or contested file: in Problems, and in the status bar, which never scrolls away. */
export function showWarnings(briefs: Briefs): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection("palace");
  const item = vscode.window.createStatusBarItem("warning", vscode.StatusBarAlignment.Left, -1);
  item.name = "Palace file warning";
  item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  item.command = "workbench.actions.view.problems";
  const drawItem = () => {
    const active = vscode.window.activeTextEditor;
    const warnings = warningsOf(active && briefs.of(active.document.uri));
    const labels = warnings.slice(0, MOST_LABELS).map(({ label }) => label);
    const more = warnings.length - labels.length;
    item.text = labels.join("  ") + (more ? `  +${more}` : "");
    item.tooltip = warnings.map(({ message }) => message).join("\n");
    if (warnings.length) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(
    problems,
    item,
    vscode.window.onDidChangeActiveTextEditor(drawItem),
    briefs.onChange((uri) => {
      problems.set(uri, warningsOf(briefs.of(uri)).map(diagnosticOf));
      drawItem();
    }),
  );
}

function warningsOf(brief: FileBrief | undefined): { label: string; message: string }[] {
  if (!brief) return [];
  const short = (name: string) => withoutIcons(oneLine(name, 24));
  const contested = brief.conflicts.map((conflict) => ({
    label: conflict.agentType
      ? `$(organization) ${short(conflict.agentType)} is editing`
      : `$(git-branch) Changed in ${short(conflict.worktree)}`,
    message: describeConflict(conflict, conflict.symbols.join(", ") || "this file"),
  }));
  const guarded = {
    label: "$(lock) Guarded",
    message: "A guardrail covers this file: changing it fails palace check --diff.",
  };
  return brief.editable ? contested : [guarded, ...contested];
}

function diagnosticOf({ message }: { message: string }): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(0, 0, 0, 0),
    message,
    vscode.DiagnosticSeverity.Warning,
  );
  diagnostic.source = "Palace";
  return diagnostic;
}
