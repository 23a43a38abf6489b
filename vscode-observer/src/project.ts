import { existsSync, realpathSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { Cli, PalaceMissing } from "./cli";
import type { CheckReport, Handoff, Note, Room, Session } from "./documents";
import { syncSettings } from "./settings";
import { messageOf } from "./text";

/** Without a pause, Stale would be gone before anyone could read it. */
const STALE_SHOWN_MS = 800;
const NEWEST_NOTES = 200;

export type Health =
  | { state: "checking" | "fresh" | "healing" }
  | { state: "stale"; changes: CheckReport["changes"] }
  | { state: "missing" | "failed"; reason: string };

/** One workspace folder: the check-and-heal loop, and what Palace last said about it. */
export class Project {
  readonly cli: Cli;
  root: string;
  health: Health = { state: "checking" };
  rooms: Room[] = [];
  notes: Note[] = [];
  sessions: Session[] = [];
  handoffs: Handoff[] = [];

  private located = false;
  private timer: NodeJS.Timeout | undefined;
  private queue = Promise.resolve();
  private checkIsQueued = false;

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly announce: (what: "health" | "contents") => void,
  ) {
    this.root = folder.uri.fsPath;
    this.cli = new Cli(this.root);
  }

  /** The file's path as Palace writes it, if it is in this project. */
  pathOf(uri: vscode.Uri): string | undefined {
    const relative = path.relative(this.root, uri.fsPath);
    const parts = relative.split(path.sep);
    return uri.scheme !== "file" || parts[0] === ".." || path.isAbsolute(relative)
      ? undefined
      : parts.join("/");
  }

  uriOf(relative: string): vscode.Uri {
    return vscode.Uri.file(path.join(this.root, relative));
  }

  /** Only a save restarts the wait: a build that writes all the time must not put the check off for ever. */
  noticeChange(saved: boolean): void {
    if (this.timer && !saved) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      void this.checkUnlessEditing();
    }, this.settings().autoSyncDelay);
  }

  async checkUnlessEditing(): Promise<void> {
    const unsaved = vscode.workspace.textDocuments.some((each) => each.isDirty && this.pathOf(each.uri));
    if (!(unsaved && this.settings().waitForCleanWorkspace)) await this.check();
  }

  check(): Promise<void> {
    if (this.checkIsQueued) return this.queue;
    this.checkIsQueued = true;
    return this.inTurn(async () => {
      this.checkIsQueued = false;
      const report = await this.readFreshness();
      if (!report.fresh && this.settings().autoSync && this.isProjectFolder()) {
        await new Promise((resume) => setTimeout(resume, STALE_SHOWN_MS));
        await this.scan();
      }
    });
  }

  heal(): Promise<void> {
    return this.inTurn(() => this.scan());
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.cli.dispose();
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(async () => {
      try {
        await this.locate();
        await work();
        await this.readContents();
      } catch (error) {
        this.show({ state: error instanceof PalaceMissing ? "missing" : "failed", reason: messageOf(error) });
      }
    });
    return this.queue;
  }

  /** The folder may lie inside a repository, and Palace's paths start at that repository's root. */
  private async locate(): Promise<void> {
    if (this.located) return;
    const { root } = await this.cli.run<{ root: string }>(["status"]);
    const opened = this.folder.uri.fsPath;
    // Palace resolves symbolic links. The editor's documents keep the spelling that was opened.
    const asOpened = path.resolve(opened, path.relative(realpathSync(opened), root));
    this.root = existsSync(asOpened) && realpathSync(asOpened) === realpathSync(root) ? asOpened : root;
    this.located = true;
  }

  /** Merely opening Downloads or a home folder must not index it. */
  private isProjectFolder(): boolean {
    return [".git", ".palace"].some((name) => existsSync(path.join(this.root, name)));
  }

  private async readFreshness(): Promise<CheckReport> {
    const report = await this.cli.run<CheckReport>(["check"]);
    this.show(report.fresh ? { state: "fresh" } : { state: "stale", changes: report.changes });
    return report;
  }

  private async scan(): Promise<void> {
    this.show({ state: "healing" });
    await this.cli.run(["scan"]);
    await this.readFreshness();
  }

  private async readContents(): Promise<void> {
    // Listing rooms scans a stale index, which is not ours to do when autoSync is off.
    if (this.health.state === "fresh") {
      this.rooms = (await this.cli.run<{ rooms: Room[] }>(["explore", "--rooms"])).rooms;
    }
    const [newest, doubted, live, unfinished] = await Promise.all([
      this.cli.run<{ records: Note[] }>(["recall", `--limit=${NEWEST_NOTES}`]),
      this.cli.run<{ records: Note[] }>(["notes", "review"]),
      this.cli.run<{ sessions: Session[] }>(["session", "list", "--active"]),
      this.cli.run<{ handoffs: Handoff[] }>(["handoff", "list"]),
    ]);
    const byId = new Map([...doubted.records, ...newest.records].map((note) => [note.id, note]));
    this.notes = [...byId.values()].filter((note) => note.kind !== "handoff");
    this.sessions = live.sessions;
    this.handoffs = unfinished.handoffs;
    this.announce("contents");
  }

  private settings() {
    return syncSettings(this.folder.uri, this.root);
  }

  private show(health: Health): void {
    this.health = health;
    this.announce("health");
  }
}
