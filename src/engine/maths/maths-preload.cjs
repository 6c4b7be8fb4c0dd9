// What a JavaScript runtime loads ahead of the engine. Deno may forbid what the watching needs.
"use strict";

/** @type {{ querySync(permission: { name: string }): { state: string } } | undefined} */
const permissions = Reflect.get(globalThis, "Deno")?.permissions;
const isGranted = (/** @type {string} */ name) => permissions?.querySync({ name }).state === "granted";

if (!permissions || ["env", "read", "write", "ffi"].every(isGranted)) require("./maths-watch.cjs");
