import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const CHROMIUM = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

export const startBrowser = () => chromium.launch({ executablePath: CHROMIUM });

/** Opens a report, and notes every error and every request that the page makes. */
export async function opened(browser, path, options = {}) {
  const page = await (await browser.newContext({ viewport: { width: 1160, height: 900 }, ...options })).newPage();
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  const part = (name) => page.getByRole("region", { name, exact: true });
  return { page, troubles, part };
}
