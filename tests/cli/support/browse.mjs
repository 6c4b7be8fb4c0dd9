// Opens a page in a headless browser, and prints as JSON what SCRIPT returns:
//
//     browse.mjs chromium|firefox PROGRAM FILE SCRIPT
//
// SCRIPT has Puppeteer's `page`, and the helpers below. An error on the page, a dialog or any request is a failure.

import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

const [name, executablePath, file, script] = process.argv.slice(2);
const address = pathToFileURL(file).href;
// Chromium's sandbox can't start as root, which is how containers run the tests.
const launch = name === "firefox" ? { browser: "firefox" } : { browser: "chrome", args: ["--no-sandbox"] };
const browser = await puppeteer.launch({ ...launch, executablePath, defaultViewport: { width: 1280, height: 800 } });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));

  /** Waits until the page has drawn what it was asked to. */
  const settle = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const helpers = {
    page,
    settle,
    /** @param {string} selector */
    async texts(selector) {
      await settle();
      return page.$$eval(selector, (all) => all.map((element) => element.textContent));
    },
    /**
     * Opens the page anew, as someone would who was sent its address.
     * @param {string} fragment
     */
    async visit(fragment) {
      await page.goto("about:blank");
      await page.goto(address + fragment);
      await settle();
    },
    /** @param {string} label */
    press: (label) => page.click(`button::-p-text(${label})`),
    /** @param {string} selector */
    box: (selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON()),
  };
  await page.goto(address);
  await settle();
  const AsyncFunction = (async () => {}).constructor;
  const result = await new AsyncFunction(...Object.keys(helpers), script)(...Object.values(helpers));
  if (faults.length > 0) throw new Error(faults.join("\n"));
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
}
