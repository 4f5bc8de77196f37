const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { charts, column, visit } = require("./browser.js");

/** Checks that the terminal's text has each of the page's phrases. */
function assertPrinted(file, phrases) {
  const plain = (text) => text.replace(/\s/g, "");
  const printed = plain(readFileSync(file, "utf8"));
  for (const phrase of phrases) assert.ok(printed.includes(plain(phrase)), phrase);
}

async function checkBench(page) {
  const verdicts = await column(page.locator("table").last(), "Verdict");
  assert.deepEqual(verdicts, ["inconclusive", "same", "skipped"]);
  assert.deepEqual(await page.locator(".notice .badge").allTextContents(), ["inconclusive"]);
  assertPrinted("bench.txt", await page.locator("h2 div, .notice li").allTextContents());
}

async function checkComparison(page) {
  const phrases = await page.locator(".answer > h2, .answer li, .answer > p").allTextContents();
  assert.match(phrases[1], /^\+.*off the CPU, /);
  assert.match(phrases.at(-1), /^In CPU time it is /);
  assertPrinted("compare.txt", [phrases[0], phrases[1], phrases.at(-1)]);
  assert.ok((await charts(page))[0].sets["off the CPU"][1] > 0.9);
}

async function checkTrials(page) {
  const printed = readFileSync("tune.txt", "utf8").matchAll(/^ *\d+ {2}.* (\w+)$/gm);
  assert.deepEqual(
    await column(page.locator("table"), "Verdict"),
    [...printed].map(([, verdict]) => verdict),
  );
  assertPrinted("tune.txt", await column(page.locator("table"), "95%"));
}

visit("bench.html", checkBench)
  .then(() => visit("compare.html", checkComparison))
  .then(() => visit("tune.html", checkTrials));
