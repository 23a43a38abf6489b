#!/usr/bin/env bash
# Installs Palace for all twelve clients in a scratch home, then has the official TypeScript MCP client
# start each entry as written. Needs `palace`, git, node 20 and npm on PATH.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/client" "$scratch/home" "$scratch/project"

cp "$here/typescript_client.mjs" "$scratch/client/"
npm install --prefix "$scratch/client" --ignore-scripts --no-audit --no-fund --loglevel=error \
  @modelcontextprotocol/client@2.6.0 smol-toml@1.4.2

# Only now, because npm's settings are in the real home.
export HOME="$scratch/home" XDG_CONFIG_HOME="$scratch/home/.config" PALACE_HOME="$scratch/home/palace"
export PALACE_MODEL=off
cd "$scratch/project"
git init -q
printf 'def refund_order(order):\n    return -order.total\n' >refunds.py

palace install claude-code claude-desktop cursor vscode codex gemini windsurf zed copilot opencode cline kiro \
  --json >"$scratch/report.json"
node "$scratch/client/typescript_client.mjs" "$scratch/report.json"
palace uninstall >/dev/null
test "$(git status --porcelain)" = "?? refunds.py"
