import * as vscode from "vscode";
import type { Briefs, Mark } from "./briefs";
import { describeConflict } from "./conflicts";
import { bodyOf, doubt, headingOf, iconOf } from "./notes";
import type { Project } from "./project";
import type { Projects } from "./projects";
import { oneLine, plainMarkdown, withoutIcons } from "./text";

const FILES = { scheme: "file" };

/** A lens above code that has a note or that another worktree has changed, and the whole note on hover. */
export function showMarksInEditor(projects: Projects, briefs: Briefs): vscode.Disposable {
  const placed = (document: vscode.TextDocument) =>
    (briefs.of(document.uri)?.marks ?? []).map((mark) => ({
      ...mark,
      range: document.lineAt(Math.min(mark.line || 1, document.lineCount) - 1).range,
    }));
  const notes = (document: vscode.TextDocument) => placed(document).filter((mark) => "note" in mark);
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
      const doubted = notes(editor.document).filter(({ note }) => doubt(note));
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
      provideCodeLenses: (document) => {
        const found = projects.locate(document.uri);
        return (
          found && placed(document).map((mark) => new vscode.CodeLens(mark.range, lensOf(mark, found)))
        );
      },
    }),
    vscode.languages.registerHoverProvider(FILES, {
      provideHover: (document, position) => {
        const here = notes(document).filter(({ range }) => range.contains(position));
        const texts = here.map(({ note }) => plainMarkdown(`${headingOf(note)}\n${bodyOf(note)}`));
        return texts.length ? new vscode.Hover(texts) : undefined;
      },
    }),
  );
}

function lensOf(mark: Mark, { project, path }: { project: Project; path: string }): vscode.Command {
  const titled = (icon: string, text: string) => `$(${icon})\u00a0${withoutIcons(text)}`;
  if ("conflict" in mark) {
    const text = describeConflict(mark.conflict, mark.line ? "this code" : "this file");
    return {
      title: titled("git-branch", oneLine(text)),
      command: "palace.compare",
      arguments: [project, path, mark.conflict],
    };
  }
  const { note } = mark;
  return {
    title: titled(iconOf(note), [doubt(note), oneLine(note.content)].filter(Boolean).join(": ")),
    command: "palace.showNote",
    arguments: [{ project, note }],
  };
}
