// Starts a library under Node, Bun or Deno.

import { connect } from "./parity-kit.mjs";
import { serveLibrary } from "./serve-library.mjs";

/** @param {import("./serve-library.mjs").Settings} settings */
export async function start(settings) {
  /** @type {(name: string) => any} An `import` of these would add to the time to start. */
  const require =
    process.getBuiltinModule ?? (await import("node:module")).createRequire(import.meta.url);
  const { readFileSync } = require("fs");
  const { pathToFileURL } = require("url");

  /** @param {string} path */
  function read(path) {
    try {
      return readFileSync(path, "utf8");
    } catch {
      return undefined;
    }
  }

  /** @param {string} folder */
  function fetchFrom(folder) {
    const realFetch = globalThis.fetch;
    globalThis.fetch = async (resource, options) => {
      const address = resource instanceof Request ? resource.url : resource;
      const url = new URL(address, pathToFileURL(`${folder}/`));
      if (url.protocol !== "file:") return realFetch(resource, options);
      const type = url.pathname.endsWith(".wasm") ? "application/wasm" : "text/plain";
      return new Response(readFileSync(url), { headers: { "content-type": type } });
    };
  }

  /** @type {unknown[]} */
  const lost = [];
  process.on("unhandledRejection", (reason) => lost.push(reason));
  const { setImmediate } = require("timers");
  const hasPromiseHooks = !("Bun" in globalThis || "Deno" in globalThis);
  let settled = 0;
  if (hasPromiseHooks) require("v8").promiseHooks.onSettled(() => (settled += 1));

  /** @type {import("./serve-library.mjs").Runtime} */
  const runtime = {
    condition: "node",
    read,
    fetchFrom,
    urlOf: (path) => pathToFileURL(path).href,
    runScript: (path) => require("vm").runInThisContext(read(path), { filename: path }),
    require: (path) => require("module").createRequire(path)(path),
    lostRejections: () => new Promise((give) => setImmediate(() => give(lost.splice(0)))),
    settledCount: hasPromiseHooks ? () => settled : undefined,
  };
  await connect();
  await serveLibrary(runtime, settings);
}
