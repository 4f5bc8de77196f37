// What Html.cpp puts in the page. Most names are those of the JSON report, and
// only those that a script names are here: figure() reads the other metrics.

declare const Chart: typeof import("chart.js").Chart;
declare const hljs: {
  configure(options: Record<string, boolean>): void;
  highlight(language: string, code: string, lenient: true): { value: string };
};

/** Null is unknown. */
type Figure = number | null;
type Child = Node | string | null | undefined | false | Child[];

type Caption = "label" | "function" | "vector" | "findings";

interface MetricRow {
  name: string;
  title: string;
  format: keyof typeof FORMATS;
  tip: string;
  traits: string[];
}

interface Page {
  version: string;
  metrics: MetricRow[];
  suppositions: string[];
  reports: RunReport[];
  comparison: Comparison | null;
}

interface Spread {
  min_s: number;
  max_s: number;
  times_s: number[];
  outliers: number[];
  histogram: number[];
}

interface RunReport {
  run: {
    name: string;
    command: string | null;
    part: string | null;
    profile: string | null;
    host: string | null;
    cpu: string | null;
    wall_s: Figure;
    cpu_s: Figure;
    processes: Figure;
    threads: Figure;
    repeats: Figure;
    region_of_interest: boolean;
    builds: { module: string; compiler: string | null; flags: string | null }[];
    stability: Spread | null;
  };
  summary: {
    loops_s: Figure;
    innermost_s: Figure;
    wait_s: Figure;
    samples: Figure;
    sample_rate_hz: Figure;
    balance_pct: Figure;
    balance_speedup: Figure;
    categories_s: Record<string, Figure>;
    counters: Record<string, Figure>;
    counter_ratios: Record<string, Figure>;
    speedups: Record<string, { speedup: number } | null>;
  };
  checks: { id: string; passed: boolean; message: string }[];
  threads: RunWorker[];
  ranks: RunWorker[];
  /** Each row has the values of a LoopRow, in the order of the columns. */
  columns: string[];
  rows: unknown[][];
  all_loops: number;
  calibrated: string | null;
  roofs: Roofs[];
  placed: Placed[];
  /** Each is zlib and base64 around the JSON of so many LoopDetails. */
  chunks: string[];
  loops_per_chunk: number;
  spreads: LoopSpread[];
  functions: FunctionRow[];
  leads: (Finding & { loop?: number; function?: number })[];
  library_calls: LibraryCall[];
  /** In preorder. */
  flame: FlameNode[];
}

interface Roofs {
  threads: number;
  peaks: Record<string, number>;
  /** L1 first. */
  bandwidths: Record<string, number>;
}

interface Placed {
  loop: number;
  intensity: Figure;
  rate: number;
  integer: boolean;
  threads: number;
}

interface LoopSpread {
  loop: number;
  counts_vary: boolean;
  stability: Spread;
}

interface RunWorker {
  thread?: number;
  rank: number;
  host: string | null;
  cpus: number[];
  cpu_s: number;
  work_s: Figure;
  loops_s: Figure;
  wait_s: Figure;
  unsampled_s: Figure;
  off_cpu_s: Figure;
  hottest_loop: string | null;
}

interface LoopRow {
  id: string;
  module: string | null;
  innermost: boolean;
  vectorized: boolean | null;
  coverage_pct: Figure;
  wall_s: Figure;
  samples: Figure;
  /** What other parts of the data call it. */
  index: number;
  /** Among the rows. */
  place: number;
  label: string;
  function: string;
  vector: string;
  /** Ids, with spaces between. */
  findings: string;
}

interface Region {
  file: string;
  first: number;
  last: number;
}

interface FunctionRow {
  index: number;
  name: string;
  short_name: string;
  module: string | null;
  file: string | null;
  line: Figure;
  regions: Region[];
  /** The index of each loop that is written in it or was inlined into it. */
  loops: number[];
  callers: Caller[];
  /** If its time is in no loop: like a chunk, of one LoopDetails. */
  body?: string;
}

interface LibraryCall extends Place {
  function: string | null;
  called: string;
  coverage_pct: number;
  advice: string | null;
}

interface FlameNode {
  kind: "call" | "inlined" | "loop";
  /** Of its loop, or of the function that is called. */
  index: Figure;
  depth: number;
  label: string;
  /** Only a loop has these two. */
  function?: string;
  vector?: string;
  self_s: number;
  total_s: number;
}

interface Place {
  file: string | null;
  line: Figure;
}

interface Finding extends Place {
  id: string;
  message: string;
  advice: string;
  speedup: Figure;
  program_speedup: Figure;
  speedup_from_dram: Figure;
  basis: "measured" | "modelled";
  upper_bound: boolean;
  minor: boolean;
}

interface Instruction extends Place {
  offset: number;
  text: string;
  samples: number;
  latency: Figure;
  pressure: Figure;
  notes: string[];
}

/** Its place is the innermost one outside system headers. */
interface SampledInstruction extends Place {
  samples: number;
  /** The text at that place. */
  source: string;
  /** Its line in each function that was inlined there, the outermost first. */
  frames: (Place & { function: string })[];
  /** The index of the frame that the loop is written in. */
  loop_depth: number;
}

