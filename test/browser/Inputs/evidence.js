const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { charts, leadsTo, openTab, visitEach } = require("./browser.js");

async function arraysAndCause(page) {
  await leadsTo(page, "loop", () => page.click('tbody a:text-is("app.c:5")'));
  const fact = (name) => page.textContent(`dt:text-is("${name}") + dd`);
  // 1,000 floats.
  assert.match(await fact("Data"), /Few\[I\]: 4\.\d KB, in L1/);
  assert.match(await fact("Cause"), /^fp-reduction-order \((modelled|measured)\): /);
}

async function loopWithoutLoads(page) {
  await openTab(page, "Roofline");
  const { loops } = JSON.parse(readFileSync("p.json"));
  const [{ sets }] = await charts(page);
  assert.equal(sets["app.c:11"][0].y, loops.find((loop) => loop.line === 11).gflops);
  assert.match(await page.textContent("main"), /loads and stores nothing/);
}

async function patchWithGain(page) {
  const { trials } = JSON.parse(readFileSync("tune.json"));
  const { speedup } = trials.find((trial) => trial.diff);
  const patch = page.locator('details:has-text("apply fast.diff")');
  assert.ok((await patch.textContent()).includes(`${speedup.toFixed(2)}× overall`));
  await patch.locator("summary").click();
  assert.equal(await patch.locator(".removed").textContent(), "-volatile int Nap = 30000;\n");
  assert.equal(
    await patch.locator(".added").textContent(),
    "+volatile int Nap = 10000; // <img src=x>\n",
  );
}

visitEach({ "page.html": [arraysAndCause, loopWithoutLoads], "tune.html": [patchWithGain] });
