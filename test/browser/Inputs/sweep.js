const assert = require("node:assert/strict");
const { charts, column, visitEach } = require("./browser.js");

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const heights = (set) => set.map((point) => point.y);

async function plotsAndPoints(page) {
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
}

async function numbersInFilter(page) {
  for (const [filter, results] of [
    ["4", ["40", "44"]],
    ["n=1 plain", ["12"]],
    ["44", ["44"]],
  ]) {
    await page.fill("input[type=search]", filter);
    assert.deepEqual(await column(page.locator("table").last(), "tsc"), results);
  }
}

async function plotState(page) {
  await page.getByLabel("Result").selectOption("RATE");
  await page.getByLabel("Logarithmic").check();
  await page.reload();
  assert.equal(await page.getByLabel("Result").inputValue(), "RATE");
  assert.ok(await page.getByLabel("Logarithmic").isChecked());
}

async function noOverprint(page) {
  const overflowing = await page.$$eval("td", (cells) =>
    cells.filter((cell) => cell.scrollWidth > cell.clientWidth + 1).map((cell) => cell.textContent),
  );
  assert.deepEqual(overflowing, []);
}

async function units(page) {
  const times = await column(page.locator("table").last(), "time");
  assert.deepEqual(times, ["10 ns", "12 ns", "40 ns", "44 ns", ""]);
}

async function extremes(page) {
  const cells = [];
  for (const title of ["Parameter", "Lowest at", "Lowest", "Highest at", "Highest"])
    cells.push((await column(page.locator("table").first(), title))[0]);
  // The medians of 9, 10, 11, 11, 12, 13 and of 39, 40, 41, 43, 44, 45.
  assert.deepEqual(cells, ["N", "1", "11 ticks", "4", "42 ticks"]);
}

visitEach({
  "sweep.html": [plotsAndPoints, numbersInFilter, plotState, extremes],
  "timed.html": [noOverprint, units],
});
