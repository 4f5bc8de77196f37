// A page of one view.

/**
 * @param {string} title
 * @param {string} version
 * @param {() => Child} content
 */
function startPlainPage(title, version, content) {
  document.title = visible(`${title} – loopreport`);
  fill(byId("subject"), title);
  fill(byId("made-by"), `loopreport ${version}, with Chart.js`);
  byId("tabs").ariaHidden = "true";
  startTables();
  startTooltips();
  followAddress(() => {
    fill(byId("view"), content());
    byId("view").dataset.view = "plain";
    return true;
  });
  // It frees any chart that is not in the document yet.
  startTheme();
}
