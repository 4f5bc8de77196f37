const assert = require("node:assert/strict");
const { column, leadsTo, openTab, visitEach } = require("./browser.js");

const cardTitled = (page, title) => page.locator(`.card:has(h2:text-is("${title}"))`);

async function leadOfFunction(page) {
  const lead = page.locator('.finding:has(a:has-text("apply"))');
  assert.match(await lead.textContent(), /may-alias.*on this function.*declare Out as __restrict/s);
  await leadsTo(page, "code", () => lead.locator("a").click());
  assert.match(await page.textContent(".source .line.marked"), /ROW\(0\) ROW\(1\)/);
  assert.deepEqual(await column(cardTitled(page, "Called from"), "Call"), ["app.cpp:11"]);
  // 16 statements load 6 elements each, but three of them name one twice.
  // Of the 93 loads, 16 are the first of their element.
  const notes = await column(cardTitled(page, "Its code"), "Notes");
  assert.equal(notes.filter((note) => note === "again").length, 77);
}

async function functionWithLoops(page) {
  await openTab(page, "Functions");
  await leadsTo(page, "code", () => page.click('tbody a:text-is("main")'));
  assert.ok((await column(cardTitled(page, "Its loops"), "Loop")).includes("app.cpp:10"));
  assert.equal(await cardTitled(page, "Its code").count(), 0);
}

async function libraries(page) {
  const card = cardTitled(page, "Time in libraries");
  assert.equal((await column(card, "Your line"))[0], "app.cpp:16");
  assert.match((await column(card, "Calls"))[0], /^std::sort/);
}

visitEach({ "report.html": [leadOfFunction, functionWithLoops, libraries] });
