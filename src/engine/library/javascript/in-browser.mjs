// Starts a library in a page. ../../browser/server.rs is the other end.

import { connect } from "./parity-kit.mjs";
import { serveLibrary } from "./serve-library.mjs";

const SERVER = new URL("..", import.meta.url).href;
/** These pass a message on at once, even if the script then never yields. Others may not. */
const SENDS_AT_ONCE = /Chrome\/|Firefox\//.test(navigator.userAgent);
/** The characters that may be on their way. Chromium holds back what doesn't fit a 64 KiB pipe. */
const SOCKET_ALLOWANCE = SENDS_AT_ONCE ? 20_000 : 0;
const NORMAL_CLOSURE = 1000;
// A classic script may replace these.
const { XMLHttpRequest, Promise, document } = window;
const closePage = window.close.bind(window);

/**
 * It waits for the reply.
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

/** @param {string} name */
function openSocket(name) {
  return new WebSocket(SERVER.replace("http", "ws") + name);
}

/** Gives batches of lines, until there are no more. */
function openRequests() {
  const socket = openSocket("requests");
  /** @type {string[][]} */
  const batches = [];
  let isOpen = true;
  let wake = () => {};
  socket.onmessage = ({ data }) => {
    batches.push(data.split("\n").slice(0, -1));
    wake();
  };
  socket.onclose = () => {
    isOpen = false;
    wake();
  };
  return async function* () {
    while (isOpen) {
      const batch = batches.shift();
      if (batch) yield batch;
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
  };
}

/**
 * What is written has left the page when the call returns, since the next case may hang. Small
 * pieces go by the socket. Any other waits until parity has taken it, and all that came before it.
 */
async function openOutput() {
  const socket = openSocket("stdout");
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onerror = reject;
  });
  let messages = 0;
  let characters = 0;
  /**
   * @param {"stdout" | "stderr"} stream
   * @param {string} text
   */
  function post(stream, text) {
    send("POST", `${SERVER}${stream}?${messages}`, text);
    messages = 0;
    characters = 0;
  }
  /** @param {string} text */
  function write(text) {
    characters += text.length;
    if (characters > SOCKET_ALLOWANCE) return post("stdout", text);
    messages += 1;
    socket.send(text);
  }
  function close() {
    socket.onclose = () => closePage();
    socket.close(NORMAL_CLOSURE);
  }
  return { post, write, close };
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
  const requests = openRequests();
  const output = await openOutput();
  console.warn = console.error = (...values) => {
    output.post("stderr", `${values.map(String).join(" ")}\n`);
  };
  await connect({ requests, write: output.write, pieceSize: 1 << 20, close: output.close });
  const lostRejections = watchRejections();
  await serveLibrary(
    { condition: "browser", read, urlOf, runScript, fetchFrom, lostRejections },
    settings,
  );
}
