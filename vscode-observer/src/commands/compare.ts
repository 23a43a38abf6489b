import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import * as vscode from "vscode";
import { describeConflict } from "../conflicts";
import type { Conflict } from "../documents";
import type { Project } from "../project";
import { withoutLinks } from "../text";

/** Shows this copy of a file beside another worktree's. */
export async function compare(project: Project, path: string, conflict: Conflict): Promise<void> {
  if (!conflict.folder || conflict.change === "deleted") {
    void vscode.window.showInformationMessage(withoutLinks(describeConflict(conflict, path)));
    return;
  }
  const below = relative(worktreeAround(project.root), project.root);
  const theirs = vscode.Uri.file(join(conflict.folder, below, conflict.otherPath || path));
  const title = `${basename(path)}: here ↔ ${conflict.worktree}`;
  await vscode.commands.executeCommand("vscode.diff", project.uriOf(path), theirs, title);
}

/** A project may start in a folder below the top of its worktree. */
function worktreeAround(folder: string): string {
  const parent = dirname(folder);
  return existsSync(join(folder, ".git")) || parent === folder ? folder : worktreeAround(parent);
}
