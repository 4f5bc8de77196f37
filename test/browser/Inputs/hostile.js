const assert = require("node:assert/strict");
const { readFileSync, writeFileSync } = require("node:fs");
const markdown = require("markdown-it")({ html: true, linkify: true });
const { leadsTo, visit } = require("./browser.js");

const NAME = '<img src=x onerror=alert(1)>|*b*`c`[d](e)@f;"&amp;\\x1b\\xff\\xe2\\x80\\xae';
const COMMENT = "//</pre></details></script><img onerror=alert(2)>```";

async function checkPage(page) {
  const tabs = await page.locator("nav a").evaluateAll((all) => all.map((tab) => tab.hash));
  assert.ok(tabs.length >= 6);
  for (const hash of tabs.reverse()) {
    const view = hash.match(/\w+/)[0];
    await leadsTo(page, view, () => page.click(`nav a[href="${hash}"]`));
    // Without a calibration, the roofline has no loops.
    if (view !== "roofline")
      assert.ok((await page.textContent("main")).includes(NAME), `${view} shows the name`);
    assert.equal(await page.locator("img, i, main script").count(), 0);
  }
  await leadsTo(page, "loop", () => page.click('tbody a:has-text(".c:6")'));
  assert.ok((await page.textContent(".source")).includes(COMMENT));
  assert.ok((await page.textContent("h1")).startsWith(`${NAME}.c:6 in sum`));
  assert.equal(await page.locator("img, i, main script").count(), 0);
}

/** As an independent reader of Markdown takes it. */
function checkMarkdown(file, wanted) {
  writeFileSync(
    `${file}.html`,
    `<meta charset=utf-8><main data-view>${markdown.render(readFileSync(file, "utf8"))}</main>`,
  );
  return visit(`${file}.html`, async (page) => {
    assert.equal(await page.locator("a, b, em, i, img, script").count(), 0);
    const cells = (await page.locator("td").allTextContents()).map((text) =>
      text.replaceAll("\u2060", ""),
    );
    assert.ok(cells.includes(`${NAME}.c:6`), cells.join("\n"));
    const linkable = await page.$eval("main", (main) => {
      const copy = main.cloneNode(true);
      copy.querySelectorAll("pre, code").forEach((each) => each.remove());
      return copy.textContent;
    });
    assert.doesNotMatch(linkable, /@f/);
    assert.ok((await page.textContent("details")).includes(wanted));
  });
}

async function main() {
  await visit("report.html", checkPage);
  await visit("compare.html", checkPage);
  await checkMarkdown("report.md", COMMENT);
  const advice = readFileSync("report.md.html", "utf8");
  assert.ok(advice.includes("<code>#pragma omp simd reduction(+:Sum)</code>"));
  await checkMarkdown("compare.md", "reference");
}

main();
