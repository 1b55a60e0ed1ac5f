import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";

/** Builds the command once for a run of the tests, in a folder of that run's own. */
export default function setup() {
  // No test may reach the server of whoever runs it, or spend their money.
  for (const name of ["OPENAI_API_KEY", "OPENAI_BASE_URL", "LAMRUN_MODEL", "LAMRUN_QUEUE"]) delete process.env[name];
  const folder = `.build-${process.pid}`;
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts", folder], { stdio: "inherit" });
  process.env.LAMRUN_BUILT = resolve(folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
