const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { charts, column, leadsTo, openTab, visitEach } = require("./browser.js");

const { ranks, loops } = JSON.parse(readFileSync("p.json"));
const fact = (page, name) => page.textContent(`dt:has(:text-is("${name}")) + dd`);

async function rankTimes(page) {
  await openTab(page, "Threads");
  const [{ labels, sets }] = await charts(page);
  assert.deepEqual(labels, ["rank 0", "rank 1"]);
  assert.deepEqual(sets["in loops"], [ranks[0].loops_s, ranks[1].loops_s]);
  assert.ok(sets["in loops"][1] > sets["in loops"][0]);
  assert.deepEqual(await column(page.locator("table").first(), "Hottest loop"), [
    "workers.c:46",
    "workers.c:46",
  ]);
}

async function balance(page) {
  await openTab(page, "Threads");
  const work = ranks.map((rank) => rank.cpu_s - rank.wait_s);
  const expected = (100 * (work[0] + work[1])) / 2 / Math.max(...work);
  assert.ok(Math.abs(parseFloat(await fact(page, "Balance")) - expected) < 2, `${expected}`);
}

async function counters(page) {
  assert.equal(parseFloat(await fact(page, "ipc")), 2);
  await leadsTo(page, "loop", () => page.click('tbody a:text-is("workers.c:46")'));
  assert.equal(parseFloat(await fact(page, "ipc")), 2);
  const [, amount, prefix] = /^([\d.]+)([MG])$/.exec(await fact(page, "PAPI_TOT_CYC"));
  const seconds = (amount * (prefix === "G" ? 1e9 : 1e6)) / 3e9;
  assert.ok(Math.abs(seconds / loops[0].self_s - 1) < 0.1);
}

visitEach({ "page.html": [rankTimes, balance, counters] });
