const assert = require("node:assert/strict");
const { column, leadsTo, openTab, visitEach } = require("./browser.js");

const sum = (texts) => texts.reduce((total, text) => total + (parseFloat(text) || 0), 0);
const openDot = (page) => leadsTo(page, "loop", () => page.click('tbody a:text-is("app.c:6")'));

async function lineBars(page) {
  await openDot(page);
  const bars = await page.locator(".source .line .share").allTextContents();
  assert.ok(Math.abs(sum(bars) - 100) <= 2, `${bars}`);
  // The line's four divides are nearly all of the loop's latency.
  const calling = sum([await page.textContent('.line:has-text("X = slow(X)") .share')]);
  assert.ok(calling > 50, `${bars}`);

  await page.click('summary:has-text("inlined from slow")');
  assert.match(await page.textContent(".part"), /slow\.h:2return 3 \//);
  assert.ok(Math.abs(sum(await page.locator(".part .share").allTextContents()) - calling) <= 2);
}

async function flameGraph(page) {
  await openTab(page, "Flame graph", "tree");
  const under = (...path) =>
    page.locator(path.map((name) => `button[aria-label="${name}"]`).join(" + * > * > "));
  const width = async (...path) => (await under(...path).boundingBox()).width;
  const ratio = (await width("dot_twice", "dot", "app.c:6")) / (await width("main", "dot"));
  assert.ok(ratio > 2 && ratio < 4.5, `${ratio} for three times the iterations`);
  assert.equal(await under("main", "dot_twice", "dot_part", "app.c:12").count(), 1);
}

async function loopsOfFunction(page) {
  for (const [name, loop] of [
    ["dot", "app.c:6"],
    ["dot_twice", "app.c:12"],
  ]) {
    await openTab(page, "Functions");
    await leadsTo(page, "loops", () => page.click(`tr:has(:text-is("${name}")) a:text("loop")`));
    assert.deepEqual(await column(page.locator("table"), "Loop"), [loop]);
  }
}

async function calledFrom(page) {
  await openDot(page);
  const callers = page.locator('.card:has(h2:text-is("Called from"))');
  await callers.waitFor();
  assert.deepEqual(await column(callers, "Call"), ["app.c:17", "app.c:21"]);
  assert.match((await column(callers, "Caller")).join(), /^dot_twice.*,main/);
  // It makes three quarters of the iterations.
  assert.ok(Math.abs(parseFloat((await column(callers, "Share"))[0]) - 75) < 10);
}

const checks = [lineBars, flameGraph, loopsOfFunction, calledFrom];
visitEach({ "clang.html": checks, "gcc.html": checks });
