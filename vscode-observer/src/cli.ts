import { execFile } from "node:child_process";
import { palaceProgram } from "./settings";

const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;
const EXIT_STALE = 1;

export class PalaceMissing extends Error {}

/** Runs the CLI in one folder, never through a shell. Users' text belongs in `input`, or after `--`. */
export class Cli {
  private readonly stop = new AbortController();

  constructor(private readonly folder: string) {}

  run<Document>(args: string[], input = ""): Promise<Document> {
    const program = palaceProgram();
    const options = {
      cwd: this.folder,
      maxBuffer: MOST_OUTPUT_BYTES,
      signal: this.stop.signal,
      windowsHide: true,
    };
    return new Promise((resolve, reject) => {
      const child = execFile(program, ["--json", ...args], options, (error, stdout, stderr) => {
        if (error?.code === "ENOENT" || error?.code === "EACCES") {
          reject(
            new PalaceMissing(`Can't run "${program}". Install Palace, or set palace.path to its location.`),
          );
        } else if (error && error.code !== EXIT_STALE) {
          reject(new Error(stderr.trim().replace(/^error: /, "") || error.message));
        } else {
          try {
            resolve(JSON.parse(stdout) as Document);
          } catch {
            reject(new Error(stderr.trim() || `"${program}" did not answer in JSON. Check palace.path.`));
          }
        }
      });
      // A program that exits without reading breaks the pipe; its exit is reported above.
      child.stdin?.on("error", () => undefined).end(input);
    });
  }

  dispose(): void {
    this.stop.abort();
  }
}
