// What each thread and rank did with its time.

/** @param {RunWorker} worker */
function workerName({ thread, rank }) {
  return thread === undefined ? `rank ${rank}` : `thread ${thread}`;
}

/**
 * @param {Run} run
 * @param {RunWorker[]} workers
 * @param {string} noun
 */
function workersCard(run, workers, noun) {
  /** @type {[string, string, (worker: RunWorker) => Figure][]} */
  const parts = [
    ["in loops", "series-0", (worker) => worker.loops_s],
    [
      "other work",
      "series-2",
      (worker) => Math.max(0, (worker.work_s ?? 0) - (worker.loops_s ?? 0)),
    ],
    ["waiting", "series-1", (worker) => worker.wait_s],
    ["not sampled", "muted", (worker) => worker.unsampled_s ?? worker.cpu_s],
    ["off the CPU", "rest", (worker) => worker.off_cpu_s],
  ];
  const ranks = run.report.ranks.length > 1;
  /** @param {RunWorker} worker */
  const hottest = (worker) => run.loopNamed.get(worker.hottest_loop);
  /** @type {(Column<RunWorker> | false)[]} */
  const columns = [
    textColumn("Name", "Threads are numbered through all processes.", workerName),
    ranks &&
      noun === "thread" &&
      textColumn("Rank", "Its process.", (worker) => String(worker.rank)),
    ranks && textColumn("Host", "Where it ran.", (worker) => worker.host),
    textColumn("CPU", "Where it was last sampled.", (worker) => worker.cpus.join(", ")),
    ...metricColumns(metricsWith("workers")),
    loopCaptions(hottest, run).place("The loop with most of its time.", "Hottest loop"),
  ];
  return card(
    `Time by ${noun}`,
    stackedBars(
      `The time of each ${noun}; the table below has the figures`,
      workers.map(workerName),
      parts.map(([name, colour, seconds]) => ({ name, colour, seconds: workers.map(seconds) })),
    ),
    table(workers, columns, { noun: workers.length > 16 ? noun : undefined }),
  );
}

/** @param {Run} run */
function threadsView(run) {
  const { threads, ranks, summary } = run.report;
  const balanced = "How much faster the run would be if all threads had equal work.";
  return [
    tiles([
      [METRICS.run_balance_pct, summary.balance_pct],
      [metric("If balanced", factor, balanced), summary.balance_speedup],
    ]),
    ranks.length > 1 && workersCard(run, ranks, "rank"),
    (ranks.length === 1 || threads.length > ranks.length) && workersCard(run, threads, "thread"),
  ];
}
