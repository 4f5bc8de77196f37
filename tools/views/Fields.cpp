//===- Fields.cpp - The names of a Report's figures -----------------------===//
//
// Scripts rely on these names: add to them, but change none.
//
//===----------------------------------------------------------------------===//

#include "tools/views/Fields.h"

#include "tools/views/Metrics.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

using Value = Field::Value;

template <typename T, typename Member>
Value member(const std::optional<T> &Maybe, Member Which) {
  return Maybe ? fieldValue(std::invoke(Which, *Maybe)) : Value();
}

/// For the members in which 0 means unknown.
Value positive(uint32_t Number) {
  return Number ? fieldValue(Number) : Value();
}

Fields join(std::initializer_list<Fields> Parts) {
  Fields All;
  for (const Fields &Part : Parts)
    append_range(All, Part);
  return All;
}

/// For a report on a binary alone.
Fields unless(bool Measured, Fields All) {
  if (!Measured)
    for (Field &Field : All)
      Field.Held = Value();
  return All;
}

/// For a figure that comes from the run's clocks.
Value timed(const Run &Ran, const Value &Held) {
  return Ran.ClockRefused ? Value() : Held;
}

} // namespace

Fields fieldsOf(const Run &Run) {
  return join(
      {{{"profile", fieldValue(Run.Profile)},
        {"part", fieldValue(Run.Part)},
        {"host", fieldValue(Run.Host)},
        {"architecture",
         fieldValue(Run.Kind ? llvm::Triple::getArchTypeName(Run.Kind) : "")},
        {"cpu", fieldValue(Run.CpuName)},
        {"model_cpu", fieldValue(Run.ModelCpu)},
        {"clock_ghz", fieldValue(Run.ClockGHz)},
        {"vector_bits", positive(Run.VectorBits)}},
       unless(Run.Measured,
              {{"frequency", timed(Run, fieldValue(Run.Frequency))},
               {"wall_s", timed(Run, Run.Wall)},
               {"cpu_s", timed(Run, Run.Cpu)},
               {"processes", Run.Processes},
               {"threads", timed(Run, Run.Threads)},
               {"threads_started", Run.ThreadsStarted},
               {"repeats", uint64_t{Run.repeats()}},
               {"failure_status", fieldValue(Run.Failure)},
               {"complete", Run.Complete}})});
}

Fields fieldsOf(const Summary &Summary, const Report &Report) {
  return unless(Report.Ran.Measured,
                {{"loops_s", member(Summary.Loops, &Share::Seconds)},
                 {"outside_s", member(Summary.Outside, &Share::Seconds)},
                 {"unsampled_s", timed(Report.Ran, Summary.Unsampled.Seconds)},
                 {"innermost_s", member(Summary.Innermost, &Share::Seconds)},
                 {"wait_s", member(Summary.Wait, &Share::Seconds)},
                 {"balance_pct", fieldValue(Summary.BalancePct)},
                 {"balance_speedup", fieldValue(Summary.BalanceSpeedup)},
                 {"samples", Summary.Samples},
                 {"sample_rate_hz", fieldValue(Summary.SampleRate)}});
}

Fields fieldsOf(const std::optional<Projection> &TheProjection) {
  return {
      {"speedup", member(TheProjection, &Projection::Speedup)},
      {"loops_for_80_pct", member(TheProjection, &Projection::LoopsFor80Pct)}};
}

Fields fieldsOf(const Location &Location) {
  return {{"file", fieldValue(Location.File)},
          {"line", positive(Location.Line)},
          {"column", positive(Location.Column)}};
}

Fields fieldsOf(const Loop &Loop, const Report &Report) {
  using enum MetricGroup;
  return join(
      {{{"id", fieldValue(Loop.Id)},
        {"parent",
         Loop.Parent ? fieldValue(Report.Loops[*Loop.Parent].Id) : Value()}},
       fieldsOf(Loop.Where),
       {{"function", fieldValue(Loop.Function)},
        {"ordinal", positive(Loop.Ordinal)},
        {"module", fieldValue(Loop.Module)},
        {"user_file",
         Loop.UserSite ? fieldValue(Loop.UserSite->File) : Value()},
        {"user_line", member(Loop.UserSite, &Location::Line)},
        {"status", name(Loop.Fate)},
        {"innermost", Loop.Innermost}},
       metricFields(Loop, {Timing, Calls, Work, Rates, Vectors}),
       {{"compiler", fieldValue(Loop.Compiler)},
        {"opt_level", fieldValue(Loop.OptLevel)},
        {"target_cpu", fieldValue(Loop.TargetCPU)}}});
}

