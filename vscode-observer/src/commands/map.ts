import * as vscode from "vscode";
import type { Projects } from "../projects";
import { ask } from "./ask";

/** In a webview rather than a browser, so that it also works when the folder is on another machine. */
export async function openMap(projects: Projects): Promise<void> {
  const project = await projects.choose();
  if (!project) return;
  const { file } = await ask<{ file: string }>(project, "Drawing the map", ["map"]);
  const page = await vscode.workspace.fs.readFile(project.uriOf(file));
  const panel = vscode.window.createWebviewPanel(
    "palace.map",
    `Map of ${project.folder.name}`,
    vscode.ViewColumn.Active,
    {
      enableScripts: true,
      localResourceRoots: [],
      retainContextWhenHidden: true,
    },
  );
  panel.webview.html = new TextDecoder().decode(page);
}
