const assert = require("node:assert/strict");
const { charts, column, leadsTo, openTab, visit } = require("./browser.js");

async function checkRoofline(page) {
  await openTab(page, "Roofline");
  const [{ sets }] = await charts(page);
  // One divide for three doubles.
  assert.ok(Math.abs(sets["divide.c:11"][0].x - 1 / 24) < 1e-9);
  const [from, to] = Object.entries(sets).find(([name]) => name.startsWith("DRAM"))[1];
  assert.ok(Math.abs(from.y / from.x - to.y / to.x) < 1e-9, "a level's roof has one bandwidth");
  assert.deepEqual(await column(page.locator("table"), "Loop"), ["divide.c:11"]);

  await leadsTo(page, "loop", () => page.getByRole("link", { name: "divide.c:11" }).click());
  assert.match(await page.textContent("main"), /What limits it.*Limit.*in L1 without divides/);
}

async function checkTrials(page) {
  const changes = await column(page.locator("table"), "Change");
  assert.ok(changes.some((each) => each.startsWith('-I"<img/src=x>"')));
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await page.textContent("main"), /raise --budget/);
}

visit("report.html", checkRoofline).then(() => visit("tune.html", checkTrials));
