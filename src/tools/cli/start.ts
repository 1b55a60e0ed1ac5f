#!/usr/bin/env node
import module from "node:module";

// Most of a short command's time goes on compiling it. From version 22, Node can keep that work for the next start.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();

await (await import("./process.js")).runAsProcess();
