//===- Metrics.cpp - The table of metrics ---------------------------------===//
//
// Scripts rely on these names: add to them, but change none. docs/metrics.md
// defines the figures.
//
//===----------------------------------------------------------------------===//

#include "tools/views/Metrics.h"

#include "tools/views/text/Numbers.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace table {
namespace {

constexpr MetricFormat Digits = {"digits", text::number};
constexpr MetricFormat Scaled = {"scaled", text::scaled};
constexpr MetricFormat Grouped = {
    "grouped", [](Figure Value) { return text::grouped(Value); }};
constexpr MetricFormat Percentage = {"percentage", text::percentage};
constexpr MetricFormat WholePct = {"wholePercentage", text::wholePercentage};
constexpr MetricFormat Factor = {"factor", text::factor};
constexpr MetricFormat Duration = {"duration", text::duration};
constexpr MetricFormat SampledTime = {"sampledTime", text::sampledTime};
constexpr MetricFormat Text = {"text"};

/// A column of the list of loops: before its Vector column, or after it.
constexpr StringLiteral Loops = "loops";
constexpr StringLiteral LoopVectors = "loop-vectors";
/// A column of the list of functions, of threads and ranks, of the roofline's
/// loops, and of their times over the repeats.
constexpr StringLiteral Functions = "functions";
constexpr StringLiteral Workers = "workers";
constexpr StringLiteral Placed = "placed";
constexpr StringLiteral Spreads = "spreads";
/// A column for each run, in a comparison's list of loops.
constexpr StringLiteral ByRun = "by-run";
/// On a loop's page: a large number, a line of its figures, a column of its
/// versions, and a column of its runs.
constexpr StringLiteral Tile = "tile";
constexpr StringLiteral Fact = "fact";
constexpr StringLiteral Versions = "versions";
constexpr StringLiteral AcrossRuns = "across-runs";
/// The scripts read it for all loops, to filter them or to weigh a rate.
constexpr StringLiteral Scripts = "scripts";
/// Its column is left out of a serial run, of the summary's short list, or if
/// no loop has a value above 0.
constexpr StringLiteral IfParallel = "if-parallel";
constexpr StringLiteral IfInFull = "if-in-full";
constexpr StringLiteral IfAny = "if-any";
/// It is divided by a sampled time, so it is rough or unknown with few samples.
constexpr StringLiteral Rate = "rate";
/// It is unknown if the kernel refused to read the run's clocks.
constexpr StringLiteral Clocked = "clocked";

/// A metric's value is null for an empty text, and seconds for a Share.
template <typename T> Field::Value valueOf(const T &Known) {
  if constexpr (std::is_same_v<T, Share>)
    return Known.Seconds;
  else if constexpr (std::is_convertible_v<T, StringRef>)
    return unlessEmpty(Known);
  else
    return Known;
}
template <typename T> Field::Value valueOf(const std::optional<T> &Maybe) {
  return Maybe ? valueOf(*Maybe) : Field::Value();
}

template <typename T> StringRef typeName(const T & /*Known*/) {
  return std::is_same_v<T, bool>               ? "boolean"
         : std::is_integral_v<T>               ? "integer"
         : std::is_convertible_v<T, StringRef> ? "string"
                                               : "number";
}
template <typename T> StringRef typeName(const std::optional<T> & /*Maybe*/) {
  return typeName(T());
}

template <typename Part, typename T> Part partOf(T Part::*);
template <typename Part, typename T> Part partOf(T (*)(const Part &));

/// Reads a member, or a function, of one of the parts of a MetricSource.
template <auto Getter> MetricReader from() {
  using Part = decltype(partOf(Getter));
  using Type = std::decay_t<std::invoke_result_t<decltype(Getter), Part>>;
  return {typeName(Type()), [](const MetricSource &Source) {
            const Part *Known = Source.part<Part>();
            return Known ? valueOf(std::invoke(Getter, *Known))
                         : Field::Value();
          }};
}

StringRef vectorizer(const Shape &Code) {
  return Code.vectorized() ? facts::name(Code.VectorizedBy) : "";
}

StringRef bottleneck(const machine::Estimate &Model) {
  return Model.ChainCycles > Model.ThroughputCycles ? "dependency chain"
                                                    : StringRef(Model.Resource);
}

StringRef limitedBy(const machine::Estimate &Model) { return Model.limit(); }

/// The page shows the metrics of one place in this order.
std::vector<Metric> rows() {
  using enum MetricGroup;
  // clang-format off
  return {
    {"self_s", Timing, from<&Time::Self>(), "Time", SampledTime,
     "CPU time, over all threads.",
     {Versions}},
    {"self_error_s", Timing, from<&Time::Error>(), "Uncertainty", Duration,
     "Two standard errors of its own time over all threads, from sampling alone."},
    {"total_s", Timing, from<&Time::Total>()},
    {"coverage_pct", Timing, from<&Time::CoveragePct>(), "Self", Percentage,
     "Its share of all CPU time. A loop's includes what it calls, but not other loops.",
     {Loops, Tile, AcrossRuns, Functions}, "Self"},
    {"wall_s", Timing, from<&Time::Wall>(), "Mean time", SampledTime,
     "Its share of the CPU time, times the CPU time of the busiest thread.",
     {AcrossRuns, IfParallel}},
    {"max_thread_s", Timing, from<&Time::MaxThread>(), "Time", SampledTime,
     "Its own time, on the slowest thread. A dash means that no sample fell there.",
     {Loops, Tile, Functions}, "Time"},
    {"max_thread_total_s", Inclusive, from<&Time::MaxThreadTotal>(), "Total", SampledTime,
     "Its time with the loops and functions inside it, on the busiest thread.",
     {Loops, IfInFull, Tile, Functions}, "Max incl"},
    {"total_wall_s", FunctionInclusive, from<&Time::TotalWall>(), "Mean total", SampledTime,
     "Its share of the CPU time with its callees, times the CPU time of the busiest thread.",
     {Functions, IfParallel}, "Incl"},
    {"threads", Timing, from<&Time::Threads>(), "Threads", Digits,
     "How many threads were sampled in it.",
     {Loops, AcrossRuns, IfParallel, Functions}, "Thr"},
    {"samples", Timing, from<&Time::Samples>(), "Samples", Grouped,
     "The samples that its own time rests on. Under 100, times and rates are rough.",
     {Scripts, Functions}},
    {"deviation_coverage_pct", Timing, from<&Time::DeviationCoveragePct>(), "Deviation %", Percentage,
     "The standard deviation, over the threads, of its share of each one's time.",
     {Functions, IfParallel}, "Dev %"},
    {"deviation_s", Timing, from<&Time::Deviation>(), "Deviation", Duration,
     "The standard deviation of its own time over the threads.",
     {Functions, IfParallel}, "Dev"},
    {"imbalance", Balance, from<&Time::Imbalance>(), "Imbalance", Factor,
     "The slowest thread's time over the mean, idle threads included."},
    {"max_rank_s", Balance, from<&Time::MaxRank>()},
    {"calls_s", Calls, from<&Loop::Calls>()},
    {"wait_s", Calls, from<&Loop::Wait>(), "Waiting", SampledTime,
     "CPU time in MPI, in OpenMP's waits and in spin loops."},
    {"system_s", Appended, from<&Loop::System>(), "In the kernel", SampledTime,
     "The part of its self time in page faults and system calls."},
    {"page_faults", Appended, from<&Loop::PageFaults>(), "Page faults", Scaled,
     "Those that its samples in the kernel brought. It is an estimate."},
    {"subnormal_s", Appended, from<&Loop::Subnormal>(), "With subnormals", SampledTime,
     "The part of its self time in which its arithmetic had a subnormal number in a register."},
    {"entries", Calls, from<&Loop::Entries>(), "Entries", Grouped,
     "How often it started and ran at least one iteration. Exact."},

    {"iterations", Work, from<&Counts::Iterations>(), "Iterations", Scaled,
     "Source iterations, however vectorized or unrolled. Exact.",
     {Loops, Tile, Versions, AcrossRuns}, "Iters"},
    {"per_entry", Unexported, from<&Loop::IterationsPerEntry>(), "Per entry", Scaled,
     "Mean iterations each time that it starts.",
     {Loops}, "/entry"},
    {"flops", Work, from<&Counts::Flops>(), "FLOPs", Scaled,
     "Floating-point operations in its own body, per lane; a fused multiply-add is 2. Exact.",
     {Scripts}},
    {"int_ops", Work, from<&Counts::IntOps>()},
    {"bytes", Work, from<&Counts::Bytes>(), "Bytes", Scaled,
     "What its own loads and stores move, spills aside. It is not DRAM traffic."},
    {"uncounted_reason", Rates, from<&Loop::WhyUncounted>()},
    {"gflops", Rates, from<&Loop::GFlops>(), "GFLOP/s", Digits,
     "Its own FLOPs over its time, all threads together. It needs 16 samples.",
     {Loops, Tile, AcrossRuns, ByRun, Rate}, "GFLOP/s"},
    {"gops", Rates, from<&Loop::GOps>(), "GOP/s", Digits,
     "Its packed integer operations over its time. It needs 16 samples.",
     {Loops, IfAny, Tile, Rate}},
    {"gbytes_per_s", Rates, from<&Loop::GBytes>(), "GB/s", Digits,
     "Its bytes over its time. It needs 16 samples.",
     {Tile, Rate}, "GB/s"},

    {"vectorized", Vectors, from<&Shape::Vectorized>(), {}, {}, {},
     {Scripts}},
    {"vectorized_by", Vectors, from<vectorizer>()},
    {"lanes", Vectors, from<&Shape::Lanes>(), "Lanes", Grouped,
     "How many elements one vector instruction works on.",
     {Versions}, "Lanes"},
    {"iterations_per_trip", Step, from<&Version::IterationsPerTrip>(), "Step", Grouped,
     "Source iterations in one pass through this code.",
     {Versions}, "Step"},
    {"offset", Model, from<&machine::Figures::Address>()},
    {"instructions", Model, from<&machine::Figures::Instructions>(), "Instructions", Grouped,
     "In this version, without those of inner loops.",
     {Versions}},
    {"vector_ratio_pct", Vectors, from<&Shape::VectorRatioPct>(), "Packed", Percentage,
     "Packed instructions, of those that could be: arithmetic, loads and stores of data.",
     {LoopVectors, Fact, Versions, AcrossRuns, ByRun}},
    {"vector_length_use_pct", Vectors, from<&Shape::VectorLengthUsePct>(), "Width used", Percentage,
     "The mean bits that those instructions use, of the CPU's widest vector.",
     {LoopVectors, Fact, Versions, AcrossRuns, ByRun}},
    {"paths", Vectors, from<&Shape::Paths>(), "Paths", Scaled,
     "Paths through its body, with an inner loop as one step.",
     {Fact}},
    {"access_efficiency_pct", Model, from<&Shape::AccessEfficiencyPct>()},
    {"model_cpu", Model, from<&machine::Estimate::Cpu>()},
    {"modelled_cycles", Model, from<&Shape::ModelledCycles>(), "Modelled cycles", Digits,
     "Per iteration, with all data in L1. An estimate, from LLVM's model of the CPU.",
     {Tile, Versions}},
    {"modelled_cycles_per_trip", Model, from<&machine::Estimate::Cycles>(), "Cycles a pass", Digits,
     "Modelled, for one pass through this code, with all data in L1. A pass may do several iterations.",
     {Versions}, "Cyc/pass"},
    {"bottleneck", Model, from<bottleneck>()},
    {"limited_by", Step, from<limitedBy>(), "Limited by", Text,
     "The kind of instruction, or the chain, that the model finds slowest.",
     {Versions}},
    {"unmodelled_reason", Model, from<&machine::Figures::WhyNoModel>()},
    {"measured_cycles", Cycles, from<&Loop::MeasuredCycles>(), "Measured cycles", Digits,
     "Per iteration: its own time less that of its calls. It needs 16 samples.",
     {Tile, Rate}},
    {"modelled_s", Cycles, from<&Loop::ModelledSeconds>()},

    {"intensity", Roofline, from<&Placement::Intensity>(), "Intensity", Digits,
     "FLOPs, or packed integer operations, for each byte that it loads or stores.",
     {Placed}, "FLOPs/B"},
    {"rate", Roofline, from<&Placement::Rate>(), "Rate", Digits,
     "10⁹ of those a second.",
     {Placed}},
    {"integer", Roofline, from<&Placement::Integer>()},
    {"threads", Roofline, from<&Placement::Threads>()},
    {"roof", Roofline, from<&Placement::Roof>(), "Nearest roof", Text,
     "The lowest roof above it. A memory level limits it only if its data comes from there.",
     {Placed}, "Roof"},
    {"roof_pct", Roofline, from<&Placement::RoofPct>(), "Reached", WholePct,
     "How much of that roof it reaches.",
     {Placed}, "Reached"},
    {"top_roof", Roofline, from<&Placement::TopRoof>(), "Best roof", Text,
     "The roof that would hold with full vectors and all its data in L1.",
     {Placed}, "Best roof"},
    {"headroom", Roofline, from<&Placement::Headroom>(), "Headroom", Factor,
     "How many times faster it would run at that roof.",
     {Placed}, "Headroom"},

    {"median_s", Repeats, from<&stats::Spread::Median>(), "Median", SampledTime,
     "Over the repeats.",
     {Spreads}, "Median"},
    {"min_s", Repeats, from<&stats::Spread::Min>(), "Min", SampledTime,
     "The least of the repeats.",
     {Spreads}, "Min"},
    {"max_s", Repeats, from<&stats::Spread::Max>(), "Max", Duration,
     "The greatest of the repeats.",
     {Spreads}, "Max"},
    {"deviation_s", Repeats, from<&stats::Spread::Deviation>()},
    {"spread_pct", Repeats, from<&stats::Spread::RangePct>(), "Spread", Percentage,
     "Max less Min, over the median.",
     {Spreads}, "Spread"},
    {"efficiency_pct", Scaling, from<&compare::Cell::EfficiencyPct>(), "Efficiency", Percentage,
     "The speed-up over the ratio of the numbers of threads."},

    {"cpu_s", ThreadTime, from<&Worker::Cpu>(), "CPU time", Duration,
     "What the kernel reports.",
     {Workers, Clocked}, "Time"},
    {"loops_s", ThreadDetail, from<&Worker::InLoops>(), "In loops", SampledTime,
     "CPU time in loops and what they call.",
     {Workers}},
    {"work_s", ThreadTime, from<&Worker::Work>()},
    {"wait_s", ThreadTime, from<&Worker::Wait>(), {}, {}, {}, // Described as a loop's is.
     {Workers}},
    {"unsampled_s", ThreadTime, from<&Worker::Unsampled>()},
    {"off_cpu_s", ThreadDetail, from<&Worker::OffCpu>(), "Off CPU", Duration,
     "Time asleep, blocked or waiting for a core.",
     {Workers}, "Off CPU"},

    {"frequency", WholeRun, from<&Run::Frequency>(), {}, {}, {}, {Clocked}},
    {"wall_s", WholeRun, from<&Run::Wall>(), "Wall time", Duration,
     "The time in which any of its processes was alive.",
     {Clocked}},
    {"cpu_s", WholeRun, from<&Run::Cpu>(), {}, {}, {}, {Clocked}},
    {"processes", WholeRun, from<&Run::Processes>()},
    {"threads", WholeRun, from<&Run::Threads>(), "Threads", Grouped,
     "Those with at least 1% of the busiest one's CPU time, over all ranks.",
     {Clocked}},
    {"threads_started", WholeRun, from<&Run::ThreadsStarted>()},
    {"repeats", WholeRun, from<&Run::repeats>(), "Repeats", Grouped,
     "How often it was run."},
    {"failure_status", WholeRun, from<&Run::Failure>()},
    {"complete", WholeRun, from<&Run::Complete>()},

    {"loops_s", RunSummary, from<&Summary::Loops>()},
    {"outside_s", RunSummary, from<&Summary::Outside>()},
    {"unsampled_s", RunSummary, from<&Summary::Unsampled>(), {}, {}, {}, {Clocked}},
    {"innermost_s", RunSummary, from<&Summary::Innermost>(), "Innermost", SampledTime,
     "CPU time in loops that hold no others."},
    {"wait_s", RunSummary, from<&Summary::Wait>()},
    {"balance_pct", RunSummary, from<&Summary::BalancePct>(), "Balance", Percentage,
     "The mean thread's working time over the busiest one's."},
    {"balance_speedup", RunSummary, from<&Summary::BalanceSpeedup>()},
    {"samples", RunSummary, from<&Summary::Samples>(), "Samples", Grouped,
     "Times rest on these; counts do not."},
    {"sample_rate_hz", RunSummary, from<&Summary::SampleRate>(), "Sample rate, Hz", Grouped,
     "Samples for each second of CPU time."},
  };
  // clang-format on
}

} // namespace
} // namespace table

