import * as vscode from "vscode";
import type { Projects } from "../projects";
import { messageOf, withoutLinks } from "../text";
import { compare } from "./compare";
import { buildPack, explore } from "./explore";
import { showHistory } from "./history";
import { openMap } from "./map";
import { open } from "./open";
import { showNote } from "./showNote";
import { storeNote } from "./storeNote";
import { showUses } from "./uses";

export function registerCommands(projects: Projects): vscode.Disposable {
  return vscode.Disposable.from(
    register("palace.explore", () => explore(projects)),
    register("palace.pack", () => buildPack(projects)),
    register("palace.store", () => storeNote(projects)),
    register("palace.uses", () => showUses(projects)),
    register("palace.history", () => showHistory(projects)),
    register("palace.heal", () => heal(projects)),
    register("palace.map", () => openMap(projects)),
    register("palace.open", open),
    register("palace.compare", compare),
    register("palace.showNote", showNote),
  );
}

function register(name: string, command: (...args: never[]) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (...args: never[]) => {
    try {
      await command(...args);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(`Palace: ${messageOf(error)}`));
    }
  });
}

async function heal(projects: Projects): Promise<void> {
  await Promise.all(projects.all.map((project) => project.heal()));
  for (const { health } of projects.all) {
    if ("reason" in health) throw new Error(health.reason);
  }
}
