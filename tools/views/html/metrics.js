// The title, tooltip and format of each figure, by its name in the data.

/**
 * @param {string} title
 * @param {(value: number) => string} format
 * @param {string} tip
 * @returns {Metric}
 */
function metric(title, format, tip) {
  return { title, format, tip };
}

// prettier-ignore
const METRICS = {
  coverage_pct: metric("Self", percentage, "Its share of all CPU time. A loop's includes what it calls, but not other loops."),
  max_thread_s: metric("Time", sampledTime, "Its own time, on the slowest thread. A dash means that no sample fell there."),
  max_thread_total_s: metric("Total", sampledTime, "Its time with the loops and functions inside it, on the busiest thread."),
  wall_s: metric("Mean time", sampledTime, "Its share of the CPU time, times the CPU time of the busiest thread."),
  total_wall_s: metric("Mean total", sampledTime, "Its share of the CPU time with its callees, times the CPU time of the busiest thread."),
  self_error_s: metric("Uncertainty", duration, "Two standard errors of its own time over all threads, from sampling alone."),
  samples: metric("Samples", grouped, "The samples that its own time rests on. Under 100, times and rates are rough."),
  threads: metric("Threads", grouped, "How many threads were sampled in it."),
  imbalance: metric("Imbalance", factor, "The slowest thread's time over the mean, idle threads included."),
  deviation_s: metric("Deviation", duration, "The standard deviation of its own time over the threads."),
  deviation_coverage_pct: metric("Deviation %", percentage, "The standard deviation, over the threads, of its share of each one's time."),
  entries: metric("Entries", grouped, "How often it started and ran at least one iteration. Exact."),
  iterations: metric("Iterations", scaled, "Source iterations, however vectorized or unrolled. Exact."),
  per_entry: metric("Per entry", scaled, "Mean iterations each time that it starts."),
  iterations_per_trip: metric("Step", grouped, "Source iterations in one pass through this code."),
  flops: metric("FLOPs", scaled, "Floating-point operations in its own body, per lane; a fused multiply-add is 2. Exact."),
  bytes: metric("Bytes", scaled, "What its own loads and stores move, spills aside. It is not DRAM traffic."),
  gflops: metric("GFLOP/s", digits, "Its own FLOPs over its time, all threads together. It needs 16 samples."),
  gops: metric("GOP/s", digits, "Its packed integer operations over its time. It needs 16 samples."),
  gbytes_per_s: metric("GB/s", digits, "Its bytes over its time. It needs 16 samples."),
  lanes: metric("Lanes", grouped, "How many elements one vector instruction works on."),
  vector_ratio_pct: metric("Packed", percentage, "Packed instructions, of those that could be: arithmetic, loads and stores of data."),
  vector_length_use_pct: metric("Width used", percentage, "The mean bits that those instructions use, of the CPU's widest vector."),
  paths: metric("Paths", scaled, "Paths through its body, with an inner loop as one step."),
  instructions: metric("Instructions", grouped, "In this version, without those of inner loops."),
  modelled_cycles: metric("Modelled cycles", digits, "Per iteration, with all data in L1. An estimate, from LLVM's model of the CPU."),
  modelled_cycles_per_trip: metric("Cycles", digits, "Modelled, for one pass through this code, with all data in L1."),
  measured_cycles: metric("Measured cycles", digits, "Per iteration: its own time less that of its calls. It needs 16 samples."),
  self_s: metric("Time", sampledTime, "CPU time, over all threads."),
  cpu_s: metric("CPU time", duration, "What the kernel reports."),
  loops_s: metric("In loops", sampledTime, "CPU time in loops and what they call."),
  wait_s: metric("Waiting", sampledTime, "CPU time in MPI, in OpenMP's waits and in spin loops."),
  off_cpu_s: metric("Off CPU", duration, "Time asleep, blocked or waiting for a core."),
  balance_pct: metric("Balance", percentage, "The mean thread's working time over the busiest one's."),
  median_s: metric("Median", sampledTime, "Over the repeats."),
  min_s: metric("Min", sampledTime, "The least of the repeats."),
  max_s: metric("Max", sampledTime, "The greatest of the repeats."),
  spread_pct: metric("Spread", percentage, "Max less Min, over the median."),
  efficiency_pct: metric("Efficiency", percentage, "The speed-up over the ratio of the numbers of threads."),
};

/** @typedef {keyof typeof METRICS} MetricName */
/** @typedef {{[Name in MetricName]?: Figure}} Figures */

/** @type {MetricName[]} */
const RATES = ["gflops", "gops", "gbytes_per_s", "measured_cycles"];

/**
 * A rate over fewer than 16 samples could be out by half.
 * @param {Figures | undefined} figures
 * @param {MetricName} name
 */
function figure(figures, name) {
  if (RATES.includes(name) && (figures?.samples ?? 0) < 16) return null;
  return figures?.[name] ?? null;
}

/**
 * @param {Figures | undefined} figures
 * @param {MetricName} name
 */
function showFigure(figures, name) {
  const value = figure(figures, name);
  const rough = (value ?? 0) >= 0.001 && RATES.includes(name) && (figures?.samples ?? 0) < 100;
  return (rough ? "~" : "") + known(value, METRICS[name].format);
}

/**
 * @template Row
 * @param {MetricName} name
 * @param {(row: Row) => Figures | undefined} figuresOf
 * @returns {Column<Row>}
 */
function metricColumn(name, figuresOf) {
  return {
    ...METRICS[name],
    value: (row) => figure(figuresOf(row), name),
    show(row) {
      const text = showFigure(figuresOf(row), name);
      const value = figure(figuresOf(row), name);
      if (name === "coverage_pct" && value) return meter(text, value / 100);
      return value === null ? el("span", { class: "muted" }, text) : text;
    },
  };
}

/**
 * @param {MetricName[]} names
 * @returns {Column<Figures>[]}
 */
function metricColumns(...names) {
  return names.map((name) => metricColumn(name, (row) => row));
}

/**
 * A row of large numbers, without those that are unknown.
 * @param {[Metric, Figure | undefined][]} items
 */
function tiles(items) {
  return el(
    "dl",
    { class: "tiles" },
    items.map(
      ([{ title, tip, format }, value]) =>
        typeof value === "number" &&
        el("div", {}, el("dt", {}, term(title, tip)), el("dd", {}, format(value))),
    ),
  );
}
