// Starts each server that a `palace install --json` report names, lists its tools and calls some.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse as parseToml } from "smol-toml";

const KEYS = { vscode: "servers", codex: "mcp_servers", zed: "context_servers", opencode: "mcp" };
const report = JSON.parse(readFileSync(process.argv[2], "utf8"));
const names = new Set(report.files.flatMap((file) => file.clients));
assert.equal(names.size, 12);

for (const name of names) {
  const { path } = report.files.find((file) => file.clients.includes(name));
  const settings = (path.endsWith(".toml") ? parseToml : JSON.parse)(readFileSync(path, "utf8"));
  const entry = settings[KEYS[name] ?? "mcpServers"].palace;
  const [command, ...words] = [entry.command, entry.args ?? []].flat();
  const args = words.map((word) => word.replace("${workspaceFolder}", process.cwd()));
  // These clients start their servers outside the project.
  const cwd = isAbsolute(path) || name === "cursor" ? homedir() : process.cwd();

  const client = new Client({ name, version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: process.env }));
  try {
    const call = async (tool, input) => {
      const result = await client.callTool({ name: tool, arguments: input });
      assert.ok(!result.isError, result.content[0].text);
      return result.content[0].text;
    };
    const { tools } = await client.listTools();
    assert.ok(tools.some((tool) => tool.name === "explore_context"));
    assert.match(await call("explore_context", { goal: "refund an order" }), /return -order\.total/);
    await call("store", { content: `Refunds were checked from ${name}.` });
    assert.ok((await call("recall", { query: `refunds ${name}` })).includes(`checked from ${name}`));
    console.log(`${name}: listed ${tools.length} tools and called 3`);
  } finally {
    await client.close();
  }
}