Fields fieldsOf(const Version &Version) {
  using enum MetricGroup;
  return join({{{"kind", facts::name(Version.Kind)},
                {"also_fallback", Version.AlsoFallback},
                {"function", fieldValue(Version.Function)},
                {"module", fieldValue(Version.Module)},
                {"self_s", fieldValue(Version.Self)}},
               metricFields(Version, {Step, Work, Vectors, Model})});
}

Fields fieldsOf(const Function &Function, const Report &Report) {
  return join({{{"name", fieldValue(Function.Name)},
                {"module", fieldValue(Function.Module)},
                {"file", fieldValue(Function.Where.File)},
                {"line", positive(Function.Where.Line)}},
               metricFields({Function, Report}, {MetricGroup::Timing})});
}

Fields fieldsOf(const std::optional<stats::Spread> &TheSpread) {
  using stats::Spread;
  return {{"median_s", member(TheSpread, &Spread::Median)},
          {"min_s", member(TheSpread, &Spread::Min)},
          {"max_s", member(TheSpread, &Spread::Max)},
          {"deviation_s", member(TheSpread, &Spread::Deviation)},
          {"spread_pct", member(TheSpread, &Spread::RangePct)}};
}

Fields fieldsOf(const std::optional<Placement> &ThePlacement) {
  return {
      {"intensity", member(ThePlacement, &Placement::Intensity)},
      {"rate", member(ThePlacement, &Placement::Rate)},
      {"integer", member(ThePlacement, &Placement::Integer)},
      {"threads", member(ThePlacement, &Placement::Threads)},
      {"roof", ThePlacement ? fieldValue(ThePlacement->Roof) : Value()},
      {"roof_pct", member(ThePlacement, &Placement::RoofPct)},
      {"top_roof", ThePlacement ? fieldValue(ThePlacement->TopRoof) : Value()},
      {"headroom", member(ThePlacement, &Placement::Headroom)}};
}

Fields fieldsOf(const Differential *TheDifferential) {
  static const Differential None;
  const Differential &Own = TheDifferential ? *TheDifferential : None;
  return join(
      {{{"refused", fieldValue(Own.Refusal)}},
       unless(Own.Original.has_value(),
              {{"bound", StringRef(BoundNames[static_cast<size_t>(Own.By)])},
               {"cause", fieldValue(Own.Cause)},
               {"speedup", fieldValue(Own.Speedup)},
               {"message", fieldValue(Own.Verdict)},
               {"version", facts::name(Own.Kind)},
               {"entries", Own.Entries},
               {"iterations", Own.Iterations},
               {"program_cycles", fieldValue(Own.InProgram)},
               {"replay_cycles", fieldValue(Own.Original)},
               {"l1_cycles", fieldValue(Own.InL1)},
               {"arithmetic_cycles", fieldValue(Own.ArithmeticOnly)},
               {"accesses_cycles", fieldValue(Own.AccessesOnly)},
               {"unchained_cycles", fieldValue(Own.Unchained)},
               {"undivided_cycles", fieldValue(Own.Undivided)}})});
}

Fields fieldsOf(const compare::Cell &Cell) {
  using compare::Speedup;
  return {{"time_s", fieldValue(Cell.Seconds)},
          {"speedup", member(Cell.Gain, &Speedup::Ratio)},
          {"speedup_low", member(Cell.Gain, &Speedup::Low)},
          {"speedup_high", member(Cell.Gain, &Speedup::High)},
          {"verdict", Cell.Gain ? name(coarse(Cell.Gain->Verdict)) : Value()},
          {"inconclusive",
           Cell.Gain ? Value(Cell.Gain->isInconclusive()) : Value()},
          {"efficiency_pct", fieldValue(Cell.EfficiencyPct)}};
}

Fields fieldsOf(const TreeNode &Node, const Loop &Loop) {
  return {{"id", fieldValue(Loop.Id)},
          {"depth", fieldValue(Node.Depth)},
          {"called", Node.Called},
          {"file", fieldValue(Loop.Where.File)},
          {"line", positive(Loop.Where.Line)},
          {"function", fieldValue(Loop.Function)},
          {"self_s", fieldValue(Node.Self)},
          {"total_s", fieldValue(Node.Total)}};
}

Fields cycleFields(const Loop &Loop) {
  return join({metricFields(Loop, {MetricGroup::Model, MetricGroup::Cycles}),
               {{"plugin", Loop.Described}}});
}

