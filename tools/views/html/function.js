// One function in full, and the user's lines whose time is in libraries.

/**
 * @param {Run} run
 * @param {FunctionRow | undefined} row
 */
function functionLink(run, row) {
  return !!row && el("a", { href: run.href("code", String(row.index)) }, functionName(row));
}

/** @param {LoopDetails} body */
function bodyCard(body) {
  const [code] = body.versions;
  const cycles = figure(code, "modelled_cycles_per_trip");
  return card(
    "Its code",
    facts([
      [
        term("Mix", "Its instructions, outside any loop."),
        nonZero(body.mix, (name, count) => `${name.replaceAll("_", " ")} ${count}`),
      ],
      [
        term("Model", "Along its main path, with its data in L1 and its callees left out."),
        cycles !== null && `about ${digits(cycles)} cycles per call`,
      ],
    ]),
    code.assembly && assemblyListing(code.assembly, "assembly"),
  );
}

/**
 * @param {Run} run
 * @param {string} index
 */
async function functionView(run, index) {
  const row = run.functionAt.get(Number(index));
  if (!row) return warning(`this report has no function with the number ${index}.`);
  const [body] = row.body ? await unpack(row.body) : [];
  const loops = loopsIn(run, row);
  return [
    el("h1", {}, functionName(row), " ", el("span", { class: "muted" }, functionSource(row))),
    tiles(metricsAt("functions", [run]).map((name) => [METRICS[name], figure(row, name)])),
    body && card("Source and findings", sourceListing(body)),
    callersCard(row),
    loops.length > 0 && card("Its loops", table(loops, loopColumns(run, false), { key: "loops" })),
    body && bodyCard(body),
  ];
}

/** @param {RunReport} report */
function librariesCard({ library_calls: all }) {
  const calls = all.filter((call) => call.coverage_pct >= 1);
  /** @type {Column<LibraryCall>[]} */
  const columns = [
    textColumn("Your line", "The nearest line of your own on the stack.", placeText),
    textColumn("Function", "The function that holds that line.", (call) => call.function),
    textColumn("Calls", "The library's function.", (call) => call.called),
    numberColumn(
      "Share",
      "Of the CPU time.",
      (call) => call.coverage_pct,
      (share) => meter(percentage(share), share / 100),
    ),
  ];
  const advice = new Map(
    calls.flatMap((call) => (call.advice ? [[call.advice, call.called]] : [])),
  );
  return (
    calls.length > 0 &&
    card(
      "Time in libraries",
      table(calls, columns, { key: "libraries" }),
      [...advice].map(([words, called]) => el("p", {}, `For ${called}: `, prose(words), ".")),
    )
  );
}
