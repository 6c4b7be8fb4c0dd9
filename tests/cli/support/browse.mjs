// Opens a page in headless Chromium, and prints as JSON what SCRIPT returns: browse.mjs CHROMIUM FILE SCRIPT
// SCRIPT has `page`, and `texts(selector)`. An error on the page, a dialog or any request is a failure.

import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const [executablePath, file, script] = process.argv.slice(2);
const address = pathToFileURL(file).href;
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  await page.goto(address, { timeout: 120_000 });
  const texts = (selector) => page.locator(selector).allTextContents();
  const AsyncFunction = (async () => {}).constructor;
  const result = await new AsyncFunction("page", "texts", script)(page, texts);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
}
