const assert = require("node:assert/strict");
const { charts, column, visit } = require("./browser.js");

const HOSTILE = "<img src=x onerror=alert(1)>";

visit("bench.html", async (page) => {
  assert.match(await page.textContent("h2"), /^Against main: 1 regressed, 1 new/);
  const table = page.locator("table").last();
  assert.deepEqual(await column(table, "Benchmark"), [HOSTILE, "old"]);
  assert.deepEqual(await column(table, "Relative"), ["", "0.673×"]);

  const [{ sets }] = await charts(page);
  assert.deepEqual(sets.main, [
    { x: 0, y: 20 },
    { x: 1, y: 20.2 },
  ]);
  assert.deepEqual(sets["this run"], [{ x: 2, y: 30 }]);

  await table.getByRole("button", { name: HOSTILE }).click();
  assert.equal((await charts(page)).length, 1);
  assert.equal(await page.locator("pre").last().textContent(), "</pre><script>alert(1)</script>");
  assert.equal(await page.locator("img").count(), 0);

  await page.getByLabel("Changed").check();
  assert.deepEqual(await column(table, "Benchmark"), ["old"]);
});
