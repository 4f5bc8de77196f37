const assert = require("node:assert/strict");
const { charts, column, visit } = require("./browser.js");

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const heights = (set) => set.map((point) => point.y);

visit("sweep.html", async (page) => {
  assert.match(await page.textContent("h2"), /^N explains 9\d.\d% of the variation in tsc/);
  assert.ok((await page.textContent(".facts")).includes(HOSTILE));
  assert.equal(await page.locator("img").count(), 0);

  await page.getByLabel("Colour by").selectOption("nothing");
  const [byN, byWord, ...others] = await charts(page);
  assert.deepEqual(others, []);
  assert.deepEqual(heights(byN.sets.median), [11, 42]);
  assert.deepEqual(heights(byN.sets[""]), [10, 12, 40, 44]);
  assert.deepEqual(heights(byWord.sets.median), [25, 28]);

  await page.getByLabel("Colour by").selectOption("N");
  await page.getByLabel("Result").selectOption("RATE");
  await page.getByLabel("Logarithmic").check();
  assert.deepEqual(heights((await charts(page))[1].sets["N = 4"]), [0.1, 0.09]);

  const points = page.locator("table").last();
  await points.getByRole("button", { name: "tsc", exact: true }).click();
  assert.deepEqual(await column(points, "tsc"), ["44", "40", "12", "10", ""]);
  await page.fill("input[type=search]", "build-failed");
  assert.deepEqual(await column(points, "N"), ["8"]);
});
