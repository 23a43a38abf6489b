import * as vscode from "vscode";
import { showMarksInEditor } from "./annotations";
import { Briefs } from "./briefs";
import { registerCommands } from "./commands";
import { registerMcpServers } from "./mcp";
import { Projects } from "./projects";
import { showSidebar } from "./sidebar";
import { showStatusBar } from "./statusBar";
import { checkOnChanges } from "./triggers";
import { showWarnings } from "./warnings";

/** The manifest keeps this from being called in an untrusted workspace. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Palace", { log: true });
  const projects = new Projects();
  const briefs = new Briefs(projects, log);
  context.subscriptions.push(
    log,
    projects,
    briefs,
    showStatusBar(projects),
    showSidebar(projects),
    showMarksInEditor(projects, briefs),
    showWarnings(briefs),
    registerCommands(projects),
    registerMcpServers(projects),
    checkOnChanges(projects),
  );
  projects.followFolders();
}
