import * as vscode from "vscode";
import type { CodeHistory, FileBrief } from "../documents";
import { iconOf } from "../notes";
import type { Projects } from "../projects";
import { counted, withoutLinks } from "../text";
import { ask } from "./ask";
import { pickFrom } from "./pick";
import { selectedCode } from "./selection";
import { showNote } from "./showNote";

const ICONS: Record<string, string> = { fix: "bug", revert: "discard" };

/** A postmortem names files and not symbols, so a symbol is shown with those of its file. */
export async function showHistory(projects: Projects): Promise<void> {
  const code = await selectedCode(projects);
  if (!code) return;
  const { project, path, symbol } = code;
  const target = symbol ? [`--history=${symbol}`, `--file=${path}`] : [`--history=${path}`];
  const [{ commits, cut }, { notes }] = await Promise.all([
    ask<CodeHistory>(project, "Reading the history", ["explore", ...target]),
    project.cli.run<FileBrief>(["brief", "--", path]),
  ]);
  await pickFrom(`History of ${symbol || path}`, `${counted(commits.length, "commit")}. ${cut}`.trim(), {
    "postmortems of this file": notes
      .filter(({ kind }) => kind === "postmortem")
      .map((note) => ({ icon: iconOf(note), label: note.content, choose: () => showNote({ project, note }) })),
    commits: commits.map((commit) => ({
      icon: ICONS[commit.kind] ?? "git-commit",
      label: commit.subject,
      description: `${commit.date} · ${commit.commit.slice(0, 7)} · ${commit.kind}`,
      choose: () => showCommit(commit),
    })),
  });
}

async function showCommit({ commit, date, subject, body }: CodeHistory["commits"][number]): Promise<void> {
  const detail = `${body}\n\n${date} · ${commit}`.trim();
  if (await vscode.window.showInformationMessage(withoutLinks(subject), { modal: true, detail }, "Copy Hash"))
    await vscode.env.clipboard.writeText(commit);
}
