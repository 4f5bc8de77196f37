// The page's data, and the links into it.

/** @type {Page} */
const page = JSON.parse(byId("data").textContent ?? "");

/**
 * @param {string} packed
 * @returns {Promise<LoopDetails[]>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(text).json();
}

class Run {
  /**
   * @param {RunReport} report
   * @param {number} number
   */
  constructor(report, number) {
    this.report = report;
    this.number = number;
    this.name = report.run.name;
    this.parallel = (report.run.threads ?? 1) > 1;
    this.loops = report.rows.map((values, place) => {
      /** @type {Record<string, unknown>} */
      const loop = { place };
      report.columns.forEach((name, at) => (loop[name] = values[at]));
      return /** @type {LoopRow} */ (/** @type {unknown} */ (loop));
    });
    /** @type {Map<Figure, LoopRow>} */
    this.loopAt = new Map(this.loops.map((loop) => [loop.index, loop]));
    /** @type {Map<string | null, LoopRow>} */
    this.loopNamed = new Map(this.loops.map((loop) => [loop.id, loop]));
    /** @type {Map<Figure, FunctionRow>} */
    this.functionAt = new Map(report.functions.map((row) => [row.index, row]));
  }

  /**
   * @param {LoopRow} loop
   * @returns {Promise<LoopDetails>}
   */
  async details(loop) {
    const { chunks, loops_per_chunk: size } = this.report;
    return (await unpack(chunks[Math.floor(loop.place / size)]))[loop.place % size];
  }

  /**
   * `#loops`, or `#loop=ID&run=1`.
   * @param {string} view
   */
  href(view, value = "") {
    const run = runs.length > 1 ? `&run=${this.number}` : "";
    return `#${view}${value && `=${encodeURIComponent(value)}`}${run}`;
  }

  /** @param {LoopRow | undefined} loop */
  link(loop, text = loop?.label ?? "") {
    return loop ? el("a", { href: this.href("loop", loop.id), class: "place" }, text) : text;
  }
}

const runs = page.reports.map((report, number) => new Run(report, number));

/**
 * The run that a row goes by: the reference, or else the first that has it.
 * @param {ComparedRow} row
 */
function namerOf(row) {
  const reference = page.comparison?.reference ?? 0;
  return runs[
    row.runs[reference] === null ? row.runs.findIndex((index) => index !== null) : reference
  ];
}

/** @param {ComparedRow} row */
function loopOf(row, run = namerOf(row)) {
  return run.loopAt.get(row.runs[run.number]);
}

/**
 * The same, with only the findings that every run could have had.
 * @param {ComparedRow} row
 * @param {Run} run
 */
function comparableLoopOf(row, run) {
  const loop = loopOf(row, run);
  const ids = loop?.findings.split(" ").filter((id) => !row.unchecked_findings?.includes(id));
  return loop && { ...loop, findings: ids?.join(" ") ?? "" };
}

/** @param {ComparedRow} row */
function functionOf(row, run = namerOf(row)) {
  return run.functionAt.get(row.runs[run.number]);
}

/**
 * @param {Run} run
 * @param {LoopRow} loop
 */
function comparedRow(run, loop) {
  return page.comparison?.loops.find((row) => row.runs[run.number] === loop.index);
}

/**
 * @param {ComparedRow} row
 * @param {Run} run
 * @returns {Gain}
 */
function gainOf(row, { number }) {
  return {
    time_s: row.time_s[number],
    speedup: row.speedup[number],
    speedup_low: row.speedup_low[number],
    speedup_high: row.speedup_high[number],
    verdict: row.verdict[number],
    inconclusive: row.inconclusive[number],
    efficiency_pct: row.efficiency_pct[number],
  };
}
