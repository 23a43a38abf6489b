import * as vscode from "vscode";
import type { Health } from "./project";
import type { Projects } from "./projects";
import { counted } from "./text";

const WORST_FIRST: Health["state"][] = ["missing", "failed", "healing", "stale", "checking", "fresh"];
const LISTED_CHANGES = 10;
const LABELS = {
  missing: "$(warning) Palace: not found",
  failed: "$(warning) Palace: error",
  healing: "$(sync~spin) Palace: Healing",
  stale: "$(error) Palace: Stale",
  checking: "$(loading~spin) Palace",
  fresh: "$(pass-filled) Palace: Fresh",
};
const BACKGROUNDS: Partial<Record<Health["state"], string>> = {
  missing: "statusBarItem.warningBackground",
  failed: "statusBarItem.warningBackground",
  stale: "statusBarItem.errorBackground",
};
const SET_PATH = {
  title: "Set the path",
  command: "workbench.action.openSettings",
  arguments: ["palace.path"],
};

/** One item for all folders: it shows the worst state, and its tooltip has each. */
export function showStatusBar(projects: Projects): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("health", vscode.StatusBarAlignment.Left);
  item.name = "Palace";
  const draw = () => {
    const all = projects.all;
    const state = WORST_FIRST.find((each) => all.some(({ health }) => health.state === each));
    if (!state) {
      item.hide();
      return;
    }
    const changes = all.flatMap(({ health }) => (health.state === "stale" ? health.changes : []));
    const background = BACKGROUNDS[state];
    item.text = LABELS[state] + (state === "stale" && changes.length ? ` (${changes.length})` : "");
    item.color = state === "fresh" ? new vscode.ThemeColor("testing.iconPassed") : undefined;
    item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
    item.tooltip = all.map(({ folder, health }) => `${folder.name}: ${explain(health)}`).join("\n");
    item.command = state === "missing" ? SET_PATH : "palace.heal";
    item.show();
  };
  return vscode.Disposable.from(item, projects.onHealth(draw));
}

function explain(health: Health): string {
  switch (health.state) {
    case "missing":
    case "failed":
      return health.reason;
    case "stale":
      return [
        `${counted(health.changes.length, "file")} changed since the last scan. Click to heal.`,
        ...health.changes.slice(0, LISTED_CHANGES).map(({ status, path }) => `${status} ${path}`),
      ].join("\n");
    case "fresh":
      return "the index matches the files.";
    case "checking":
      return "checking the index.";
    case "healing":
      return "scanning.";
  }
}
