// Loaded before a client whose peak memory matters.
process.on("exit", () =>
  require("node:fs").writeFileSync(process.env.MEMORY_FILE, `${process.resourceUsage().maxRSS}`),
);
