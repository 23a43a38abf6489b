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
  useProgram(execFileSync("which", ["palace"], { encoding: "utf8" }).trim());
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

  await step("it is off until the folder is trusted, then Fresh", async () => {
    await editor.open("folder", shop);
    await editor.find(".statusbar-item", "Restricted Mode").click();
    const trust = page.getByRole("button", { name: /^Trust( |$)/ }).first();
    await trust.waitFor();
    assert.equal(await editor.find(".statusbar-item", "Palace").count(), 0);
    assert.equal(existsSync(join(shop, ".palace/index/scan.json")), false);
    await trust.click();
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

  await step("a note is on its function, and a contested file has a warning", async () => {
    await editor.lens("Everyone was logged out").waitFor();
    await assertLensAbove("constant time", "def verify");
    assert.equal(await editor.lens("Code changed").count(), 0);
    await editor.status("claude-code is editing");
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
    await page.getByRole("button", { name: "Still True" }).click();
    await editor.row(/^Compare in constant time/).waitFor();
  });

  await step("a note on the selection goes to its function, and stays text", async () => {
    const text = "--help $(bug) `id` [x](command:palace.heal) <b>é</b>";
    await editor.line("issued_at + LIFETIME").click();
    await editor.command("Palace: Store a Note on the Selection");
    await editor.answer("Note on is_expired", text);
    await assertLensAbove("<b>é</b>", "def is_expired");
    assert.ok((await editor.lens("<b>é</b>").innerText()).replaceAll("\u200b", "").includes(text));
    const [newest] = (palace(shop, "recall") as { records: { content: string; symbol: string }[] }).records;
    assert.deepEqual([newest?.content, newest?.symbol], [text, "is_expired"]);
  });

  await step("explore opens a result, and a guarded file has a warning", async () => {
    await editor.command("Palace: Explore");
    await editor.answer("A task in words", "schema tables");
    await editor.pick("storage/schema.py");
    await editor.status("Guarded");
  });

  await step("a context pack opens", async () => {
    await editor.command("Palace: Build a Context Pack");
    await editor.answer("What should the agent do?", "Charge twice");
    await editor.line("Charge twice").waitFor();
  });

  await step("the MCP server is registered", async () => {
    await editor.command("MCP: List Servers");
    await editor.find(".quick-input-list .monaco-list-row", "Palace").waitFor();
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

  await step("of two folders, one with autoSync off stays Stale until it is healed", async () => {
    const blog = join(scratch, "blog");
    repository(blog, {
      ".palace/palace.jsonc": '{ "vscode": { "autoSync": false } }',
      "posts/render.py": "def render(): ...\n",
    });
    write(shop, { "both.code-workspace": JSON.stringify({ folders: [{ path: shop }, { path: blog }] }) });
    await editor.open("workspace", join(shop, "both.code-workspace"));
    await editor.find(".statusbar-item", "Restricted Mode").click();
    await page
      .getByRole("button", { name: /^Trust( |$)/ })
      .first()
      .click();
    await editor.status("Palace: Stale");
    await editor.command("View: Close All Editors");
    await editor.showSidebar();
    await editor.row(/^billing/).waitFor();
    assert.equal(existsSync(join(blog, ".palace/index/scan.json")), false);
    await editor.find(".statusbar-item", "Palace: Stale (1)").click();
    await editor.status("Palace: Fresh");
    await editor.row(/^blog/).waitFor();
  });

  await step("a missing program is named", async () => {
    useProgram(join(scratch, "nowhere"));
    await page.reload();
    await editor.status("Palace: not found");
  });
});
