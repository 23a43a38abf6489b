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
  anchor: "current" | "changed" | "gone" | "none";
  scope: string;
  scopePath?: string;
  symbol?: string;
  line?: number;
  change?: string;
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

export interface FileBrief {
  path: string;
  editable: boolean;
  conflicts: { agentType: string; goal: string }[];
  notes: Note[];
}

export interface SearchResults {
  results: {
    path: string;
    room: string;
    why: string;
    matches: { symbol: string; startLine: number; endLine: number }[];
  }[];
}
