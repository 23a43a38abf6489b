#!/usr/bin/env bash
# Checks that the real Claude Code, Codex and Gemini programs see the server after `palace install`, and that
# Claude Code accepts the plug-in. They run with an empty environment, a scratch home and no login.
# Needs `palace`, git, node 20 and npm on PATH. An argument names a folder that already has the npm packages.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{home/.codex,home/.gemini,project}
project=$(cd "$scratch/project" && pwd -P)

packages=${1:-$scratch/packages}
if [ $# -eq 0 ]; then
  npm install --prefix "$packages" --ignore-scripts --no-audit --no-fund --loglevel=error \
    @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
fi
modules=$(cd "$packages/node_modules" && pwd)
claude=(node "$modules/@anthropic-ai/claude-code/cli-wrapper.cjs")

bare() { env -i HOME="$scratch/home" PATH="$PATH" "$@" </dev/null; }

expect() {
  local pattern=$1 output
  shift
  output=$(bare "$@" 2>&1) && grep -E "$pattern" <<<"$output" && return
  printf 'Expected /%s/ from %s, but got:\n%s\n' "$pattern" "$*" "$output" >&2
  return 1
}

cd "$project"
git init -q
bare palace install claude-code codex gemini >/dev/null

# This is what each program saves when its user trusts the folder and approves the server.
printf '{"projects": {"%s": {"hasTrustDialogAccepted": true}}}' "$project" >"$scratch/home/.claude.json"
printf '{"enabledMcpjsonServers": ["palace"]}' >.claude/settings.local.json
printf '[projects."%s"]\ntrust_level = "trusted"\n' "$project" >"$scratch/home/.codex/config.toml"
printf '{"%s": "TRUST_FOLDER"}' "$project" >"$scratch/home/.gemini/trustedFolders.json"

expect 'palace: palace serve.* Connected' "${claude[@]}" mcp list
expect '^palace +palace +serve .*enabled' "$modules/.bin/codex" mcp list
# Gemini waits only five seconds for the server, so this can fail on an overloaded machine.
expect 'palace: palace serve.* Connected' "$modules/.bin/gemini" mcp list
expect 'Validation passed$' "${claude[@]}" plugin validate "$repository"
expect 'Validation passed$' "${claude[@]}" plugin validate "$repository/plugin"