MetricSource::MetricSource(const Loop &Loop) : MetricSource(&Loop, &Loop.Work) {
  set(Loop.Timing ? &*Loop.Timing : nullptr);
  setCode(Loop.Code);
}

MetricSource::MetricSource(const Version &Version)
    : MetricSource(&Version, &Version.Work) {
  setCode(Version.Code);
}

MetricSource::MetricSource(const Function &Function, const Report &Whole) {
  if (Whole.Ran.Measured)
    set(&Function.Timing);
}

void MetricSource::setCode(const std::optional<Shape> &Code) {
  if (!Code)
    return;
  set(&*Code);
  set(Code->Machine.get());
  set(Code->model());
}

Field::Value Metric::read(const MetricSource &Source) const {
  const Run *Ran = Source.part<Run>();
  if (Ran && Ran->ClockRefused && is_contained(Traits, table::Clocked))
    return {};
  return Value.Read(Source);
}

std::string Metric::nameOnPage() const {
  return (Group >= MetricGroup::WholeRun ? "run_" : "") + Name.str();
}

bool Metric::isInLoopRows() const {
  using namespace table;
  return any_of(Traits, [](StringRef Trait) {
    return is_contained({Loops, LoopVectors, ByRun, AcrossRuns, Scripts},
                        Trait);
  });
}

