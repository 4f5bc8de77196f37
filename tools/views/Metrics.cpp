//===- Metrics.cpp - The table of metrics ---------------------------------===//
//
// Scripts rely on these names: add to them, but change none. docs/metrics.md
// defines the figures.
//
//===----------------------------------------------------------------------===//

#include "tools/views/Metrics.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace table {
namespace {

// Formats, which are functions of html/numbers.js.
constexpr StringLiteral Digits = "digits";
constexpr StringLiteral Scaled = "scaled";
constexpr StringLiteral Grouped = "grouped";
constexpr StringLiteral Percentage = "percentage";
constexpr StringLiteral Factor = "factor";
constexpr StringLiteral Duration = "duration";
constexpr StringLiteral SampledTime = "sampledTime";

/// A column of the list of loops: before its Vector column, or after it.
constexpr StringLiteral Loops = "loops";
constexpr StringLiteral LoopVectors = "loop-vectors";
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

template <typename T> StringRef typeName(const T & /*Known*/) {
  return std::is_same_v<T, bool>       ? "boolean"
         : std::is_integral_v<T>       ? "integer"
         : std::is_floating_point_v<T> ? "number"
                                       : "string";
}
template <typename T> StringRef typeName(const std::optional<T> & /*Maybe*/) {
  return typeName(T());
}

template <typename Part, typename T> Part partOf(T Part::*);

/// Reads a data member of one of the parts of a MetricSource.
template <auto Member> MetricReader from() {
  using Part = decltype(partOf(Member));
  using Type = std::remove_cvref_t<decltype(std::declval<Part>().*Member)>;
  return {typeName(Type()), [](const MetricSource &Source) {
            const Part *Known = Source.part<Part>();
            return Known ? fieldValue(Known->*Member) : Field::Value();
          }};
}

Field::Value vectorizer(const MetricSource &Source) {
  const auto *Code = Source.part<Shape>();
  return fieldValue(Code && Code->vectorized() ? facts::name(Code->VectorizedBy)
                                               : StringRef());
}

Field::Value bottleneck(const MetricSource &Source) {
  const auto *Model = Source.part<machine::Estimate>();
  if (!Model)
    return {};
  return fieldValue(Model->ChainCycles > Model->ThroughputCycles
                        ? StringRef("dependency chain")
                        : StringRef(Model->Resource));
}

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
     {Loops, Tile, AcrossRuns}},
    {"wall_s", Timing, from<&Time::Wall>(), "Mean time", SampledTime,
     "Its share of the CPU time, times the CPU time of the busiest thread.",
     {AcrossRuns, IfParallel}},
    {"max_thread_s", Timing, from<&Time::MaxThread>(), "Time", SampledTime,
     "Its own time, on the slowest thread. A dash means that no sample fell there.",
     {Loops, Tile}},
    {"total_wall_s", FunctionInclusive, from<&Time::TotalWall>(), "Mean total", SampledTime,
     "Its share of the CPU time with its callees, times the CPU time of the busiest thread."},
    {"max_thread_total_s", Inclusive, from<&Time::MaxThreadTotal>(), "Total", SampledTime,
     "Its time with the loops and functions inside it, on the busiest thread.",
     {Loops, IfInFull, Tile}},
    {"threads", Timing, from<&Time::Threads>(), "Threads", Grouped,
     "How many threads were sampled in it.",
     {Loops, AcrossRuns, IfParallel}},
    {"samples", Timing, from<&Time::Samples>(), "Samples", Grouped,
     "The samples that its own time rests on. Under 100, times and rates are rough.",
     {Scripts}},
    {"deviation_coverage_pct", Timing, from<&Time::DeviationCoveragePct>(), "Deviation %", Percentage,
     "The standard deviation, over the threads, of its share of each one's time."},
    {"deviation_s", Timing, from<&Time::Deviation>(), "Deviation", Duration,
     "The standard deviation of its own time over the threads."},
    {"imbalance", Balance, from<&Time::Imbalance>(), "Imbalance", Factor,
     "The slowest thread's time over the mean, idle threads included."},
    {"max_rank_s", Balance, from<&Time::MaxRank>()},
    {"calls_s", Calls, from<&Loop::Calls>()},
    {"wait_s", Calls, from<&Loop::Wait>(), "Waiting", SampledTime,
     "CPU time in MPI, in OpenMP's waits and in spin loops."},
    {"entries", Calls, from<&Loop::Entries>(), "Entries", Grouped,
     "How often it started and ran at least one iteration. Exact."},

    {"iterations", Work, from<&Counts::Iterations>(), "Iterations", Scaled,
     "Source iterations, however vectorized or unrolled. Exact.",
     {Loops, Tile, Versions, AcrossRuns}},
    {"per_entry", PageOnly, from<&Loop::IterationsPerEntry>(), "Per entry", Scaled,
     "Mean iterations each time that it starts.",
     {Loops}},
    {"flops", Work, from<&Counts::Flops>(), "FLOPs", Scaled,
     "Floating-point operations in its own body, per lane; a fused multiply-add is 2. Exact.",
     {Scripts}},
    {"int_ops", Work, from<&Counts::IntOps>()},
    {"bytes", Work, from<&Counts::Bytes>(), "Bytes", Scaled,
     "What its own loads and stores move, spills aside. It is not DRAM traffic."},
    {"uncounted_reason", Rates, from<&Loop::WhyUncounted>()},
    {"gflops", Rates, from<&Loop::GFlops>(), "GFLOP/s", Digits,
     "Its own FLOPs over its time, all threads together. It needs 16 samples.",
     {Loops, Tile, AcrossRuns, ByRun, Rate}},
    {"gops", Rates, from<&Loop::GOps>(), "GOP/s", Digits,
     "Its packed integer operations over its time. It needs 16 samples.",
     {Loops, IfAny, Tile, Rate}},
    {"gbytes_per_s", Rates, from<&Loop::GBytes>(), "GB/s", Digits,
     "Its bytes over its time. It needs 16 samples.",
     {Tile, Rate}},

    {"vectorized", Vectors, from<&Shape::Vectorized>(), {}, {}, {},
     {Scripts}},
    {"vectorized_by", Vectors, {"string", vectorizer}},
    {"lanes", Vectors, from<&Shape::Lanes>(), "Lanes", Grouped,
     "How many elements one vector instruction works on.",
     {Versions}},
    {"iterations_per_trip", Step, from<&Version::IterationsPerTrip>(), "Step", Grouped,
     "Source iterations in one pass through this code.",
     {Versions}},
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
     {Tile}},
    {"modelled_cycles_per_trip", Model, from<&machine::Estimate::Cycles>(), "Cycles", Digits,
     "Modelled, for one pass through this code, with all data in L1.",
     {Versions}},
    {"bottleneck", Model, {"string", bottleneck}},
    {"unmodelled_reason", Model, from<&machine::Figures::WhyNoModel>()},
    {"measured_cycles", Cycles, from<&Loop::MeasuredCycles>(), "Measured cycles", Digits,
     "Per iteration: its own time less that of its calls. It needs 16 samples.",
     {Tile, Rate}},
    {"modelled_s", Cycles, from<&Loop::ModelledSeconds>()},

    // Fields.cpp reads these, which are of runs, threads and repeats.
    {"cpu_s", PageOnly, {}, "CPU time", Duration,
     "What the kernel reports."},
    {"loops_s", PageOnly, {}, "In loops", SampledTime,
     "CPU time in loops and what they call."},
    {"off_cpu_s", PageOnly, {}, "Off CPU", Duration,
     "Time asleep, blocked or waiting for a core."},
    {"balance_pct", PageOnly, {}, "Balance", Percentage,
     "The mean thread's working time over the busiest one's."},
    {"median_s", PageOnly, {}, "Median", SampledTime,
     "Over the repeats."},
    {"min_s", PageOnly, {}, "Min", SampledTime,
     "The least of the repeats."},
    {"max_s", PageOnly, {}, "Max", SampledTime,
     "The greatest of the repeats."},
    {"spread_pct", PageOnly, {}, "Spread", Percentage,
     "Max less Min, over the median."},
    {"efficiency_pct", PageOnly, {}, "Efficiency", Percentage,
     "The speed-up over the ratio of the numbers of threads."},
  };
  // clang-format on
}

} // namespace
} // namespace table

MetricSource::MetricSource(const Loop &Loop) {
  set(&Loop);
  set(Loop.Timing ? &*Loop.Timing : nullptr);
  set(&Loop.Work);
  setCode(Loop.Code);
}

MetricSource::MetricSource(const Version &Version) {
  set(&Version);
  set(&Version.Work);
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
        All.push_back({Row.Name, Row.Value.Read(Source)});
  return All;
}

} // namespace loopreport::views
