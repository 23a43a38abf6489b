// Starts code-server with the packaged extension, and drives it in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { basename, delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Locator, type Page } from "playwright-core";
import { write } from "./shop";

const PATIENCE_MS = 45_000;
const OPENING_ATTEMPTS = 4;
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  // A tooltip under the resting mouse would cover what is clicked next.
  "workbench.hover.delay": 600_000,
  "editor.hover.delay": 10_000,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
};

export class Editor {
  private constructor(
    readonly page: Page,
    private readonly address: string,
    readonly close: () => Promise<void>,
  ) {}

  static async start(codeServer: string, browserPath: string, home: string): Promise<Editor> {
    write(home, { "data/User/settings.json": JSON.stringify(SETTINGS) });
    // The launcher takes `node` from PATH, and extensions don't start on one older than its own.
    const PATH = [dirname(codeServer), process.env.PATH].join(delimiter);
    const env = {
      ...process.env,
      PATH,
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: home,
      XDG_DATA_HOME: home,
    };
    const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
    execFileSync(
      codeServer,
      [...folders, "--install-extension", join(__dirname, "..", "palace-observer.vsix")],
      { env },
    );
    const browser = await chromium.launch({ executablePath: browserPath, args: CHROMIUM_FLAGS });
    const local = [
      "--bind-addr",
      "127.0.0.1:0",
      "--auth",
      "none",
      "--disable-telemetry",
      "--disable-update-check",
    ];
    // In a process group of its own, so that its extension hosts end with it.
    const server = spawn(codeServer, [...folders, ...local], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const exited = once(server, "exit");
    const close = async () => {
      await browser.close();
      if (server.pid && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
      await exited;
    };
    for await (const line of createInterface(server.stdout)) {
      const address = /listening on (http:\S+)/.exec(line)?.[1];
      if (!address) continue;
      const page = await browser.newPage({ viewport: { width: 1180, height: 640 } });
      page.setDefaultTimeout(PATIENCE_MS);
      server.stdout.resume();
      return new Editor(page, address, close);
    }
    await close();
    throw new Error("code-server ended before it listened.");
  }

  /** Opens folders that are not yet trusted. */
  async open(kind: "folder" | "workspace", path: string): Promise<void> {
    // The editor sometimes starts before it can read a workspace's file, and then shows no folder.
    for (let attempt = 1; ; attempt++) {
      await this.page.goto(`${this.address}?${kind}=${encodeURIComponent(path)}`);
      try {
        await this.find(".statusbar-item", "Restricted Mode").waitFor({ timeout: PATIENCE_MS / 2 });
        return;
      } catch (error) {
        if (attempt === OPENING_ATTEMPTS) throw error;
      }
    }
  }

  find(selector: string, text: string | RegExp): Locator {
    return this.page.locator(selector).filter({ hasText: text, visible: true }).first();
  }

  async status(text: string): Promise<void> {
    await this.find(".statusbar-item", text).waitFor();
  }

  row(text: string | RegExp): Locator {
    return this.find(".sidebar .monaco-list-row", text);
  }

  lens(text: string): Locator {
    return this.find(".codelens-decoration", text);
  }

  line(text: string): Locator {
    return this.find(".view-line", text);
  }

  choice(text: string | RegExp): Locator {
    return this.find(".quick-input-list .monaco-list-row", text);
  }

  async pick(text: string): Promise<void> {
    await this.choice(text).click();
  }

  async command(name: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${name}`);
    await this.pick(name);
  }

  async answer(question: string, text: string): Promise<void> {
    await this.find(".quick-input-widget", question).locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async openFile(path: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(path);
    await this.pick(basename(path));
    await this.find(".tab.active", basename(path)).waitFor();
  }

  /** The buttons of the open dialog, once it is there. */
  async buttons(): Promise<string[]> {
    const buttons = this.page.locator(".monaco-dialog-box .dialog-buttons .monaco-button");
    await buttons.first().waitFor();
    return (await buttons.allInnerTexts()).filter((text) => text !== "Cancel").sort();
  }

  async press(button: string): Promise<void> {
    await this.find(".monaco-dialog-box .monaco-button", button).click();
  }

  async trust(): Promise<void> {
    await this.find(".statusbar-item", "Restricted Mode").click();
    await this.page
      .getByRole("button", { name: /^Trust( |$)/ })
      .first()
      .click();
  }

  async showSidebar(): Promise<void> {
    await this.page.locator('.activitybar a[aria-label="Palace"]').click();
  }

  /** Records each state of the status bar from now on, however briefly it shows. */
  async recordHealth(): Promise<() => Promise<string[]>> {
    const states = await this.find(".statusbar-item", "Palace:").evaluateHandle((item) => {
      const seen: string[] = [];
      new MutationObserver(() => {
        const text = item.textContent.trim();
        if (text !== seen.at(-1)) seen.push(text);
      }).observe(item, { subtree: true, childList: true, characterData: true });
      return seen;
    });
    return () => states.jsonValue();
  }
}
