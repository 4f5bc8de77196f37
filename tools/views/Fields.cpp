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
    for (Field &Each : All)
      Each.Held = Value();
  return All;
}

/// For a figure that comes from the run's clocks.
Value timed(const Run &Ran, const Value &Held) {
  return Ran.ClockRefused ? Value() : Held;
}

} // namespace

Fields fieldsOf(const Run &Of) {
  return join(
      {{{"profile", fieldValue(Of.Profile)},
        {"part", fieldValue(Of.Part)},
        {"host", fieldValue(Of.Host)},
        {"architecture",
         fieldValue(Of.Kind ? llvm::Triple::getArchTypeName(Of.Kind) : "")},
        {"cpu", fieldValue(Of.CpuName)},
        {"model_cpu", fieldValue(Of.ModelCpu)},
        {"clock_ghz", fieldValue(Of.ClockGHz)},
        {"vector_bits", positive(Of.VectorBits)}},
       unless(Of.Measured, {{"frequency", timed(Of, fieldValue(Of.Frequency))},
                            {"wall_s", timed(Of, Of.Wall)},
                            {"cpu_s", timed(Of, Of.Cpu)},
                            {"processes", Of.Processes},
                            {"threads", timed(Of, Of.Threads)},
                            {"threads_started", Of.ThreadsStarted},
                            {"repeats", uint64_t{Of.repeats()}},
                            {"failure_status", fieldValue(Of.Failure)},
                            {"complete", Of.Complete}})});
}

Fields fieldsOf(const Summary &Of, const Report &In) {
  return unless(In.Ran.Measured,
                {{"loops_s", member(Of.Loops, &Share::Seconds)},
                 {"outside_s", member(Of.Outside, &Share::Seconds)},
                 {"unsampled_s", timed(In.Ran, Of.Unsampled.Seconds)},
                 {"innermost_s", member(Of.Innermost, &Share::Seconds)},
                 {"wait_s", member(Of.Wait, &Share::Seconds)},
                 {"balance_pct", fieldValue(Of.BalancePct)},
                 {"balance_speedup", fieldValue(Of.BalanceSpeedup)},
                 {"samples", Of.Samples},
                 {"sample_rate_hz", fieldValue(Of.SampleRate)}});
}

Fields fieldsOf(const std::optional<Projection> &Of) {
  return {{"speedup", member(Of, &Projection::Speedup)},
          {"loops_for_80_pct", member(Of, &Projection::LoopsFor80Pct)}};
}

Fields fieldsOf(const Location &Of) {
  return {{"file", fieldValue(Of.File)},
          {"line", positive(Of.Line)},
          {"column", positive(Of.Column)}};
}

Fields fieldsOf(const Loop &Of, const Report &In) {
  using enum MetricGroup;
  return join(
      {{{"id", fieldValue(Of.Id)},
        {"parent", Of.Parent ? fieldValue(In.Loops[*Of.Parent].Id) : Value()}},
       fieldsOf(Of.Where),
       {{"function", fieldValue(Of.Function)},
        {"ordinal", positive(Of.Ordinal)},
        {"module", fieldValue(Of.Module)},
        {"user_file", Of.UserSite ? fieldValue(Of.UserSite->File) : Value()},
        {"user_line", member(Of.UserSite, &Location::Line)},
        {"status", name(Of.Fate)},
        {"innermost", Of.Innermost}},
       metricFields(Of, {Timing, Calls, Work, Rates, Vectors}),
       {{"compiler", fieldValue(Of.Compiler)},
        {"opt_level", fieldValue(Of.OptLevel)},
        {"target_cpu", fieldValue(Of.TargetCPU)}}});
}

Fields fieldsOf(const Version &Of) {
  using enum MetricGroup;
  return join({{{"kind", facts::name(Of.Kind)},
                {"also_fallback", Of.AlsoFallback},
                {"function", fieldValue(Of.Function)},
                {"module", fieldValue(Of.Module)},
                {"self_s", fieldValue(Of.Self)}},
               metricFields(Of, {Step, Work, Vectors, Model})});
}

Fields fieldsOf(const Function &Of, const Report &In) {
  return join({{{"name", fieldValue(Of.Name)},
                {"module", fieldValue(Of.Module)},
                {"file", fieldValue(Of.Where.File)},
                {"line", positive(Of.Where.Line)}},
               metricFields({Of, In}, {MetricGroup::Timing})});
}

Fields fieldsOf(const std::optional<stats::Spread> &Of) {
  using stats::Spread;
  return {{"median_s", member(Of, &Spread::Median)},
          {"min_s", member(Of, &Spread::Min)},
          {"max_s", member(Of, &Spread::Max)},
          {"deviation_s", member(Of, &Spread::Deviation)},
          {"spread_pct", member(Of, &Spread::RangePct)}};
}

Fields fieldsOf(const std::optional<Placement> &Of) {
  return {{"intensity", member(Of, &Placement::Intensity)},
          {"rate", member(Of, &Placement::Rate)},
          {"integer", member(Of, &Placement::Integer)},
          {"threads", member(Of, &Placement::Threads)},
          {"roof", Of ? fieldValue(Of->Roof) : Value()},
          {"roof_pct", member(Of, &Placement::RoofPct)},
          {"top_roof", Of ? fieldValue(Of->TopRoof) : Value()},
          {"headroom", member(Of, &Placement::Headroom)}};
}

