import * as vscode from "vscode";
import type { Projects } from "./projects";

/** Agents write notes and sessions without touching a watched file. */
const POLL_MS = 30_000;

/** Everything that leads to a check. */
export function checkOnChanges(projects: Projects): vscode.Disposable {
  const notice = (uri: vscode.Uri, saved = false) => {
    projects.locateCode(uri)?.project.noticeChange(saved);
  };
  const checkAll = () => {
    for (const project of projects.all) void project.checkUnlessEditing();
  };
  const poll = setInterval(() => {
    if (vscode.window.state.focused && vscode.window.state.active) checkAll();
  }, POLL_MS);
  const watcher = vscode.workspace.createFileSystemWatcher("**/*");
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(notice),
    watcher.onDidCreate(notice),
    watcher.onDidDelete(notice),
    vscode.workspace.onDidSaveTextDocument((document) => notice(document.uri, true)),
    vscode.workspace.onDidChangeWorkspaceFolders(() => projects.followFolders()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("palace")) checkAll();
    }),
    { dispose: () => clearInterval(poll) },
  );
}
