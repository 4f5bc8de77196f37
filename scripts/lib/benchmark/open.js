// Prints the most milliseconds that a page takes to show its table of loops,
// and what the table says of its rows.

const { visit } = require("../../../test/browser/Inputs/browser.js");

visit(process.argv[2], async (page) => {
  await page.click('nav a:text-is("Loops")');
  let most = 0;
  for (let round = 0; round < 5; ++round) {
    const start = Date.now();
    await page.reload();
    await page.waitForSelector("main[data-view=loops] tbody a");
    most = Math.max(most, Date.now() - start);
  }
  console.log(most, await page.textContent("[role=status]"));
});
