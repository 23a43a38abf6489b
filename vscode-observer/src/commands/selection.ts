import * as vscode from "vscode";
import type { Project } from "../project";
import type { Projects } from "../projects";
import { symbolAt, symbolsOf } from "../symbols";

export interface Code {
  project: Project;
  path: string;
  /** Empty for the whole file. */
  symbol: string;
}

/** The code at the selection, or nothing if the user won't save it: Palace reads what is on disk. */
export async function selectedCode(projects: Projects): Promise<Code | undefined> {
  const editor = vscode.window.activeTextEditor;
  const found = editor && projects.locateCode(editor.document.uri);
  if (!found) throw new Error("Open a file of the project, and select some code.");
  if (editor.document.isDirty) {
    const question = "Palace reads the saved file. Save it now?";
    const save = await vscode.window.showInformationMessage(question, { modal: true }, "Save");
    if (!save || !(await editor.document.save())) return undefined;
  }
  const [first, last] = selectedLines(editor);
  const span = symbolAt(await symbolsOf(found.project, found.path), first, last);
  return { ...found, symbol: span?.symbol ?? "" };
}

/** Counted from 1, without blank space at either end. A blank line alone stands for the code below it. */
function selectedLines({ document, selection }: vscode.TextEditor): [number, number] {
  let first = selection.start.line;
  while (first < document.lineCount - 1 && document.lineAt(first).isEmptyOrWhitespace) first++;
  const end = document.offsetAt(selection.start) + document.getText(selection).trimEnd().length;
  return [first + 1, Math.max(first, document.positionAt(end).line) + 1];
}