ArrayRef<Metric> metrics() {
  static const std::vector<Metric> Table = table::rows();
  return Table;
}

Fields metricFields(const MetricSource &Source,
                    std::initializer_list<MetricGroup> Groups) {
  Fields All;
  for (MetricGroup Group : Groups)
    for (const Metric &Row : metrics())
      if (Row.Group == Group)
        All.push_back({Row.Name, Row.read(Source)});
  return All;
}

text::Table::Cell metricCell(StringRef Name, const MetricSource &Source) {
  const Metric *Row = find_if(metrics(), [&](const Metric &Candidate) {
    return Candidate.Name == Name && !Candidate.Heading.empty();
  });
  assert(Row != metrics().end() && "the metric has no heading");
  Field::Value Value = Row->read(Source);
  if (!Row->Format.Print) {
    const auto *Word = std::get_if<std::string>(&Value);
    return {Row->Heading, Word ? *Word : "", text::Table::Kind::Word};
  }
  Figure Number;
  if (const auto *Whole = std::get_if<uint64_t>(&Value))
    Number = *Whole;
  else if (const auto *Real = std::get_if<double>(&Value))
    Number = *Real;
  const Time *Spent = Source.part<Time>();
  return {Row->Heading, Spent && is_contained(Row->Traits, table::Rate)
                            ? text::rate(Number, *Spent)
                            : Row->Format.Print(Number)};
}

} // namespace loopreport::views
