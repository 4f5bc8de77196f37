// Checks the functions of a script against examples of [argument, result].

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { runInNewContext } = require("node:vm");

const [script, examples] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const formats = {};
runInNewContext(script, formats);
for (const [name, pairs] of Object.entries(JSON.parse(examples)))
  for (const [value, text] of pairs) assert.equal(formats[name](value), text, `${name}(${value})`);