Fields mixFields(const std::optional<Shape> &Shape) {
  Fields All;
  for (auto [Index, Name] : enumerate(machine::InstructionClassNames))
    All.push_back(
        {Name, Shape && Shape->Machine
                   ? fieldValue(Shape->Machine->count(
                         static_cast<machine::InstructionClass>(Index)))
                   : Value()});
  return All;
}

Fields speedupFields(const std::optional<Shape> &Shape) {
  Fields All;
  for (auto [Index, Name] : enumerate(machine::ProjectionNames))
    All.push_back({Name, Shape && Shape->model()
                             ? fieldValue(Shape->model()->Speedups[Index])
                             : Value()});
  return All;
}

Fields fieldsOf(const Worker &Worker, bool IsRank, const Report &Report) {
  Fields Identity = {{"thread", fieldValue(Worker.Number)},
                     {"rank", fieldValue(Worker.Rank)},
                     {"tid", Worker.Tid}};
  if (IsRank)
    Identity = {{"rank", fieldValue(Worker.Rank)}, {"threads", Worker.Threads}};
  return join(
      {Identity,
       {{"host", fieldValue(Worker.Host)},
        {"pid", Worker.Pid},
        {"cpu_s", timed(Report.Ran, Worker.Cpu)},
        {"work_s", fieldValue(Worker.Work)},
        {"wait_s", fieldValue(Worker.Wait)},
        {"unsampled_s", fieldValue(Worker.Unsampled)},
        {"loops_s", fieldValue(Worker.InLoops)},
        {"off_cpu_s", fieldValue(Worker.OffCpu)},
        {"hottest_loop",
         Worker.Hottest ? fieldValue(Report.Loops[Worker.Hottest->first].Id)
                        : Value()},
        {"hottest_loop_s", member(Worker.Hottest, &Portion::second)}}});
}

Fields categoryFields(const Worker &Worker) {
  Fields All;
  for (auto [Name, Seconds] : zip(CategoryNames, Worker.Categories))
    All.push_back({Name, fieldValue(Seconds)});
  return All;
}

Fields fieldsOf(const Finding &Finding, StringRef Advice) {
  return {{"id", fieldValue(Finding.Id)},
          {"message", fieldValue(Finding.Message)},
          {"advice", fieldValue(Advice)},
          {"speedup", fieldValue(Finding.Speedup)},
          {"program_speedup", fieldValue(Finding.ProgramSpeedup)},
          {"speedup_from_dram", fieldValue(Finding.SpeedupFromDram)},
          {"saved_s", fieldValue(Finding.Saved)},
          {"upper_bound", Finding.AtMost},
          {"minor", Finding.Minor},
          {"file", fieldValue(Finding.Where.File)},
          {"line", positive(Finding.Where.Line)}};
}

Fields fieldsOf(const AssemblyLine &AssemblyLine) {
  const machine::Line &Code = AssemblyLine.Code;
  return {{"offset", Code.At.Address},
          {"text", fieldValue(Code.Text)},
          {"file", fieldValue(Code.At.File)},
          {"line", positive(Code.At.Line)},
          {"samples", Code.Samples},
          {"latency", fieldValue(Code.Latency)},
          {"pressure", fieldValue(Code.Pressure)}};
}

Fields strideFields(const std::optional<Shape> &Shape) {
  using facts::Strides;
  std::optional<Strides> Streams = Shape ? Shape->Strides : std::nullopt;
  return {{"invariant", member(Streams, &Strides::Invariant)},
          {"unit", member(Streams, &Strides::Unit)},
          {"constant", member(Streams, &Strides::Constant)},
          {"unknown", member(Streams, &Strides::Unknown)},
          {"indirect", member(Streams, &Strides::Indirect)}};
}

Fields eventFields(const EventCounts &EventCounts, const Run &Ran) {
  Fields All;
  for (auto [Index, Name] : enumerate(Ran.Events))
    All.push_back({Name, Index < EventCounts.Values.size()
                             ? fieldValue(EventCounts.Values[Index])
                             : Value()});
  return All;
}

Fields ratioFields(const EventCounts &EventCounts, const Run &Ran) {
  Fields All;
  for (auto [Index, Name] : enumerate(Ran.EventRatios))
    All.push_back({Name, Index < EventCounts.Ratios.size()
                             ? fieldValue(EventCounts.Ratios[Index])
                             : Value()});
  return All;
}

} // namespace loopreport::views
