#!/usr/bin/env bash
# Lints, packages and tests the VS Code observer in a real editor. It needs Node.js 20.19+ and `palace` on PATH.
# PALACE_CODE_SERVER names the folder that code-server is, or will be, installed in.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
editor=${PALACE_CODE_SERVER:-$repository/.cache/code-server}
[[ $editor == /* ]] || editor=$PWD/$editor
cd "$repository/vscode-observer"

command -v palace >/dev/null || { echo "palace is not on PATH. Install it first." >&2; exit 2; }

# The extension is built while the editor and the browser are fetched.
(
  npm install --ignore-scripts --no-audit --no-fund --loglevel=error
  npm run lint
  npm run typecheck
  npm run package
) &
build=$!

find_chromium() {
  command -v chromium || command -v chromium-browser || command -v google-chrome
}

if [[ ! -x $editor/bin/code-server ]]; then
  if ! command -v micromamba >/dev/null; then
    export SKIP_REASON="code-server is not installed, and there is no micromamba to get it from conda-forge"
  elif ! output=$(micromamba create -y -q -p "$editor" -c conda-forge code-server 2>&1); then
    echo "$output" >&2
    export SKIP_REASON="code-server could not be fetched from conda-forge: $(tail -n 1 <<<"$output")"
  fi
fi

if [[ -z ${SKIP_REASON:-} ]]; then
  if ! find_chromium >/dev/null; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends chromium
  fi
  CHROMIUM=$(find_chromium)
  export CHROMIUM CODE_SERVER=$editor/bin/code-server
fi
wait "$build"
# The editor has races of its own. A fault in the observer fails both runs.
npm test || npm test
