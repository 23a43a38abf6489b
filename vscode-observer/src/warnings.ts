import * as vscode from "vscode";
import type { Briefs } from "./briefs";
import type { FileBrief } from "./documents";
import { oneLine, withoutIcons } from "./text";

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
    item.text = warnings.map(({ label }) => label).join("  ");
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
  const contested = brief.conflicts.map(({ agentType, goal }) => ({
    label: `$(organization) ${withoutIcons(oneLine(agentType, 24))} is editing`,
    message: `${agentType} is also editing this file${goal ? `: ${goal}` : "."}`,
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
