import * as vscode from "vscode";
import type { Note } from "../documents";
import { bodyOf, headingOf } from "../notes";
import type { Project } from "../project";
import { withoutLinks } from "../text";
import { tell } from "./ask";
import { moveNote } from "./moveNote";

interface Action {
  title: string;
  run?: (project: Project, note: Note) => Promise<unknown>;
}

const KEEP: Action = { title: "Keep" };
const CONFIRM = running("Still True", "notes", "review", "--confirm");
const RETIRE = running("Retire", "notes", "review", "--retire");
const RESOLVE = running("Resolve", "postmortem", "resolve");
const MOVE: Action = { title: "Move…", run: moveNote };
const FORGET: Action = { title: "Forget…", run: forget };

/** Shows the whole note, and what can be done with it. */
export async function showNote({ project, note }: { project: Project; note: Note }): Promise<void> {
  const action = await vscode.window.showInformationMessage(
    withoutLinks(headingOf(note)),
    { modal: true, detail: bodyOf(note) },
    ...actionsFor(note),
  );
  await action?.run?.(project, note);
}

/** Only those that Palace accepts for this note. Enter presses the first, so that one removes nothing. */
function actionsFor({ kind, status, anchor }: Note): Action[] {
  // A page of a linked folder is changed in its own file.
  if (kind === "document") return [];
  if (kind === "postmortem") return status === "resolved" ? [KEEP, FORGET] : [KEEP, RESOLVE, FORGET];
  const first = { gone: MOVE, changed: CONFIRM, current: KEEP, none: KEEP }[anchor];
  return [first, RETIRE, FORGET];
}

function running(title: string, ...args: string[]): Action {
  return { title, run: (project, { id }) => tell(project, "Updating the note", [...args, "--", id]) };
}

async function forget(project: Project, { id, source }: Note): Promise<void> {
  const detail = `This erases it and its earlier versions${source ? `, and deletes ${source}` : ""}.`;
  if (await vscode.window.showWarningMessage("Forget it for good?", { modal: true, detail }, "Erase"))
    await tell(project, "Forgetting the note", ["notes", "forget", "--", id]);
}
