import * as vscode from "vscode";
import { oneLine, withoutIcons } from "../text";

export interface Choice {
  icon: string;
  label: string;
  description?: string;
  choose: () => Promise<void>;
}

/** Shows lists under their headings, and acts on the row that is picked. */
export async function pickFrom(
  title: string,
  placeHolder: string,
  lists: Record<string, Choice[]>,
): Promise<void> {
  const rows = Object.entries(lists).flatMap(([heading, choices]) => [
    ...(choices.length ? [{ label: heading, kind: vscode.QuickPickItemKind.Separator }] : []),
    ...choices.map(({ icon, label, description = "", choose }) => ({
      label: `$(${icon}) ${withoutIcons(oneLine(label))}`,
      description: withoutIcons(description),
      choose,
    })),
  ]);
  const row = await vscode.window.showQuickPick(rows, { title, placeHolder, matchOnDescription: true });
  if (row && "choose" in row) await row.choose();
}
