import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as vscode from "vscode";

const DEFAULTS = { autoSync: true, autoSyncDelay: 3000, waitForCleanWorkspace: false };
type SyncSettings = typeof DEFAULTS;

/** The setting has machine scope, so a repository can't choose the program. */
export function palaceProgram(): string {
  const program = vscode.workspace.getConfiguration("palace").get<string>("path")?.trim() || "palace";
  return program.replace(/^~(?=[/\\])/, homedir);
}

/** What the user set in the editor wins over the project's file, which wins over the default. */
export function syncSettings(folder: vscode.Uri, root: string): SyncSettings {
  const editor = vscode.workspace.getConfiguration("palace", folder);
  const project = projectSettings(root);
  const pick = <Key extends keyof SyncSettings>(key: Key): SyncSettings[Key] => {
    const set = editor.inspect(key);
    const candidates = [set?.workspaceFolderValue, set?.workspaceValue, set?.globalValue, project[key]];
    const chosen = candidates.find((value) => typeof value === typeof DEFAULTS[key]);
    return (chosen as SyncSettings[Key] | undefined) ?? DEFAULTS[key];
  };
  return {
    autoSync: pick("autoSync"),
    autoSyncDelay: pick("autoSyncDelay"),
    waitForCleanWorkspace: pick("waitForCleanWorkspace"),
  };
}

function projectSettings(root: string): Record<string, unknown> {
  try {
    const config = parse(readFileSync(join(root, ".palace", "palace.jsonc"), "utf8")) as {
      vscode?: Record<string, unknown>;
    };
    return config.vscode ?? {};
  } catch {
    // The file is optional, and `palace check` reports a broken one.
    return {};
  }
}
