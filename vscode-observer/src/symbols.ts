// Symbols come from Palace and not from a language server, so that every name is one that Palace knows.
import type { SymbolSpan } from "./documents";
import type { Project } from "./project";

const FUNCTIONS = ["function", "method", "constructor", "macro"];

/** By first line, the outer before the inner. */
export async function symbolsOf(project: Project, path: string): Promise<SymbolSpan[]> {
  return (await project.cli.run<{ symbols: SymbolSpan[] }>(["symbols", "--", path])).symbols;
}

/** The innermost symbol that holds these lines, or the one that they lead into, as its comment does. */
export function symbolAt(spans: SymbolSpan[], first: number, last: number): SymbolSpan | undefined {
  const holds = (span: SymbolSpan, line: number) => span.firstLine <= line && line <= span.lastLine;
  const start = spans.findLast((span) => holds(span, first));
  const around = spans.findLast((span) => holds(span, first) && holds(span, last));
  const startsBetweenSymbols =
    !start || (start === around && start.firstLine < first && !FUNCTIONS.includes(start.kind));
  const next = spans.find((span) => span.firstLine > first);
  return startsBetweenSymbols && next && holds(next, last) ? next : around;
}
