import * as vscode from "vscode";
import type { Note } from "../documents";
import { bodyOf, doubt, headingOf } from "../notes";
import type { Project } from "../project";
import { withoutLinks } from "../text";
import { ask } from "./ask";

const VERDICTS = [
  { title: "Still True", flag: "--confirm" },
  { title: "Retire", flag: "--retire" },
];

/** Shows the whole note, and lets the reader settle one that is in doubt. */
export async function showNote(project: Project, note: Note): Promise<void> {
  const verdict = await vscode.window.showInformationMessage(
    withoutLinks(headingOf(note)),
    { modal: true, detail: bodyOf(note) },
    ...(doubt(note) ? VERDICTS : []),
  );
  if (verdict) await ask(project, "Settling the note", ["notes", "review", verdict.flag, "--", note.id]);
}
