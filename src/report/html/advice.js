// What to do next, and commands that can be copied.

import { button, html } from "./element.js";

/** @typedef {{ sentence: string, command?: string }} NextStep */

/** How long a button says that it has copied, in milliseconds. */
const COPIED_FOR = 2000;

/** @param {NextStep[]} choices */
export function nextStepViews(choices) {
  return choices.flatMap(({ sentence, command }, at) => [
    html("p", "next", at === 0 ? "Next: " : "Or: ", sentence),
    command && commandView(command),
  ]);
}

/** @param {string} command */
export function commandView(command) {
  const code = html("code", "", command);
  const copier = button("Copy", async () => {
    copier.textContent = (await copyText(code)) ? "Copied" : "Selected";
    setTimeout(() => (copier.textContent = "Copy"), COPIED_FOR);
  });
  return html("div", "command", code, copier);
}

/** @param {HTMLElement} element */
async function copyText(element) {
  try {
    await navigator.clipboard.writeText(element.textContent ?? "");
    return true;
  } catch {
    // A page that is served over plain HTTP has no `navigator.clipboard`.
    getSelection()?.selectAllChildren(element);
    return document.execCommand("copy");
  }
}
