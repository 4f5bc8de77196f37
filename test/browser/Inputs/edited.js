const assert = require("node:assert/strict");
const { leadsTo, visitEach } = require("./browser.js");

async function sideBySide(page) {
  await leadsTo(page, "loop", () => page.click('tbody a:text-is("app.c:5")'));
  const marked = async (selector) =>
    (await page.locator(`${selector} code`).allTextContents()).map((text) => text.trim());
  assert.deepEqual(await marked(".source-changes .removed"), ["Other = Value / Step;"]);
  assert.deepEqual(await marked(".source-changes .added"), ["Other = Value * Step;"]);
  const top = async (selector) => (await page.locator(selector).boundingBox()).y;
  assert.equal(await top(".source-changes .removed"), await top(".source-changes .added"));
  assert.match((await marked(".assembly-changes .removed")).join("\n"), /^divsd.*$/);
  assert.match((await marked(".assembly-changes .added")).join("\n"), /^mulsd.*$/);
}

visitEach({ "clang.html": [sideBySide], "gcc.html": [sideBySide] });
