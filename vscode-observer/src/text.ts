// The editor reads markup in some strings. These keep users' text as text.
import * as vscode from "vscode";

export function oneLine(text: string, most = 110): string {
  const characters = Array.from(text.replace(/\s+/g, " ").trim());
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}

/** For lenses and pick lists, which draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** For notifications, which make `[label](command:name)` a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function plainMarkdown(text: string): vscode.MarkdownString {
  return new vscode.MarkdownString().appendText(text);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