Fields fieldsOf(const Differential *Of) {
  static const Differential None;
  const Differential &Own = Of ? *Of : None;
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

Fields fieldsOf(const compare::Cell &Of) {
  using compare::Speedup;
  return {
      {"time_s", fieldValue(Of.Seconds)},
      {"speedup", member(Of.Gain, &Speedup::Ratio)},
      {"speedup_low", member(Of.Gain, &Speedup::Low)},
      {"speedup_high", member(Of.Gain, &Speedup::High)},
      {"verdict", Of.Gain ? name(coarse(Of.Gain->Verdict)) : Value()},
      {"inconclusive", Of.Gain ? Value(Of.Gain->isInconclusive()) : Value()},
      {"efficiency_pct", fieldValue(Of.EfficiencyPct)}};
}

Fields fieldsOf(const TreeNode &Node, const Loop &Of) {
  return {
      {"id", fieldValue(Of.Id)},         {"depth", fieldValue(Node.Depth)},
      {"called", Node.Called},           {"file", fieldValue(Of.Where.File)},
      {"line", positive(Of.Where.Line)}, {"function", fieldValue(Of.Function)},
      {"self_s", fieldValue(Node.Self)}, {"total_s", fieldValue(Node.Total)}};
}

Fields cycleFields(const Loop &Of) {
  return join({metricFields(Of, {MetricGroup::Model, MetricGroup::Cycles}),
               {{"plugin", Of.Described}}});
}

Fields mixFields(const std::optional<Shape> &Of) {
  Fields All;
  for (auto [Index, Name] : enumerate(machine::InstructionClassNames))
    All.push_back(
        {Name, Of && Of->Machine
                   ? fieldValue(Of->Machine->count(
                         static_cast<machine::InstructionClass>(Index)))
                   : Value()});
  return All;
}

Fields speedupFields(const std::optional<Shape> &Of) {
  Fields All;
  for (auto [Index, Name] : enumerate(machine::ProjectionNames))
    All.push_back({Name, Of && Of->model()
                             ? fieldValue(Of->model()->Speedups[Index])
                             : Value()});
  return All;
}

Fields fieldsOf(const Worker &Of, bool IsRank, const Report &In) {
  Fields Identity = {{"thread", fieldValue(Of.Number)},
                     {"rank", fieldValue(Of.Rank)},
                     {"tid", Of.Tid}};
  if (IsRank)
    Identity = {{"rank", fieldValue(Of.Rank)}, {"threads", Of.Threads}};
  return join(
      {Identity,
       {{"host", fieldValue(Of.Host)},
        {"pid", Of.Pid},
        {"cpu_s", timed(In.Ran, Of.Cpu)},
        {"work_s", fieldValue(Of.Work)},
        {"wait_s", fieldValue(Of.Wait)},
        {"unsampled_s", fieldValue(Of.Unsampled)},
        {"loops_s", fieldValue(Of.InLoops)},
        {"off_cpu_s", fieldValue(Of.OffCpu)},
        {"hottest_loop",
         Of.Hottest ? fieldValue(In.Loops[Of.Hottest->first].Id) : Value()},
        {"hottest_loop_s", member(Of.Hottest, &Portion::second)}}});
}

Fields categoryFields(const Worker &Of) {
  Fields All;
  for (auto [Name, Seconds] : zip(CategoryNames, Of.Categories))
    All.push_back({Name, fieldValue(Seconds)});
  return All;
}

Fields fieldsOf(const Finding &Of, StringRef Advice) {
  return {{"id", fieldValue(Of.Id)},
          {"message", fieldValue(Of.Message)},
          {"advice", fieldValue(Advice)},
          {"speedup", fieldValue(Of.Speedup)},
          {"program_speedup", fieldValue(Of.ProgramSpeedup)},
          {"speedup_from_dram", fieldValue(Of.SpeedupFromDram)},
          {"saved_s", fieldValue(Of.Saved)},
          {"upper_bound", Of.AtMost},
          {"minor", Of.Minor},
          {"file", fieldValue(Of.Where.File)},
          {"line", positive(Of.Where.Line)}};
}

Fields fieldsOf(const AssemblyLine &Of) {
  const machine::Line &Code = Of.Code;
  return {{"offset", Code.At.Address},
          {"text", fieldValue(Code.Text)},
          {"file", fieldValue(Code.At.File)},
          {"line", positive(Code.At.Line)},
          {"samples", Code.Samples},
          {"latency", fieldValue(Code.Latency)},
          {"pressure", fieldValue(Code.Pressure)}};
}

Fields strideFields(const std::optional<Shape> &Of) {
  using facts::Strides;
  std::optional<Strides> Streams = Of ? Of->Strides : std::nullopt;
  return {{"invariant", member(Streams, &Strides::Invariant)},
          {"unit", member(Streams, &Strides::Unit)},
          {"constant", member(Streams, &Strides::Constant)},
          {"unknown", member(Streams, &Strides::Unknown)},
          {"indirect", member(Streams, &Strides::Indirect)}};
}

Fields eventFields(const EventCounts &Of, const Run &Ran) {
  Fields All;
  for (auto [Index, Name] : enumerate(Ran.Events))
    All.push_back({Name, Index < Of.Values.size() ? fieldValue(Of.Values[Index])
                                                  : Value()});
  return All;
}

Fields ratioFields(const EventCounts &Of, const Run &Ran) {
  Fields All;
  for (auto [Index, Name] : enumerate(Ran.EventRatios))
    All.push_back({Name, Index < Of.Ratios.size() ? fieldValue(Of.Ratios[Index])
                                                  : Value()});
  return All;
}

} // namespace loopreport::views
