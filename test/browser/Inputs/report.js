const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { column, leadsTo, openTab, visit } = require("./browser.js");

const { loops, leads } = JSON.parse(readFileSync("p.json"));
const label = (loop) => `${loop.file.split("/").pop()}:${loop.line}`;
const dot = loops.find((loop) => loop.line === 16);

async function checkTable(page) {
  await openTab(page, "Loops");
  const table = page.locator("table");
  assert.deepEqual(await column(table, "Loop"), loops.map(label));

  const byIterations = loops.map((loop) => loop.iterations).sort((a, b) => b - a);
  const iterations = async () =>
    (await column(table, "Loop")).map(
      (name) => loops.find((loop) => label(loop) === name).iterations,
    );
  await page.click('th button:text-is("Iterations")');
  assert.deepEqual(await iterations(), byIterations);
  await page.keyboard.press("Enter");
  assert.deepEqual(await iterations(), byIterations.reverse());
  assert.equal(await page.textContent("th[aria-sort=ascending]"), "Iterations");

  await page.keyboard.press("/");
  await page.keyboard.type("SOFTMAX");
  assert.deepEqual(
    (await column(table, "Loop")).sort(),
    [24, 27, 31].map((line) => `attention.c:${line}`),
  );
  await page.check("text=Not vectorized");
  assert.deepEqual((await column(table, "Loop")).sort(), ["attention.c:24", "attention.c:27"]);
  assert.equal(await page.textContent("[role=status]"), `2 of ${loops.length} loops`);
}

async function checkLoop(page) {
  await openTab(page, "Summary");
  await openTab(page, "Loops");
  await page.focus('a:text-is("attention.c:16")');
  await leadsTo(page, "loop", () => page.keyboard.press("Enter"));
  assert.ok(page.url().endsWith(`#loop=${dot.id}`));
  await page.reload();
  await page.waitForSelector("main[data-view=loop]");

  assert.match(await page.textContent(".line.marked >> nth=-1"), /17 *Dot \+= Query\[D\] \* K/);
  assert.ok((await page.locator(".line .hljs-keyword").allTextContents()).includes("for"));
  assert.match(await page.textContent(".margin"), /fp-reduction-order.*#pragma omp simd/);
  // 256 x 256 x 64 x 8 x 16
  assert.equal(await page.textContent('dt:has-text("Iterations") + dd >> nth=1'), "536,870,912");
  const assembly = page.locator(".assembly table");
  assert.equal((await column(assembly, "Instruction")).length, dot.instructions);
  await page.click('summary:has-text("Assembly of") >> nth=1');
  await page.waitForSelector(".assembly >> nth=1");
}

async function checkTooltips(page) {
  assert.equal(
    await page.locator("th button:not([data-tip]), .tiles dt:not(:has([data-tip]))").count(),
    0,
  );
  await page.focus('.term:text-is("GFLOP/s")');
  assert.match(await page.innerText("#tip"), /FLOPs over its time/);
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#tip"));
}

async function checkTree(page) {
  await openTab(page, "Flame graph", "tree");
  const width = async (name) => (await page.locator(`[aria-label="${name}"]`).boundingBox()).width;
  const share = (await width("attention.c:16")) / (await width("attention.c:48"));
  const attend = loops.find((loop) => loop.line === 48);
  assert.ok(Math.abs(share - dot.total_s / attend.total_s) < 0.01);
  await page.click('[aria-label="attention.c:16"]');
  assert.equal(await width("attention.c:16"), await width("whole run"));
  await leadsTo(page, "loop", () => page.click("[role=status] a"));
}

async function main() {
  const lightness = (page) =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  await visit("page.html", async (page) => {
    assert.deepEqual(
      await page.locator(".finding strong").allTextContents(),
      leads.map((lead) => lead.finding),
    );
    assert.match(await page.textContent("summary"), /checks passed/);
    for (const check of [checkTable, checkLoop, checkTooltips, checkTree]) await check(page);
    await openTab(page, "Functions");
    assert.ok((await column(page.locator("table"), "Function")).includes("mixValues"));
    assert.ok((await lightness(page)) > 200);
    await page.click("#theme");
    assert.ok((await lightness(page)) < 50);
  });
  await visit(
    "static.html",
    async (page) => {
      assert.ok((await lightness(page)) < 50);
      assert.deepEqual(await page.locator("nav a").allTextContents(), [
        "Summary",
        "Loops",
        "Functions",
      ]);
      await leadsTo(page, "loop", () => page.click("tbody a"));
      await page.waitForSelector(".assembly");
    },
    { colorScheme: "dark" },
  );
}

main();
