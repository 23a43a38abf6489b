// The fields that the observer reads from the CLI's JSON. The whole documents are in schemas/.

export interface CheckReport {
  fresh: boolean;
  scanId: string | null;
  changes: { path: string; status: string }[];
}

export interface Room {
  name: string;
  summary: string;
  entryPoints: string[];
  dependsOn: string[];
  fileCount: number;
}

export interface Note {
  id: string;
  kind: string;
  content: string;
  status: string;
  anchor: "current" | "changed" | "gone" | "none";
  scope: string;
  scopePath?: string;
  symbol?: string;
  line?: number;
  change?: string;
  source?: string;
}

export interface Session {
  agentType: string;
  goal: string;
  files: string[];
}

export interface Handoff {
  task: string;
  status: string;
  context: string;
  pending: string[];
  files: string[];
}

export interface Conflict {
  agentType: string;
  goal: string;
  worktree: string;
  symbols: string[];
  branch?: string;
  change?: string;
  folder?: string;
  otherPath?: string;
}

export interface FileBrief {
  path: string;
  editable: boolean;
  conflicts: Conflict[];
  notes: Note[];
}

export interface SearchResults {
  results: {
    path: string;
    room: string;
    why: string;
    matches: { symbol: string; startLine: number }[];
  }[];
}

export interface SymbolSpan {
  symbol: string;
  kind: string;
  firstLine: number;
  lastLine: number;
}

export interface Uses {
  uses: { path: string; line: number; kind: string; resolved: boolean; text: string }[];
  inText: { path: string; count: number }[];
  unsearched?: number;
}

export interface CodeHistory {
  commits: { commit: string; date: string; subject: string; body: string; kind: string }[];
  cut: string;
}
