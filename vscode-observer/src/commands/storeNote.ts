import * as vscode from "vscode";
import type { SearchResults } from "../documents";
import type { Project } from "../project";
import type { Projects } from "../projects";
import { messageOf, withoutLinks } from "../text";
import { ask } from "./ask";

const { Class, Constructor, Enum, Function, Interface, Method, Struct } = vscode.SymbolKind;
const CONTAINERS = [Class, Enum, Interface, Struct];
const CALLABLES = [Constructor, Function, Method];

export async function storeNote(projects: Projects): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const found = editor && projects.locate(editor.document.uri);
  if (!found) throw new Error("Open a file of the project, and select the code that the note is about.");
  const { project, path } = found;
  const { document } = editor;
  // Palace anchors a note to the code on disk.
  if (document.isDirty) {
    const save = await vscode.window.showInformationMessage(
      "Save the file to store a note on it?",
      { modal: true },
      "Save",
    );
    if (!save || !(await document.save())) return;
  }
  const line = editor.selection.start.line;
  const symbol =
    (await symbolFromEditor(document, line)) || (await symbolFromPalace(project, path, document, line));
  const text = await vscode.window.showInputBox({ title: `Note on ${symbol || path}`, ignoreFocusOut: true });
  if (!text?.trim()) return;

  const store = (...flags: string[]) =>
    ask(project, "Storing the note", ["store", `--path=${path}`, ...flags, "-"], text);
  try {
    await (symbol ? store(`--symbol=${symbol}`) : store());
  } catch (error) {
    if (!symbol) throw error;
    // A language server may know a symbol that Palace doesn't. What was typed must not be lost to that.
    if (await vscode.window.showWarningMessage(withoutLinks(messageOf(error)), "Store on the File"))
      await store();
  }
}

async function symbolFromEditor(document: vscode.TextDocument, line: number): Promise<string> {
  let level = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    "vscode.executeDocumentSymbolProvider",
    document.uri,
  );
  const names: string[] = [];
  while (level) {
    const around = level.find(({ range }) => range.start.line <= line && line <= range.end.line);
    if (around && [...CONTAINERS, ...CALLABLES].includes(around.kind))
      names.push(around.name.replace(/\(.*\)$/, ""));
    level = around && !CALLABLES.includes(around.kind) ? around.children : undefined;
  }
  return names.join(".");
}

/** For a language that the editor has no outline of: a search for the line finds the symbol around it. */
async function symbolFromPalace(project: Project, path: string, document: vscode.TextDocument, line: number) {
  const query = `${path} ${document.lineAt(line).text}`;
  // Search refuses a stale index when autoHeal is off, but a note can still go on the file.
  const found = await project.cli.run<SearchResults>(["explore", "-"], query).catch(() => undefined);
  const matches = found?.results.find((result) => result.path === path)?.matches;
  return matches?.find(({ startLine, endLine }) => startLine <= line + 1 && line + 1 <= endLine)?.symbol;
}
