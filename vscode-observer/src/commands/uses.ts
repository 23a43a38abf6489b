import type { Uses } from "../documents";
import type { Projects } from "../projects";
import { counted } from "../text";
import { ask } from "./ask";
import { open } from "./open";
import { pickFrom } from "./pick";
import { selectedCode } from "./selection";

export async function showUses(projects: Projects): Promise<void> {
  const code = await selectedCode(projects);
  if (!code) return;
  const { project, symbol } = code;
  if (!symbol) throw new Error("No symbol is here. Put the cursor in a function, a type or a constant.");
  const args = ["explore", `--uses=${symbol}`, `--file=${code.path}`];
  const { uses, inText, unsearched } = await ask<Uses>(project, "Finding uses", args);
  const rows = (resolved: boolean) =>
    uses
      .filter((use) => use.resolved === resolved)
      .map(({ path, line, kind, text }) => ({
        icon: resolved ? "references" : "question",
        label: `${path}:${line}`,
        description: `${kind} · ${text}`,
        choose: () => open(project.uriOf(path), line),
      }));
  const [sure, possible] = [rows(true), rows(false)];
  const summary = [
    counted(sure.length, "use"),
    possible.length && `${possible.length} possible`,
    unsearched && `${counted(unsearched, "file")} not searched`,
  ];
  await pickFrom(`Uses of ${symbol}`, summary.filter(Boolean).join(", "), {
    uses: sure,
    "possible uses": possible,
    "in comments, strings and text": inText.map(({ path, count }) => ({
      icon: "quote",
      label: path,
      description: counted(count, "line"),
      choose: () => open(project.uriOf(path)),
    })),
  });
}
