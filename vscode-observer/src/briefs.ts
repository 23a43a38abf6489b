import * as vscode from "vscode";
import type { FileBrief } from "./documents";
import type { Projects } from "./projects";
import { messageOf } from "./text";

/** What Palace knows about each file on screen. */
export class Briefs {
  private readonly known = new Map<string, FileBrief>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly listeners: vscode.Disposable;
  readonly onChange = this.changed.event;

  constructor(
    private readonly projects: Projects,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const readVisible = () => {
      for (const { document } of vscode.window.visibleTextEditors) void this.read(document);
    };
    this.listeners = vscode.Disposable.from(
      this.changed,
      projects.onContents(readVisible),
      vscode.window.onDidChangeVisibleTextEditors(readVisible),
      vscode.workspace.onDidSaveTextDocument((document) => this.read(document)),
      vscode.workspace.onDidChangeTextDocument((edit) => this.followEdit(edit)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.forget(uri)),
    );
  }

  of(uri: vscode.Uri): FileBrief | undefined {
    return this.known.get(uri.toString());
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async read(document: vscode.TextDocument): Promise<void> {
    const found = this.projects.locate(document.uri);
    if (!found) return;
    try {
      const brief = await found.project.cli.run<FileBrief>(["brief", "--", found.path]);
      if (document.isClosed) return;
      // Palace's lines are those on disk. In an unsaved file, the ones that followed the edits are right.
      const followed = document.isDirty ? (this.of(document.uri)?.notes ?? []) : [];
      for (const note of brief.notes)
        note.line = followed.find(({ id }) => id === note.id)?.line ?? note.line;
      this.known.set(document.uri.toString(), brief);
      this.changed.fire(document.uri);
    } catch (error) {
      this.log.warn(`${found.path}: ${messageOf(error)}`);
      this.forget(document.uri);
    }
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    for (const { range, text } of contentChanges) {
      const addedLines = text.split("\n").length - 1 - (range.end.line - range.start.line);
      for (const note of this.of(document.uri)?.notes ?? []) {
        if (note.line && range.end.isBeforeOrEqual(new vscode.Position(note.line - 1, 0)))
          note.line += addedLines;
      }
    }
  }

  private forget(uri: vscode.Uri): void {
    if (this.known.delete(uri.toString())) this.changed.fire(uri);
  }
}
