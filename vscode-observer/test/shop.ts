// A small repository with something of everything that the observer shows.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const CART = `class Cart:
    items = []

    @property
    def total(self):
        return sum(self.items)

    # For the receipt.
    def describe(self):
        return str(self.total)
`;
const FILES = {
  ".palace/palace.jsonc": `{
  // Comments and trailing commas are allowed.
  "guardrails": { "readOnlyGlobs": ["storage/schema.py"] },
  "vscode": { "autoSyncDelay": 300, },
}`,
  // A repository must not be able to choose the program.
  ".vscode/settings.json": '{ "palace.path": "./not-palace" }',
  "auth/tokens.py": `"""Signed session tokens."""

import hmac
import time

from storage.keys import signing_key

LIFETIME = 3600


def sign(payload: str) -> str:
    return hmac.new(signing_key(), payload.encode(), "sha256").hexdigest()


def verify(payload: str, signature: str) -> bool:
    return hmac.compare_digest(sign(payload), signature)


def is_expired(issued_at: float) -> bool:
    return time.time() > issued_at + LIFETIME
`,
  "auth/login.py": "from auth.tokens import sign\n\n\ndef log_in(user):\n    return sign(user)\n",
  "billing/invoices.py":
    "from auth.tokens import verify\n\n\ndef charge(user, token):\n    return verify(user, token)\n",
  "billing/cart.py": CART,
  "storage/keys.py": 'def signing_key():\n    return b""\n',
  "storage/schema.py": 'TABLES = ["users", "invoices"]\n',
};

export function write(root: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

export function repository(root: string, files: Record<string, string>): void {
  write(root, files);
  execFileSync("git", ["init", "-q", root]);
}

function git(root: string, ...args: string[]): void {
  const author = ["-c", "user.name=Shop", "-c", "user.email=shop@example.com", "-c", "commit.gpgSign=false"];
  execFileSync("git", [...author, ...args], { cwd: root });
}

function commit(root: string, message: string, files: Record<string, string>): void {
  write(root, files);
  git(root, "add", ...Object.keys(files));
  git(root, "commit", "-qm", message);
}

export function palace(root: string, ...args: string[]): unknown {
  return JSON.parse(execFileSync("palace", ["--json", ...args], { cwd: root, encoding: "utf8" }));
}

export function buildShop(root: string): void {
  repository(root, {});
  const run = (...args: string[]) => palace(root, ...args);
  const tokens = "auth/tokens.py";
  const edited = (old: string, text: string) => ({ [tokens]: FILES[tokens].replace(old, text) });
  commit(root, "Add the shop", { ...FILES, ...edited("sha256", "md5") });
  commit(root, "Fix forgeable tokens\n\nMD5 has collisions.", { [tokens]: FILES[tokens] });
  const worktree = join(root, "..", "grace-period");
  git(root, "worktree", "add", "-q", worktree);
  write(worktree, edited("+ LIFETIME", "+ LIFETIME + 60"));

  write(root, { "billing/cart.py": `${CART}\n\ndef to_cents(price):\n    return round(price * 100)\n` });
  run("store", "Round once, at the end.", "--path=billing/cart.py", "--symbol=to_cents");
  write(root, { "billing/cart.py": CART });
  run("store", "Compare in constant time: == leaks the signature.", "--path", tokens, "--symbol", "verify");
  run(
    "store",
    "SHA-256, because the mobile app can't verify Ed25519.",
    "--as=decision",
    "--path",
    tokens,
    "--symbol",
    "sign",
  );
  run(
    "postmortem",
    "add",
    "Everyone was logged out",
    "The key was rotated without overlap",
    "--severity=high",
    "--file",
    tokens,
  );
  run("session", "start", "Add refresh tokens", "--agent", "claude-code");
  run("session", "log", "file_edit", tokens);
  run("handoff", "create", "Retry failed charges");
}
