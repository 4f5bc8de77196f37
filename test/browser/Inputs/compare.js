const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { charts, column, leadsTo, openTab, visit } = require("./browser.js");

async function checkComparison(page) {
  assert.match(
    await page.textContent(".answer"),
    /^vector is [\d.]+x faster.*app\.c:13 in add.*now vectorized, 8 wide/,
  );
  assert.deepEqual((await charts(page))[0].labels, ["scalar", "vector"]);

  const loops = page.locator('.card:has(h2:text-is("Loops"))');
  await loops.locator("input[type=search]").fill("extra");
  assert.deepEqual(await column(loops, "scalar"), ["absent"]);
  await loops.locator("input[type=search]").fill("app.c:13");
  await loops.locator("select").selectOption("Vector");
  assert.deepEqual(
    [await column(loops, "scalar"), await column(loops, "vector")],
    [["no"], ["8 wide"]],
  );
  const functions = page.locator('.card:has(h2:text-is("Functions"))');
  await functions.locator("input[type=search]").fill("add");
  assert.deepEqual(await column(functions, "vector"), ["inlined"]);

  await leadsTo(page, "loop", () => page.click(".answer a"));
  assert.deepEqual(await column(page.locator("table").first(), "Place"), ["app.c:13", "app.c:14"]);
  await leadsTo(page, "loop", () => page.selectOption("#run", "vector"));
  assert.match(await page.textContent("h1"), /^app\.c:14 in add 8 wide$/);
}

async function checkScaling(page) {
  const { loops, runs } = JSON.parse(readFileSync("scaling.json"));
  const parallel = loops.find((row) => row.line === 13);
  await openTab(page, "Scaling");
  const [speedup, efficiency] = await charts(page);
  assert.deepEqual(
    speedup.sets["paced.c:13"],
    parallel.speedup.map((y, run) => ({ x: run + 1, y })),
  );
  assert.deepEqual(
    speedup.sets.ideal,
    [1, 2].map((x) => ({ x, y: x })),
  );
  assert.equal(efficiency.sets["paced.c:13"][1].y, parallel.efficiency_pct[1]);

  await openTab(page, "Stability");
  const [histogram, repeats] = await charts(page);
  assert.deepEqual(histogram.sets.runs, runs[0].stability.histogram);
  assert.deepEqual(repeats.sets.seconds, runs[0].stability.times_s);

  await leadsTo(page, "stability", () => page.selectOption("#run", "two"));
  await openTab(page, "Threads");
  assert.deepEqual((await charts(page))[0].labels, ["thread 0", "thread 1"]);
  await leadsTo(page, "loop", () => page.click('a:text-is("paced.c:13")'));
  assert.deepEqual(
    (await charts(page))[0].sets.time,
    parallel.runs[1].by_thread.map((each) => each.self_s),
  );
}

visit("compare.html", checkComparison).then(() => visit("scaling.html", checkScaling));
