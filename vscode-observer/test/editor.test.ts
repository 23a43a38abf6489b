import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Editor } from "./editor";
import { buildShop, palace, repository, write } from "./shop";

const { CODE_SERVER = "", CHROMIUM = "", SKIP_REASON, SCREENSHOT } = process.env;
const skip =
  SKIP_REASON ||
  (!(CODE_SERVER && CHROMIUM) && "CODE_SERVER and CHROMIUM are unset: run scripts/test_observer.sh");

void test("the observer in a real editor", { skip }, async (t) => {
  const scratch = mkdtempSync(join(tmpdir(), "observer-"));
  process.env.PALACE_HOME = join(scratch, "personal");
  const shop = join(scratch, "shop");
  buildShop(shop);
  const home = join(scratch, "editor");
  const useProgram = (path: string) =>
    write(home, { "data/Machine/settings.json": JSON.stringify({ "palace.path": path }) });
  // The editor takes its PATH from a login shell, which knows no virtual environment.
  const program = execFileSync("which", ["palace"], { encoding: "utf8" }).trim();
  useProgram(program);
  const editor = await Editor.start(CODE_SERVER, CHROMIUM, home);
  t.after(async () => {
    await editor.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });
  const { page } = editor;

  // Each step builds on the last, so the first failure ends the test.
  const step = async (name: string, body: () => Promise<void>) => {
    try {
      await body();
      console.log(`  ok: ${name}`);
    } catch (cause) {
      await page.screenshot({ path: join(__dirname, "failure.png") });
      cpSync(join(home, "data", "logs"), join(__dirname, "logs"), { recursive: true });
      throw new Error(`Failed: ${name}. See dist/failure.png and dist/logs.`, { cause });
    }
  };
  const assertLensAbove = async (note: string, code: string) => {
    const [lens, line] = [await editor.lens(note).boundingBox(), await editor.line(code).boundingBox()];
    assert.ok(
      lens && line && lens.y < line.y && line.y - lens.y < 1.5 * line.height,
      `"${note}" is not above "${code}"`,
    );
  };

  const STORE = "Palace: Store a Note on the Selection";

  await step("it is off until the folder is trusted, then Fresh", async () => {
    await editor.open("folder", shop);
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(">Heal the Index");
    await editor.choice(/^(?!.*Palace)/).waitFor();
    assert.equal(await editor.choice("Palace").count(), 0);
    await page.keyboard.press("Escape");
    assert.equal(await editor.find(".statusbar-item", "Palace").count(), 0);
    assert.equal(existsSync(join(shop, ".palace/index/scan.json")), false);
    await editor.trust();
    await editor.status("Palace: Fresh");
    await editor.command("View: Close All Editors");
  });

  await step("the sidebar lists rooms, notes, sessions and handoffs", async () => {
    await editor.showSidebar();
    for (const text of [
      /^auth/,
      /^billing/,
      /^storage/,
      "constant time",
      "Add refresh tokens",
      "Retry failed charges",
    ]) {
      await editor.row(text).waitFor();
    }
    await editor.row(/^auth/).click();
    await editor.row(/^auth\/tokens\.py/).click();
  });

  await step("notes and a worktree's edit are on their functions, and the file has a warning", async () => {
    await editor.lens("Everyone was logged out").waitFor();
    await assertLensAbove("constant time", "def verify");
    assert.equal(await editor.lens("Code changed").count(), 0);
    await editor.status("claude-code is editing");
    await editor.status("Changed in grace-period");
    await assertLensAbove("Worktree grace-period has changed this code", "def is_expired");
  });

  await step("an edit and a save give Stale, then Healing, then Fresh", async () => {
    const states = await editor.recordHealth();
    await editor.line("compare_digest").click();
    await page.keyboard.press("End");
    await page.keyboard.press("Shift+Home");
    await page.keyboard.insertText("return sign(payload) == signature");
    await page.keyboard.press("ControlOrMeta+s");
    await editor.row("Code changed: Compare").waitFor();
    await editor.status("Palace: Fresh");
    assert.deepEqual((await states()).slice(-3), ["Palace: Stale (1)", "Palace: Healing", "Palace: Fresh"]);
    assert.equal((palace(shop, "check") as { fresh: boolean }).fresh, true);
  });

  await step("the note is marked once its function changes", async () => {
    await assertLensAbove("Code changed: Compare", "def verify");
    if (SCREENSHOT) await page.screenshot({ path: SCREENSHOT });
  });

  await step("a note in doubt can be confirmed", async () => {
    await editor.lens("Code changed: Compare").locator("a").click();
    assert.deepEqual(await editor.buttons(), ["Forget…", "Retire", "Still True"]);
    await editor.press("Still True");
    await editor.row(/^Compare in constant time/).waitFor();
  });

  await step("a symbol's history has its own commits and its file's postmortems", async () => {
    await editor.line("hmac.new").click();
    await editor.command("Palace: Show History and Postmortems");
    await editor.find(".quick-input-title", "History of sign").waitFor();
    await editor.choice(/Fix forgeable tokens.*· fix/).waitFor();
    await editor.pick("Everyone was logged out");
    assert.deepEqual(await editor.buttons(), ["Forget…", "Keep", "Resolve"]);
    await editor.find(".monaco-dialog-box", "rotated without overlap").waitFor();
    await editor.press("Resolve");
  });

  await step("a symbol's uses are listed, and one opens", async () => {
    await editor.command("Palace: Show Uses of the Enclosing Symbol");
    await editor.choice(/auth\/login\.py:1.*import · from/).waitFor();
    await editor.pick("call · return sign(user)");
    await editor.line("def log_in").waitFor();
    await editor.status("Ln 5,");
    assert.match(JSON.stringify(palace(shop, "postmortem", "list")), /"status":"resolved"/);
  });

  await step("another worktree's edit opens as a diff", async () => {
    await editor.row(/^auth\/tokens\.py/).click();
    await editor.lens("Worktree grace").locator("a").click();
    await editor.find(".monaco-diff-editor .view-line", /LIFETIME\s\+\s60/).waitFor();
    await editor.openFile("billing/cart.py");
  });

  await step("a note whose code is gone is moved by the default button", async () => {
    await editor.lens("Code gone: Round once").locator("a").click();
    assert.deepEqual(await editor.buttons(), ["Forget…", "Move…", "Retire"]);
    await page.keyboard.press("Enter");
    for (const choice of ["Another file", "billing", "cart.py", "Cart.describe"]) await editor.pick(choice);
    await editor.lens("Code gone").waitFor({ state: "hidden" });
    await assertLensAbove("Round once", "def describe");
  });

  await step("a selection from a blank line or a comment is on the function below", async () => {
    await editor.line("items = []").click();
    await page.keyboard.press("ArrowDown");
    for (let line = 0; line < 4; line++) await page.keyboard.press("Shift+ArrowDown");
    await editor.command(STORE);
    await editor.find(".quick-input-title", "Note on Cart.total").waitFor();
    await page.keyboard.press("Escape");
    await editor.line("For the receipt").click();
    await page.keyboard.press("Home");
    await page.keyboard.press("ControlOrMeta+Shift+End");
    await editor.command(STORE);
    await editor.find(".quick-input-title", "Note on Cart.describe").waitFor();
    await page.keyboard.press("Escape");
  });

  const text = "--help $(bug) `id` [x](command:palace.heal) <b>é</b>";
  await step("a note on a decorator comes back if it holds a credential, and stays text", async () => {
    const refused = `${text} ${["ghp", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"].join("_")}`;
    await editor.line("@property").click();
    await editor.command(STORE);
    await editor.answer("Note on Cart.total", refused);
    const box = editor.find(".quick-input-widget", "holds a credential");
    assert.equal(await box.locator(".quick-input-box input").inputValue(), refused);
    await editor.answer("holds a credential", text);
    await assertLensAbove("<b>é</b>", "def total");
    assert.ok((await editor.lens("<b>é</b>").innerText()).replaceAll("\u200b", "").includes(text));
    const [newest] = (palace(shop, "recall") as { records: { content: string; symbol: string }[] }).records;
    assert.deepEqual([newest?.content, newest?.symbol], [text, "Cart.total"]);
  });

  await step("a sound note is retired from its lens, and another forgotten from the sidebar", async () => {
    await editor.lens("Round once").locator("a").click();
    assert.deepEqual(await editor.buttons(), ["Forget…", "Keep", "Retire"]);
    await editor.press("Retire");
    await editor.row("Round once").waitFor({ state: "hidden" });
    await editor.row("--help").hover();
    await editor.row("--help").getByRole("button", { name: "Review the Note" }).click();
    await editor.press("Forget…");
    await editor.press("Erase");
    await editor.lens("<b>é</b>").waitFor({ state: "hidden" });
    const exported = execFileSync("palace", ["export"], { cwd: shop, encoding: "utf8" });
    assert.deepEqual([exported.includes("Round once"), exported.includes("--help")], [true, false]);
  });

  await step("a context pack and a search result open, and only the guarded file has a warning", async () => {
    await editor.command("Palace: Build a Context Pack");
    await editor.answer("What should the agent do?", "Charge twice");
    await editor.line("Charge twice").waitFor();
    // The pack stays on screen. If it had a warning, that would come before the next file's.
    await page.keyboard.press("ControlOrMeta+Backslash");
    await editor.command("Palace: Explore");
    await editor.answer("A task in words", "schema tables");
    await editor.pick("storage/schema.py");
    await editor.status("Guarded");
    await editor.find(".tab", "context-pack.md").click();
    await editor.find(".statusbar-item", "Guarded").waitFor({ state: "hidden" });
  });

  await step("the MCP server is registered", async () => {
    await editor.command("MCP: List Servers");
    await editor.choice("Palace").waitFor();
    await page.keyboard.press("Escape");
  });

  await step("the map opens", async () => {
    await editor.command("Palace: Open the Map");
    await page
      .frameLocator("iframe.webview")
      .frameLocator("#active-frame")
      .getByText("billing")
      .first()
      .waitFor();
  });

  const blog = join(scratch, "blog");
  await step("of two folders, one with autoSync off stays Stale until it is healed", async () => {
    repository(blog, {
      ".palace/palace.jsonc": '{ "vscode": { "autoSync": false } }',
      "posts/render.py": "def render(): ...\n",
    });
    write(shop, { "both.code-workspace": JSON.stringify({ folders: [{ path: shop }, { path: blog }] }) });
    await editor.open("workspace", join(shop, "both.code-workspace"));
    await editor.trust();
    await editor.status("Palace: Stale");
    await editor.command("View: Close All Editors");
    await editor.showSidebar();
    await editor.row(/^billing/).waitFor();
    assert.equal(existsSync(join(blog, ".palace/index/scan.json")), false);
    await editor.find(".statusbar-item", "Palace: Stale (1)").click();
    await editor.status("Palace: Fresh");
    await editor.row(/^blog/).waitFor();
  });

  await step("with no file open, a command asks for the folder", async () => {
    await editor.command("Palace: Explore");
    await editor.pick("blog");
    await editor.answer("A task in words", "render");
    await editor.choice("posts/render.py").waitFor();
    await page.keyboard.press("Escape");
  });

  await step("a wrong setting in one folder is an error that says why, until it is fixed", async () => {
    write(blog, { ".palace/palace.jsonc": '{ "vscode": { "autoSyncDelay": 0 }, "guardrails": 7 }' });
    await editor.find(".statusbar-item", "Palace: error").click();
    await editor.find(".notification-list-item", "guardrails").waitFor();
    write(blog, { ".palace/palace.jsonc": '{ "vscode": { "autoSyncDelay": 0 } }' });
    await editor.status("Palace: Fresh");
  });

  await step("a missing program leads to its setting, and is used once it is there", async () => {
    useProgram(join(scratch, "nowhere"));
    await editor.find(".statusbar-item", "Palace: not found").click();
    await editor.find(".settings-editor", "palace.path").waitFor();
    useProgram(program);
    await editor.status("Palace: Fresh");
  });
});
