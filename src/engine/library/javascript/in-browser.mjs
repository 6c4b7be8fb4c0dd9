// Starts a library in a page. ../../browser/server.rs is the other end.

import { connect } from "./parity-kit.mjs";
import { serveLibrary } from "./serve-library.mjs";

const SERVER = new URL("..", import.meta.url).href;
const NO_MORE_REQUESTS = 204;
// A classic script may replace these.
const { XMLHttpRequest, document } = window;
const fetch = window.fetch.bind(window);
const closePage = window.close.bind(window);

/**
 * It waits for the reply. So an answer is out before the next case starts, which may hang.
 * @param {string} method
 * @param {string} url
 * @param {string} [body]
 */
function send(method, url, body) {
  const request = new XMLHttpRequest();
  request.open(method, url, false);
  request.send(body);
  return request;
}

async function* requests() {
  for (;;) {
    const response = await fetch(`${SERVER}requests`, { method: "POST" });
    if (response.status === NO_MORE_REQUESTS || !response.ok) return;
    yield (await response.text()).split("\n").slice(0, -1);
  }
}

/** @param {string} path From the project's folder. */
function urlOf(path) {
  return `${SERVER}project${path.split("/").map(encodeURIComponent).join("/")}`;
}

/** @param {string} path */
function read(path) {
  const request = send("GET", urlOf(path));
  return request.status === 200 ? request.responseText : undefined;
}

/** @param {string} path */
function runScript(path) {
  return new Promise((resolve, reject) => {
    addEventListener("error", (event) => reject(event.error ?? event.message), { once: true });
    const script = document.createElement("script");
    script.src = urlOf(path);
    script.onload = resolve;
    script.onerror = () => reject(new Error(`can't fetch ${path}`));
    document.head.append(script);
  });
}

/** @param {string} folder */
function fetchFrom(folder) {
  const base = document.createElement("base");
  base.href = urlOf(`${folder}/`);
  document.head.append(base);
}

/** A page reports rejections in order, so one of our own shows that all earlier ones are in. */
function watchRejections() {
  /** @type {unknown[]} */
  const lost = [];
  const last = new Error("the end of a case");
  // A library may have replaced `Promise`.
  const rejectLast = async () => {
    throw last;
  };
  let report = () => {};
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    if (event.reason !== last) {
      lost.push(event.reason);
      return;
    }
    // The library's own listeners must not see it.
    event.stopImmediatePropagation();
    report();
  });
  return () =>
    new Promise((give) => {
      report = () => give(lost.splice(0));
      rejectLast();
    });
}

/** @param {import("./serve-library.mjs").Settings} settings */
export async function start(settings) {
  console.warn = console.error = (...values) => {
    send("POST", `${SERVER}stderr`, `${values.map(String).join(" ")}\n`);
  };
  await connect({
    requests,
    write: (text) => send("POST", `${SERVER}stdout`, text),
    pieceSize: 1 << 20,
    close: closePage,
  });
  const lostRejections = watchRejections();
  await serveLibrary(
    { condition: "browser", read, urlOf, runScript, fetchFrom, lostRejections },
    settings,
  );
}
