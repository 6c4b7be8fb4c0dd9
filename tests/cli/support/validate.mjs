// Checks YAML files against a JSON Schema, as an editor would: validate.mjs SCHEMA FILE..

import { readFileSync } from "node:fs";

import Ajv from "ajv";
import { parseDocument } from "yaml";

const [schema, ...files] = process.argv.slice(2);
const ajv = new Ajv({ allowUnionTypes: true });
const validate = ajv.compile(JSON.parse(readFileSync(schema, "utf8")));
for (const file of files) {
  const document = parseDocument(readFileSync(file, "utf8"), { merge: true });
  if (document.errors.length > 0 || !validate(document.toJS())) {
    console.log(`${file}: ${document.errors[0]?.code ?? ajv.errorsText(validate.errors)}`);
    process.exitCode = 1;
  }
}
