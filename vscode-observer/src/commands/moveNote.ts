import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Note } from "../documents";
import type { Project } from "../project";
import { symbolsOf } from "../symbols";
import { withoutIcons } from "../text";
import { tell } from "./ask";

/** Offers the symbols of the note's own file first, if that is still there. */
export async function moveNote(project: Project, { id, scopePath }: Note): Promise<void> {
  let path = scopePath && existsSync(project.uriOf(scopePath).fsPath) ? scopePath : await chooseFile(project);
  while (path) {
    const names = new Set((await symbolsOf(project, path)).map(({ symbol }) => symbol));
    const chosen = await vscode.window.showQuickPick<vscode.QuickPickItem & { flags?: string[] }>(
      [
        ...[...names].map((name) => ({ label: withoutIcons(name), flags: [`--symbol=${name}`] })),
        { label: "$(file) The whole file", flags: [] },
        { label: "$(folder-opened) Another file…", alwaysShow: true },
      ],
      { title: `Move the note to code in ${path}`, ignoreFocusOut: true },
    );
    if (!chosen) return;
    if (chosen.flags) {
      await tell(project, "Moving the note", ["notes", "move", ...chosen.flags, "--", id, path]);
      return;
    }
    path = await chooseFile(project);
  }
}

async function chooseFile(project: Project): Promise<string | undefined> {
  const options = { title: "Move the note to which file?", defaultUri: project.uriOf("") };
  const [file] = (await vscode.window.showOpenDialog(options)) ?? [];
  const path = file && project.pathOf(file);
  if (file && !path) throw new Error(`That file is outside ${project.root}. Choose one inside it.`);
  return path;
}
