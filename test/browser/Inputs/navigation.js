const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { column, leadsTo, openTab, visitEach } = require("./browser.js");

const { loops } = JSON.parse(readFileSync("p.json"));
const reload = (page, view) => leadsTo(page, view, () => page.reload());
const scrolled = (page) => page.evaluate(() => window.scrollY);

async function tableState(page) {
  const state = async () => ({
    filter: await page.inputValue("input[type=search]"),
    innermost: await page.isChecked("text=Innermost"),
    sorted: await page.locator("th[aria-sort=descending]").allTextContents(),
    rows: await column(page.locator("table"), "Function"),
    place: await scrolled(page),
  });
  await openTab(page, "Loops");
  await page.fill("input[type=search]", "idle has_");
  await page.check("text=Innermost");
  for (let turn = 0; turn < 2; ++turn) await page.click('th button:text-is("Function")');
  await page.click("text=Show more");
  const link = page.locator("tbody a").nth(150);
  await link.scrollIntoViewIfNeeded();
  const before = await state();
  assert.equal(before.rows.length, 200);
  assert.match(before.rows[0], /_249$/);
  assert.ok(before.place > 2000);

  await leadsTo(page, "loop", () => link.click());
  assert.equal(await scrolled(page), 0);
  await leadsTo(page, "loops", () => page.goBack());
  assert.deepEqual(await state(), before);

  // As someone who is sent the address sees it.
  const address = page.url();
  await page.goto("about:blank");
  await page.goto(address);
  await page.waitForSelector("main[data-view=loops]");
  assert.deepEqual(await state(), before);
}

async function zoom(page) {
  await leadsTo(page, "tree", () => page.click('nav a[href="#tree"]'));
  const label = `many.c:${loops.find((loop) => loop.function === "sum").line}`;
  await page.click(`[aria-label="${label}"]`);
  await leadsTo(page, "loop", () => page.click("[role=status] a"));
  await leadsTo(page, "tree", () => page.goBack());
  assert.equal(await page.getAttribute("main [aria-current]", "aria-label"), label);
}

async function theme(page) {
  for (const expected of ["dark", "light"]) {
    await page.click("#theme");
    await reload(page, "summary");
    assert.equal(await page.getAttribute("html", "data-theme"), expected);
  }
}

async function findingsInSight(page) {
  await openTab(page, "Loops");
  for (const width of [1920, 1024]) {
    await page.setViewportSize({ width, height: 800 });
    const cell = await page.locator('th:has-text("Findings")').boundingBox();
    const frame = await page.locator(".scroller").boundingBox();
    assert.ok(cell.x + cell.width <= frame.x + frame.width + 1, `at ${width}`);
  }
}

async function titlesInSight(page) {
  await openTab(page, "Loops");
  await page.evaluate(() => window.scrollTo(0, 1500));
  await page.waitForFunction(() => document.elementFromPoint(100, 10).closest("thead"));
}

async function longAssembly(page) {
  const tail = loops.find((loop) => loop.function === "tail");
  await leadsTo(page, "loop", () => page.click(`tbody a:text-is("many.c:${tail.line}")`));
  const listed = await column(page.locator(".assembly table"), "Instruction");
  assert.equal(listed.filter((text) => text.startsWith("nop")).length, 300);
  assert.ok(listed.findIndex((text) => text.startsWith("div")) >= 300);
}

async function rooflineHint(page) {
  await openTab(page, "Roofline");
  assert.match(await page.textContent("main"), /Run loopreport calibrate/);
}

const loopsCard = (page) => page.locator('.card:has(h2:text-is("Loops"))');

async function showKeepsSwitch(page) {
  await loopsCard(page).getByLabel("Faster or slower").check();
  await loopsCard(page).locator("select").selectOption("Iterations");
  assert.ok(await loopsCard(page).getByLabel("Faster or slower").isChecked());
  await reload(page, "compare");
  assert.equal(await loopsCard(page).locator("select").inputValue(), "Iterations");
}

async function idleLoopsLeftOut(page) {
  assert.match(await loopsCard(page).locator("[role=status]").textContent(), /^103 loops/);
  assert.match(await loopsCard(page).textContent(), /leaves out 150 more loops/);
}

async function idleLoopPicked(page) {
  assert.match((await column(loopsCard(page), "Function")).join(), /^\w+_249$/);
}

visitEach({
  "page.html": [
    tableState,
    zoom,
    theme,
    findingsInSight,
    titlesInSight,
    longAssembly,
    rooflineHint,
  ],
  "compare.html": [showKeepsSwitch, idleLoopsLeftOut],
  "picked.html": [idleLoopPicked],
});
