import * as vscode from "vscode";
import type { Project } from "../project";

/** Runs a command that someone is waiting for. It may scan or store, so the display is refreshed after it. */
export async function ask<Document>(
  project: Project,
  title: string,
  args: string[],
  input?: string,
): Promise<Document> {
  const answer = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
    project.cli.run<Document>(args, input),
  );
  void project.check();
  return answer;
}
