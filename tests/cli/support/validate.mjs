// Checks YAML files against a JSON Schema, as an editor would: validate.mjs SCHEMA FILE..

import { readFileSync } from "node:fs";

import Ajv from "ajv";
import { parse } from "yaml";

const [schema, ...files] = process.argv.slice(2);
const ajv = new Ajv({ allowUnionTypes: true, validateFormats: false });
const validate = ajv.compile(JSON.parse(readFileSync(schema, "utf8")));
for (const file of files) {
  if (!validate(parse(readFileSync(file, "utf8"), { merge: true }))) {
    console.log(`${file}: ${ajv.errorsText(validate.errors)}`);
    process.exitCode = 1;
  }
}
