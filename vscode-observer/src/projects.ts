import * as vscode from "vscode";
import { Project } from "./project";
import { withoutIcons } from "./text";

const GENERATED = /(^|\/)(\.git|\.palace\/(index|outputs|memory))(\/|$)/;

/** A project for each workspace folder. */
export class Projects {
  private readonly byFolder = new Map<string, Project>();
  private readonly events = {
    health: new vscode.EventEmitter<void>(),
    contents: new vscode.EventEmitter<void>(),
  };
  readonly onHealth = this.events.health.event;
  readonly onContents = this.events.contents.event;

  /** Folders of one repository count once. */
  get all(): Project[] {
    return [...new Map([...this.byFolder.values()].map((project) => [project.root, project])).values()];
  }

  followFolders(): void {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(
      (folder) => folder.uri.scheme === "file",
    );
    for (const [key, project] of this.byFolder) {
      if (folders.some((folder) => folder.uri.fsPath === key)) continue;
      project.dispose();
      this.byFolder.delete(key);
    }
    for (const folder of folders.filter((each) => !this.byFolder.has(each.uri.fsPath))) {
      const project = new Project(folder, (what) => this.events[what].fire());
      this.byFolder.set(folder.uri.fsPath, project);
      void project.check();
    }
    this.events.health.fire();
    this.events.contents.fire();
  }

  /** The innermost project that holds the file. */
  locate(uri: vscode.Uri): { project: Project; path: string } | undefined {
    for (const project of this.all.sort((a, b) => b.root.length - a.root.length)) {
      const path = project.pathOf(uri);
      if (path) return { project, path };
    }
    return undefined;
  }

  /** Like `locate`, but not for what git and Palace write: that needs no check, note or warning. */
  locateCode(uri: vscode.Uri): { project: Project; path: string } | undefined {
    const found = this.locate(uri);
    return found && !GENERATED.test(found.path) ? found : undefined;
  }

  /** The active file's project, or the only one, or the user's choice. */
  async choose(): Promise<Project | undefined> {
    const active = vscode.window.activeTextEditor;
    const found = active && this.locate(active.document.uri);
    if (found) return found.project;
    if (this.all.length === 0) throw new Error("Open a folder first.");
    if (this.all.length === 1) return this.all[0];
    const choices = this.all.map((project) => ({ label: withoutIcons(project.folder.name), project }));
    return (await vscode.window.showQuickPick(choices, { placeHolder: "Which folder?" }))?.project;
  }

  dispose(): void {
    for (const each of [...this.byFolder.values(), ...Object.values(this.events)]) each.dispose();
  }
}
