// Turns a folder of notes into pages, an index, and a binary table of their lengths.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/** @param {string} text */
function escape(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

const [notes, site] = process.argv.slice(2);
mkdirSync(join(site, "pages"));
const names = readdirSync(notes).sort();
const index = [];
const lengths = Buffer.alloc(4 * names.length);
for (const [at, name] of names.entries()) {
  const [title, ...lines] = readFileSync(join(notes, name), "utf8").trimEnd().split("\n");
  const page = `pages/${basename(name, ".txt")}.html`;
  const paragraphs = lines.map((line) => `<p>${escape(line)}</p>\n`);
  writeFileSync(join(site, page), `<h1>${title}</h1>\n${paragraphs.join("")}`);
  index.push({ page, title });
  lengths.writeUInt32LE(lines.length, 4 * at);
}
writeFileSync(join(site, "index.json"), JSON.stringify(index));
writeFileSync(join(site, "lengths.bin"), lengths);
writeFileSync(join(site, "build.log"), `Node ${process.version}\n`);
console.log(`wrote ${index.length} pages to ${site}`);
