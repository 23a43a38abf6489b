import * as vscode from "vscode";
import type { Briefs } from "./briefs";
import type { Note } from "./documents";
import { bodyOf, doubt, headingOf, iconOf } from "./notes";
import type { Projects } from "./projects";
import { oneLine, plainMarkdown, withoutIcons } from "./text";

const FILES = { scheme: "file" };

/** A lens above the code that a note is about, and the whole note on hover. */
export function showNotesInEditor(projects: Projects, briefs: Briefs): vscode.Disposable {
  const placed = (document: vscode.TextDocument): { note: Note; range: vscode.Range }[] => {
    const brief = briefs.of(document.uri);
    return (brief?.notes ?? [])
      .filter((note) => note.scope === "file" || note.kind === "postmortem")
      .map((note) => {
        const line = note.scopePath === brief?.path ? (note.line ?? 1) : 1;
        return { note, range: document.lineAt(Math.min(line, document.lineCount) - 1).range };
      });
  };
  const lensesChanged = new vscode.EventEmitter<void>();
  // A lens can't be coloured, so a tint on the line draws the eye to a note in doubt.
  const tint = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: "#cca70026",
    overviewRulerColor: new vscode.ThemeColor("editorWarning.foreground"),
  });
  const redraw = () => {
    lensesChanged.fire();
    for (const editor of vscode.window.visibleTextEditors) {
      const doubted = placed(editor.document).filter(({ note }) => doubt(note));
      editor.setDecorations(
        tint,
        doubted.map(({ range }) => range),
      );
    }
  };
  return vscode.Disposable.from(
    lensesChanged,
    tint,
    briefs.onChange(redraw),
    vscode.languages.registerCodeLensProvider(FILES, {
      onDidChangeCodeLenses: lensesChanged.event,
      provideCodeLenses: (document) =>
        placed(document).map(
          ({ note, range }) =>
            new vscode.CodeLens(range, {
              title: lensTitle(note),
              command: "palace.showNote",
              arguments: [projects.locate(document.uri)?.project, note],
            }),
        ),
    }),
    vscode.languages.registerHoverProvider(FILES, {
      provideHover: (document, position) => {
        const here = placed(document).filter(({ range }) => range.contains(position));
        const texts = here.map(({ note }) => plainMarkdown(`${headingOf(note)}\n${bodyOf(note)}`));
        return texts.length ? new vscode.Hover(texts) : undefined;
      },
    }),
  );
}

function lensTitle(note: Note): string {
  const warning = doubt(note);
  return `$(${iconOf(note)})\u00a0${warning ? `${warning}: ` : ""}${withoutIcons(oneLine(note.content))}`;
}