interface Version {
  kind: string;
  also_fallback: boolean;
  function: string | null;
  inlined_at: Place[];
  instructions: Figure;
  assembly?: Instruction[];
}

interface Caller extends Place {
  function: string | null;
  self_s: Figure;
  entries: Figure;
  iterations: Figure;
}

interface LoopDetails extends Place {
  id: string;
  module: string | null;
  samples: Figure;
  parent: string | null;
  function: string | null;
  compiler: string | null;
  regions: Region[];
  uncounted_reason: string | null;
  counts_vary: boolean | null;
  strides: Record<string, number> | null;
  mix: Record<string, number> | null;
  counters: Record<string, Figure>;
  counter_ratios: Record<string, Figure>;
  callers: Caller[];
  callees: { name: string; time_s: number }[];
  by_thread: { thread: number; self_s: number }[] | null;
  remarks: (Place & { message: string })[] | null;
  findings: Finding[];
  versions: Version[];
  stability: Spread | null;
  evidence: { label: string; lines: string[] }[];
  sampled: SampledInstruction[];
  source: string[];
  first_line: number;
  noun: "loop" | "function";
  no_source: string;
}

/** A run against the reference. */
interface Gain {
  time_s: Figure;
  speedup: Figure;
  speedup_low: Figure;
  speedup_high: Figure;
  verdict: "same" | "faster" | "slower" | null;
  inconclusive: boolean | null;
  efficiency_pct: Figure;
}

/** Each array has a value for each run; `runs` has indices. */
type ComparedRow = { [Key in keyof Gain]: Gain[Key][] } & {
  runs: Figure[];
  unchecked_findings?: string[];
};
type ComparedLoop = ComparedRow & { changes: { message: string }[][] };
type ComparedFunction = ComparedRow & { inlined_into: string[][] };

interface Contender extends Gain {
  build: string;
  threads: number;
  busiest_thread: { wait_s: Figure; off_cpu_s: Figure };
  causes: {
    kind: "loop" | "waiting" | "off-cpu";
    loop: Figure;
    from_s: number;
    to_s: number;
    why: string;
  }[];
  unexplained_s: number;
}

interface Comparison {
  reference: number;
  warnings: string[];
  method: string;
  answers: string[];
  cpu_answers: string[];
  runs: Contender[];
  loops: ComparedLoop[];
  more_loops: number;
  functions: ComparedFunction[];
}

interface Column<Row> {
  title: string;
  tip: string;
  /** What it sorts by; null goes last. */
  value(row: Row): number | string | null | undefined;
  show(row: Row): Child;
  /** Text is aligned left, sorts from A, and is what the filter looks in. */
  text?: boolean;
  /** For a number that the filter finds: its text, which a unit may follow. */
  exact?(row: Row): string;
  /** For numbers that are aligned left all the same. */
  left?: boolean;
}

interface Metric {
  title: string;
  tip: string;
  format(value: number): string;
}

type SweepCell = number | string | number[] | null;
type SweepPoint = Record<string, SweepCell>;

interface Sweep {
  version: string;
  name: string;
  description: string;
  columns: { name: string; role: "parameter" | "implied" | "result" | "detail" }[];
  points: SweepPoint[];
  facts: Record<string, string>;
  extremes: ({ name: string } & Record<"lowest" | "highest", { value: string; median: number }>)[];
  summary: {
    measure: string;
    verdict: string;
    noise_pct: Figure;
    parameters: { name: string; explains_pct: number; significant: boolean }[];
  };
}

interface Judgement {
  median: Figure;
  relative: Figure;
  verdict: "regressed" | "failed" | "missing" | "improved" | "same" | "skipped";
  new: boolean;
  inconclusive: boolean;
  limit_pct: Figure;
}

interface Benchmark {
  name: string;
  group: string | null;
  unit: string;
  better: string | null;
  skip_message: string | null;
  status: string;
  median: Figure;
  error_pct: Figure;
  samples: number[];
  command: string;
  env: Record<string, string>;
  output: string;
  baselines: Record<string, Judgement>;
}

interface BenchRun {
  version: string;
  date: string;
  origin: string;
  method: string;
  outcomes: string[];
  warnings: string[];
  notices: { verdict: string; text: string; causes: string[] }[];
  groups: {
    name: string | null;
    baselines: Record<string, { relative: Figure; matched: number }>;
  }[];
  benchmarks: Benchmark[];
  history: { name: string; runs: { date: string; origin: string; figures: number[][] }[] }[];
}

interface TuneTrial extends Place {
  kind: "flags" | "pragma" | "edit";
  loop_changes: (Place & {
    function: string;
    before_s: number;
    after_s: number;
    why: string | null;
  })[];
  change: string;
  flags: string | null;
  speedup: Figure;
  speedup_low: Figure;
  speedup_high: Figure;
  loop_speedup: Figure;
  estimated_loop_speedup: Figure;
  verdict: string;
  inconclusive: boolean;
  runs: number;
  recommended: boolean;
  note: string | null;
  diff: string | null;
  safety: string | null;
  assumes: string | null;
}

interface Tuning {
  version: string;
  build: string;
  command: string;
  answer: string;
  loop_gains: string;
  method: string;
  warnings: string[];
  steps: { where: string; paste: string; notes: string[] }[];
  trials: TuneTrial[];
  not_rewritten: (Place & { function: string; reason: string })[];
}
