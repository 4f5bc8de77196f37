// The tables of one run's loops and functions.

const VECTOR_TIP =
  "How wide its main version is. outer: it holds other loops. calls: it calls some. " +
  "bypassed: most iterations miss its vector code. unrolled, libcall, deleted: no loop is left.";
const FINDINGS_TIP =
  "What holds it back, the most worthwhile first. The loop's page has the fixes.";
const PLACE_TIP =
  "The line of its for, while or do. For a loop of a system header, your line that uses it.";

/** @param {string} vector */
function vectorKind(vector) {
  if (vector.endsWith("wide")) return "good";
  return vector === "no" || vector === "bypassed" ? "warn" : "plain";
}

/** @param {LoopRow | undefined} loop */
function vectorBadge(loop) {
  return !!loop && badge(vectorKind(loop.vector), loop.vector);
}

/** @param {LoopRow | undefined} loop */
function findingBadges(loop, most = Infinity) {
  const ids = loop?.findings ? loop.findings.split(" ") : [];
  return el(
    "span",
    { class: most < Infinity && "badges" },
    ids.slice(0, most).map((id) => badge("plain", id)),
    ids.length > most && term(`+${ids.length - most}`, ids.slice(most).join(", ")),
  );
}

/**
 * The text columns of any table whose rows stand for loops.
 * @template Row
 * @param {(row: Row) => LoopRow | undefined} loopIn
 * @param {Run | ((row: Row) => Run)} owner the run that links lead into
 */
function loopCaptions(loopIn, owner) {
  /** @type {(title: string, tip: string, name: Caption, show?: (row: Row) => Child) => Column<Row>} */
  const column = (title, tip, name, show) =>
    textColumn(title, tip, (row) => loopIn(row)?.[name], show);
  return {
    place: (tip = PLACE_TIP, title = "Loop") =>
      column(title, tip, "label", (row) =>
        (owner instanceof Run ? owner : owner(row)).link(loopIn(row)),
      ),
    function: column("Function", "The function that it is written in.", "function"),
    vector: column("Vector", VECTOR_TIP, "vector", (row) => vectorBadge(loopIn(row))),
    findings: (most = Infinity) =>
      column("Findings", FINDINGS_TIP, "findings", (row) => findingBadges(loopIn(row), most)),
  };
}

/**
 * @param {Run} run
 * @param {boolean} inFull
 * @returns {(Column<LoopRow> | false)[]}
 */
function loopColumns(run, inFull) {
  const modules = new Set(run.loops.map((loop) => loop.module));
  const captions = loopCaptions((/** @type {LoopRow} */ loop) => loop, run);
  const [share, time, ...figures] = metricColumns(metricsAt("loops", [run], inFull));
  // What is wrong comes before the figures, which a narrow window may cut off.
  return [
    captions.place(),
    captions.function,
    share,
    time,
    captions.findings(inFull ? 1 : 2),
    captions.vector,
    ...figures,
    ...(inFull ? metricColumns(metricsAt("loop-vectors", [run])) : []),
    inFull &&
      modules.size > 1 &&
      textColumn("Module", "The program or library.", (loop) => loop.module),
  ];
}

/** @param {number} count */
function leftOutNote(count) {
  const loops = counted(count, "more loop");
  return aside(
    prose(
      page.comparison
        ? `This page leaves out ${loops}. A comparison keeps few of those that were not seen to run; ` +
            "`--function` or `--file` picks others."
        : `Options or the run's config leave out ${loops}.`,
    ),
  );
}

/**
 * @param {Run} run
 * @param {string} filter
 */
function loopsView(run, filter) {
  const hidden = run.report.all_loops - run.loops.length;
  /** @type {[string, (loop: LoopRow) => boolean][]} */
  const switches = [
    ["Innermost", (loop) => loop.innermost],
    ["Not vectorized", (loop) => loop.vectorized === false],
  ];
  if (run.report.summary.samples) switches.push(["Sampled", (loop) => !!loop.samples]);
  const owner = setting("function") ? run.functionAt.get(Number(setting("function"))) : undefined;
  return card(
    owner && ["The loops of ", functionName(owner)],
    table(owner ? loopsIn(run, owner) : run.loops, loopColumns(run, true), {
      noun: "loop",
      filter,
      switches,
    }),
    hidden > 0 && leftOutNote(hidden),
  );
}

/**
 * @param {Run} run
 * @param {FunctionRow} row
 */
function loopsIn(run, row) {
  return row.loops.flatMap((index) => run.loopAt.get(index) ?? []);
}

/**
 * False if the function has no loops.
 * @param {Run} run
 * @param {FunctionRow | undefined} row
 * @param {string} text
 */
function loopsLink(run, row, text) {
  return (
    !!row &&
    loopsIn(run, row).length > 0 &&
    el("a", { href: `${run.href("loops")}&function=${row.index}` }, text)
  );
}

/** @param {Region[]} regions */
function regionsText(regions) {
  return regions
    .map(({ file, first, last }) => `${fileName(file)}:${first}${last > first ? `–${last}` : ""}`)
    .join(", ");
}

/** @param {FunctionRow | undefined} row */
function functionName(row) {
  if (!row) return null;
  return row.name === row.short_name ? row.name : term(row.short_name, row.name);
}

/** @param {FunctionRow | undefined} row */
function functionSource(row) {
  if (!row?.file) return null;
  const place = `${fileName(row.file)}:${row.line}`;
  return row.regions.length
    ? term(place, `Its own lines and those inlined into it: ${regionsText(row.regions)}`)
    : place;
}

/** @param {Run} run */
function functionsView(run) {
  /** @type {(Column<FunctionRow> | false)[]} */
  const columns = [
    textColumn(
      "Function",
      "One that was inlined counts as its caller.",
      (row) => row.name,
      (row) => functionLink(run, row),
    ),
    textColumn(
      "Source",
      "Where its body starts.",
      (row) => row.file && `${row.file}:${row.line}`,
      (row) => functionSource(row),
    ),
    textColumn("Module", "The program or library.", (row) => row.module),
    ...metricColumns(metricsAt("functions", [run])),
    numberColumn(
      "Loops",
      "Those that are written in it or were inlined into it.",
      (row) => loopsIn(run, row).length || null,
      (count, row) => loopsLink(run, row, counted(count, "loop")),
    ),
  ];
  return card(null, table(run.report.functions, columns, { noun: "function" }));
}
