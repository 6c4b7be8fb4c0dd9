import js from "@eslint/js";
import globals from "globals";

const sources = ["{adapters,packaging,scripts,src}/**/*.{js,cjs,mjs}", "examples/{site,sky,trades}/*.mjs"];
const browser = ["src/report/**/*.{js,cjs,mjs}", "src/engine/library/javascript/in-browser.mjs"];

export default [
  { ignores: ["*", "!adapters/", "!src/", "!examples/", "!packaging/", "!scripts/", "src/report/html/uplot/"] },
  {
    files: sources,
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: sources, ignores: browser, languageOptions: { globals: globals.node } },
  { files: browser, languageOptions: { globals: globals.browser } },
];
