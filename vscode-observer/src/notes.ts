// How a note is worded, the same in the sidebar and in the editor.
import type { Note } from "./documents";

const ICONS: Record<string, string> = { postmortem: "flame", decision: "law", idea: "lightbulb" };

export function doubt(note: Note): string | undefined {
  // A postmortem tells what happened, and stays true whatever becomes of the file.
  if (note.kind === "postmortem") return undefined;
  if (note.anchor === "changed") return "Code changed";
  return note.anchor === "gone" ? "Code gone" : undefined;
}

export function iconOf(note: Note): string {
  return doubt(note) ? "warning" : (ICONS[note.kind] ?? "note");
}

export function headingOf(note: Note): string {
  const kind = note.kind.charAt(0).toUpperCase() + note.kind.slice(1);
  const subject = note.symbol || note.scopePath;
  const heading = subject ? `${kind} on ${subject}` : kind;
  return note.kind === "postmortem" ? `${heading} (${note.status})` : heading;
}

export function bodyOf(note: Note): string {
  const warning = doubt(note);
  return warning
    ? `${note.content}\n\n${warning} since this was written${note.change ? `: ${note.change}` : "."}`
    : note.content;
}
