// Opens pages in headless Chromium, and fails on any error or request.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** Calls `check` with the page, once it shows its first view. */
async function visit(file, check, options = {}) {
  const executablePath =
    process.env.LOOPREPORT_CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, ...options });
    page.setDefaultTimeout(20_000);
    const address = pathToFileURL(file).href;
    const problems = [];
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("dialog", (dialog) => problems.push(`a dialog: ${dialog.message()}`));
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== address) problems.push(`a request: ${request.url()}`);
    });
    try {
      await page.goto(address);
      await page.waitForSelector("main[data-view]");
      await check(page);
    } finally {
      assert.deepEqual(problems, []);
    }
  } finally {
    await browser.close();
  }
}

/** Gives each check a fresh load of its file, and names all the checks that fail. */
async function visitEach(checksByFile) {
  for (const [file, checks] of Object.entries(checksByFile))
    await visit(file, async (page) => {
      const viewport = page.viewportSize();
      for (const check of checks) {
        await page.setViewportSize(viewport);
        await page.goto("about:blank");
        await page.goto(pathToFileURL(file).href);
        await page.waitForSelector("main[data-view]");
        await check(page).catch((error) => {
          console.error(`${check.name} failed on ${file}:`, error);
          process.exitCode = 1;
        });
      }
    });
}

/** Does `act`, and waits until the page shows that view anew. */
async function leadsTo(page, view, act) {
  await page.$eval("main", (main) => delete main.dataset.view);
  await act();
  await page.waitForSelector(`main[data-view=${view}]`);
}

function openTab(page, title, view = title.toLowerCase()) {
  return leadsTo(page, view, () => page.click(`nav a:text-is("${title}")`));
}

/** The texts of one column of a table. */
async function column(table, title) {
  const titles = await table.locator("th").allTextContents();
  assert.ok(titles.includes(title), `${title} is among ${titles}`);
  return table.locator(`tbody td:nth-child(${titles.indexOf(title) + 1})`).allTextContents();
}

/** The labels and the datasets of each chart in the view. */
function charts(page) {
  return page.$$eval("canvas", (all) =>
    all.map((canvas) => {
      const { labels, datasets } = Chart.getChart(canvas).data;
      return { labels, sets: Object.fromEntries(datasets.map((set) => [set.label, set.data])) };
    }),
  );
}

module.exports = { charts, column, leadsTo, openTab, visit, visitEach };
