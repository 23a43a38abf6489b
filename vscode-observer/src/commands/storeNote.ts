import * as vscode from "vscode";
import type { Projects } from "../projects";
import { messageOf, withoutLinks } from "../text";
import { tell } from "./ask";
import { selectedCode } from "./selection";

export async function storeNote(projects: Projects): Promise<void> {
  const code = await selectedCode(projects);
  if (!code) return;
  const { project, path, symbol } = code;
  const args = ["store", `--path=${path}`, ...(symbol ? [`--symbol=${symbol}`] : []), "-"];
  let box: vscode.InputBoxOptions = { title: `Note on ${symbol || path}`, ignoreFocusOut: true };
  for (;;) {
    const text = await vscode.window.showInputBox(box);
    if (!text?.trim()) return;
    try {
      await tell(project, "Storing the note", args, text);
      return;
    } catch (error) {
      // Whatever the cause, the text comes back. It is not selected, or the next key would replace it.
      const prompt = withoutLinks(messageOf(error));
      box = { ...box, prompt, value: text, valueSelection: [text.length, text.length] };
    }
  }
}
