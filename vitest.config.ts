import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These replace a module, so they cannot share modules with other tests. */
const MOCKING = ["no-engine", "queue/serving", "queue/failures", "batch/command"].map(
  (name) => `test/models/${name}.test.ts`,
);

const limits = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // Many tests wait on a server or a process, so even two cores can keep three files going.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      // Loading the source and the tokenizer again for each file took a quarter of the time.
      { test: { ...limits, name: "shared", include: ["test/**/*.test.ts"], exclude: MOCKING, isolate: false } },
      { test: { ...limits, name: "isolated", include: MOCKING } },
    ],
  },
});
