import * as vscode from "vscode";

/** Opens a file at a line. An entry point may be a folder, which is shown in the Explorer. */
export async function open(uri: vscode.Uri, line?: number): Promise<void> {
  if ((await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory) {
    await vscode.commands.executeCommand("revealInExplorer", uri);
  } else {
    const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    await vscode.commands.executeCommand("vscode.open", uri, { selection });
  }
}
