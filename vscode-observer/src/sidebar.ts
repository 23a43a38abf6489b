import * as vscode from "vscode";
import type { Handoff, Note, Room, Session } from "./documents";
import { bodyOf, doubt, headingOf, iconOf } from "./notes";
import type { Project } from "./project";
import type { Projects } from "./projects";
import { counted, oneLine } from "./text";

type Row = Partial<vscode.TreeItem> & { children?: Row[]; project?: Project; note?: Note };

const VIEWS: Record<string, (project: Project) => Row[]> = {
  "palace.rooms": (project) => project.rooms.map((room) => roomRow(project, room)),
  "palace.notes": (project) => project.notes.map((note) => noteRow(project, note)),
  "palace.agents": (project) => [
    ...project.sessions.map((session) => sessionRow(project, session)),
    ...project.handoffs.map((handoff) => handoffRow(project, handoff)),
  ],
};

export function showSidebar(projects: Projects): vscode.Disposable {
  const views = Object.entries(VIEWS).map(([id, rowsOf]) => {
    const folderRow = (project: Project): Row => ({
      label: project.folder.name,
      iconPath: new vscode.ThemeIcon("root-folder"),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      children: rowsOf(project),
    });
    const topRows = () =>
      projects.all.length > 1 ? projects.all.map(folderRow) : projects.all.flatMap(rowsOf);
    return vscode.window.registerTreeDataProvider<Row>(id, {
      onDidChangeTreeData: projects.onContents,
      getChildren: (parent) => (parent ? parent.children : topRows()),
      getTreeItem: (row) => Object.assign(new vscode.TreeItem(""), row),
    });
  });
  return vscode.Disposable.from(...views);
}

function roomRow(project: Project, room: Room): Row {
  return {
    label: room.name,
    description: counted(room.fileCount, "file"),
    tooltip: room.summary + (room.dependsOn.length ? `\nDepends on ${room.dependsOn.join(", ")}.` : ""),
    iconPath: new vscode.ThemeIcon("home"),
    ...holding(room.entryPoints.map((path) => fileRow(project, path))),
  };
}

function noteRow(project: Project, note: Note): Row {
  const warning = doubt(note);
  const inFile = note.scope === "file" && note.anchor !== "gone" ? note.scopePath : undefined;
  return {
    label: oneLine(warning ? `${warning}: ${note.content}` : note.content),
    description: note.symbol || note.scopePath,
    tooltip: `${headingOf(note)}\n${bodyOf(note)}`,
    iconPath: new vscode.ThemeIcon(
      iconOf(note),
      warning ? new vscode.ThemeColor("list.warningForeground") : undefined,
    ),
    // The row's button passes the row itself to `palace.showNote`.
    contextValue: "note",
    project,
    note,
    command: inFile
      ? opening(project, inFile, note.line)
      : { title: "Show", command: "palace.showNote", arguments: [{ project, note }] },
  };
}

function sessionRow(project: Project, session: Session): Row {
  return {
    label: session.agentType,
    description: oneLine(session.goal),
    tooltip: session.goal,
    iconPath: new vscode.ThemeIcon("pulse"),
    ...holding(session.files.map((path) => fileRow(project, path))),
  };
}

function handoffRow(project: Project, handoff: Handoff): Row {
  const steps = handoff.pending.map((step) => ({ label: oneLine(step), tooltip: step }));
  return {
    label: oneLine(handoff.task),
    description: `${handoff.status} handoff`,
    tooltip: `${handoff.task}\n${handoff.context}`.trim(),
    iconPath: new vscode.ThemeIcon("arrow-swap"),
    ...holding([...steps, ...handoff.files.map((path) => fileRow(project, path))]),
  };
}

function fileRow(project: Project, path: string): Row {
  return { label: path, resourceUri: project.uriOf(path), command: opening(project, path) };
}

function holding(children: Row[]): Row {
  return children.length ? { children, collapsibleState: vscode.TreeItemCollapsibleState.Collapsed } : {};
}

function opening(project: Project, path: string, line?: number): vscode.Command {
  return { title: "Open", command: "palace.open", arguments: [project.uriOf(path), line] };
}
