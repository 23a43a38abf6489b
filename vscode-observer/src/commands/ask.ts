import * as vscode from "vscode";
import type { Project } from "../project";

/** Runs a command that someone is waiting for. It may scan a stale index, so that is checked after it. */
export async function ask<Document>(
  project: Project,
  title: string,
  args: string[],
  input?: string,
): Promise<Document> {
  const answer = await withProgress(title, () => project.cli.run<Document>(args, input));
  if (project.health.state !== "fresh") void project.check();
  return answer;
}

/** Like `ask`, for a command that changes memory: the display is always refreshed after it. */
export async function tell(project: Project, title: string, args: string[], input?: string): Promise<void> {
  await withProgress(title, () => project.cli.run(args, input));
  void project.check();
}

function withProgress<Result>(title: string, work: () => Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, work);
}
