import * as vscode from "vscode";
import type { Conflict, FileBrief, Note } from "./documents";
import type { Project } from "./project";
import type { Projects } from "./projects";
import { symbolsOf } from "./symbols";
import { messageOf } from "./text";

/** A note, or another worktree's change, and the line that it is shown above: 0 for the whole file. */
export type Mark = { key: string; line: number } & ({ note: Note } | { conflict: Conflict });
type Marked = FileBrief & { marks: Mark[] };

/** What Palace knows about each file on screen. */
export class Briefs {
  private readonly known = new Map<string, Marked>();
  /** Reads of one file overlap and end in any order. Only the last to start is shown. */
  private readonly lastRead = new WeakMap<vscode.TextDocument, object>();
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

  of(uri: vscode.Uri): Marked | undefined {
    return this.known.get(uri.toString());
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async read(document: vscode.TextDocument): Promise<void> {
    const found = this.projects.locateCode(document.uri);
    if (!found) return;
    this.lastRead.set(document, found);
    try {
      const brief = await found.project.cli.run<FileBrief>(["brief", "--", found.path]);
      const marks = [...noteMarks(brief), ...(await changeMarks(found.project, brief))];
      if (document.isClosed || this.lastRead.get(document) !== found) return;
      // Palace's lines are those on disk. In an unsaved file, the ones that followed the edits are right.
      const followed = document.isDirty ? (this.of(document.uri)?.marks ?? []) : [];
      for (const mark of marks) mark.line = followed.find(({ key }) => key === mark.key)?.line ?? mark.line;
      this.known.set(document.uri.toString(), { ...brief, marks });
      this.changed.fire(document.uri);
    } catch (error) {
      this.log.warn(`${found.path}: ${messageOf(error)}`);
      this.forget(document.uri);
    }
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    for (const { range, text } of contentChanges) {
      const addedLines = text.split("\n").length - 1 - (range.end.line - range.start.line);
      for (const mark of this.of(document.uri)?.marks ?? []) {
        if (mark.line && range.end.isBeforeOrEqual(new vscode.Position(mark.line - 1, 0)))
          mark.line += addedLines;
      }
    }
  }

  private forget(uri: vscode.Uri): void {
    if (this.known.delete(uri.toString())) this.changed.fire(uri);
  }
}

function noteMarks({ path, notes }: FileBrief): Mark[] {
  return notes
    .filter((note) => note.scope === "file" || note.kind === "postmortem")
    .map((note) => ({ key: note.id, line: note.scopePath === path ? (note.line ?? 0) : 0, note }));
}

/** A change that is in no symbol of this copy, such as a new function, is marked on the whole file. */
async function changeMarks(project: Project, { path, conflicts }: FileBrief): Promise<Mark[]> {
  // Several sessions may work in one worktree.
  const changes = [...new Map(conflicts.map((each) => [each.folder, each])).values()].filter(
    ({ folder }) => folder,
  );
  const spans = changes.some(({ symbols }) => symbols.length) ? await symbolsOf(project, path) : [];
  return changes.flatMap((conflict) => {
    const changed = conflict.symbols.map((name) => spans.find(({ symbol }) => symbol === name));
    return [...new Set(changed.length ? changed : [undefined])].map((span) => ({
      key: JSON.stringify([conflict.folder, span?.symbol]),
      line: span?.firstLine ?? 0,
      conflict,
    }));
  });
}
