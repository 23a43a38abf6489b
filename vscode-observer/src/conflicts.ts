import type { Conflict } from "./documents";

/** Who else is at work on some code. A worktree may have no session, and a session no changed worktree. */
export function describeConflict(conflict: Conflict, code: string): string {
  const { agentType, goal, worktree, branch, change } = conflict;
  const purpose = goal ? `: ${goal}` : "";
  if (!change) return `${agentType} is also editing ${code}${purpose}`;
  const place = branch && branch !== worktree ? `${worktree} (${branch})` : worktree;
  const who = agentType ? `${agentType} in worktree ${place}` : `Worktree ${place}`;
  return `${who} has ${change === "modified" ? "changed" : change} ${code}${purpose}`;
}
