import * as vscode from "vscode";
import type { SearchResults } from "../documents";
import type { Projects } from "../projects";
import { oneLine, withoutIcons } from "../text";
import { ask } from "./ask";
import { open } from "./open";

export async function explore(projects: Projects): Promise<void> {
  const project = await projects.choose();
  const query = project && (await askForWords("A task in words, a symbol or a path"));
  if (!query) return;
  const { results } = await ask<SearchResults>(project, "Exploring", ["explore", "--limit=20", "-"], query);
  const choices = results.map(({ path, room, why, matches: [best] }) => ({
    label: withoutIcons(path),
    description: withoutIcons([best?.symbol, `in ${room}`].filter(Boolean).join(" ")),
    detail: withoutIcons(why),
    path,
    line: best?.startLine,
  }));
  const placeHolder = choices.length ? "Best first" : "Nothing matches. Try other words.";
  const chosen = await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true });
  if (chosen) await open(project.uriOf(chosen.path), chosen.line);
}

export async function buildPack(projects: Projects): Promise<void> {
  const project = await projects.choose();
  const goal = project && (await askForWords("What should the agent do?"));
  if (!goal) return;
  await ask(project, "Packing", ["explore", "--full", "--format=markdown", "-"], goal);
  await open(project.uriOf(".palace/outputs/context-pack.md"));
}

async function askForWords(prompt: string): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  const value = editor && oneLine(editor.document.getText(editor.selection), 200);
  return (await vscode.window.showInputBox({ prompt, value }))?.trim();
}
