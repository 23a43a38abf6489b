import * as vscode from "vscode";
import type { Projects } from "./projects";
import { palaceProgram } from "./settings";

/** Offers the editor one MCP server per project. */
export function registerMcpServers(projects: Projects): vscode.Disposable {
  // Some editors built on VS Code lack this API. `palace install` sets those up.
  const api = vscode.lm as Partial<typeof vscode.lm> | undefined;
  if (!api?.registerMcpServerDefinitionProvider) return vscode.Disposable.from();

  const servers = () =>
    projects.all.map(({ folder, root }) => {
      const label = projects.all.length > 1 ? `Palace (${folder.name})` : "Palace";
      return new vscode.McpStdioServerDefinition(label, palaceProgram(), ["serve", "--root", root]);
    });
  const changed = new vscode.EventEmitter<void>();
  let offered = "";
  return vscode.Disposable.from(
    changed,
    projects.onHealth(() => {
      const now = JSON.stringify(servers());
      if (now !== offered) changed.fire();
      offered = now;
    }),
    api.registerMcpServerDefinitionProvider("palace", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: servers,
    }),
  );
}
