// What Html.cpp puts in the page. Most names are those of the JSON report, and
// only those that a script names are here.

declare const Chart: typeof import("chart.js").Chart;
declare const hljs: {
  configure(options: Record<string, boolean>): void;
  highlight(language: string, code: string, lenient: true): { value: string };
};

/** Null is unknown. */
type Figure = number | null;
type Child = Node | string | null | false | Child[];

type Trait =
  | "loops"
  | "loop-vectors"
  | "by-run"
  | "tile"
  | "fact"
  | "versions"
  | "across-runs"
  | "scripts"
  | "if-parallel"
  | "if-in-full"
  | "if-any"
  | "rate";

interface MetricRow {
  name: string;
  title: string;
  format: keyof typeof FORMATS;
  tip: string;
  traits: Trait[];
}

interface Page {
  version: string;
  metrics: MetricRow[];
  reports: RunReport[];
  comparison: Comparison | null;
}

interface Spread {
  median_s: number;
  min_s: number;
  max_s: number;
  spread_pct: Figure;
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
    outside_s: Figure;
    wait_s: Figure;
    unsampled_s: Figure;
    samples: Figure;
    sample_rate_hz: Figure;
    balance_pct: Figure;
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
  leads: (Finding & { loop: number })[];
  /** In preorder. */
  tree: TreeNode[];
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
  roof: string;
  roof_pct: number;
  top_roof: string;
  headroom: number;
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

/** The figures that both a loop and a function have. */
interface Timed {
  coverage_pct: Figure;
  wall_s: Figure;
  max_thread_s: Figure;
  max_thread_total_s: Figure;
  threads: Figure;
  samples: Figure;
}

interface LoopFigures extends Timed {
  id: string;
  module: string | null;
  innermost: boolean;
  iterations: Figure;
  flops: Figure;
  gflops: Figure;
  gops: Figure;
  vectorized: boolean | null;
}

interface LoopRow extends LoopFigures {
  /** What other parts of the data call it. */
  index: number;
  /** Among the rows. */
  place: number;
  label: string;
  function: string;
  vector: string;
  /** Ids, with spaces between. */
  findings: string;
  per_entry: Figure;
}

interface Region {
  file: string;
  first: number;
  last: number;
}

interface FunctionRow extends Timed {
  index: number;
  name: string;
  short_name: string;
  module: string | null;
  file: string | null;
  line: Figure;
  total_wall_s: Figure;
  deviation_s: Figure;
  deviation_coverage_pct: Figure;
  regions: Region[];
}

interface TreeNode {
  loop: number;
  depth: number;
  label: string;
  function: string;
  vector: string;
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

interface Version {
  kind: string;
  also_fallback: boolean;
  function: string | null;
  inlined_at: Place[];
  lanes: Figure;
  iterations_per_trip: Figure;
  iterations: Figure;
  self_s: Figure;
  instructions: Figure;
  modelled_cycles_per_trip: Figure;
  bottleneck: string | null;
  assembly?: Instruction[];
}

interface LoopDetails extends LoopFigures, Place {
  parent: string | null;
  function: string | null;
  compiler: string | null;
  regions: Region[];
  self_error_s: Figure;
  wait_s: Figure;
  imbalance: Figure;
  entries: Figure;
  bytes: Figure;
  gbytes_per_s: Figure;
  uncounted_reason: string | null;
  counts_vary: boolean | null;
  paths: Figure;
  modelled_cycles: Figure;
  measured_cycles: Figure;
  strides: Record<string, number> | null;
  mix: Record<string, number> | null;
  counters: Record<string, Figure>;
  counter_ratios: Record<string, Figure>;
  callees: { name: string; time_s: number }[];
  by_thread: { thread: number; self_s: number }[] | null;
  remarks: (Place & { message: string })[] | null;
  findings: Finding[];
  versions: Version[];
  stability: Spread | null;
  evidence: { label: string; lines: string[] }[];
  source: string[];
  first_line: number;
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
type ComparedRow = { [Key in keyof Gain]: Gain[Key][] } & { runs: Figure[] };
type ComparedLoop = ComparedRow & { changes: { message: string }[][] };
type ComparedFunction = ComparedRow & { inlined_into: string[][] };

interface Contender extends Gain {
  name: string;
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
  functions: ComparedFunction[];
}

interface Column<Row> {
  title: string;
  tip: string;
  /** What it sorts by; null goes last. */
  value(row: Row): number | string | null;
  show(row: Row): Child;
  /** Text is aligned left, sorts from A, and is what the filter looks in. */
  text?: boolean;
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
  facts: [string, string][];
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
  passed: boolean;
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
}
