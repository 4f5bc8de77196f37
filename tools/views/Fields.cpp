//===- Fields.cpp - The names of a Report's figures -----------------------===//
//
// Scripts rely on these names: add to them, but change none.
//
//===----------------------------------------------------------------------===//

#include "tools/views/Fields.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

using Value = Field::Value;

Value value(bool Known) { return Known; }
Value value(uint32_t Known) { return uint64_t{Known}; }
Value value(uint64_t Known) { return Known; }
Value value(double Known) { return Known; }
template <typename T> Value value(const std::optional<T> &Maybe) {
  return Maybe ? value(*Maybe) : Value();
}

template <typename T, typename Member>
Value member(const std::optional<T> &Maybe, Member Which) {
  return Maybe ? value(std::invoke(Which, *Maybe)) : Value();
}

/// For the members in which an empty name, or 0, means unknown.
Value text(StringRef Name) { return Name.empty() ? Value() : Name; }
Value positive(uint32_t Number) { return Number ? value(Number) : Value(); }

Fields join(std::initializer_list<Fields> Parts) {
  Fields All;
  for (const Fields &Part : Parts)
    append_range(All, Part);
  return All;
}

Fields timeFields(const std::optional<Time> &Of) {
  return {{"self_s", member(Of, &Time::Self)},
          {"self_error_s", member(Of, &Time::Error)},
          {"total_s", member(Of, &Time::Total)},
          {"coverage_pct", member(Of, &Time::CoveragePct)},
          {"wall_s", member(Of, &Time::Wall)},
          {"max_thread_s", member(Of, &Time::MaxThread)},
          {"threads", member(Of, &Time::Threads)},
          {"samples", member(Of, &Time::Samples)},
          {"deviation_coverage_pct", member(Of, &Time::DeviationCoveragePct)},
          {"deviation_s", member(Of, &Time::Deviation)}};
}

Fields countFields(const Counts &Of) {
  return {{"iterations", value(Of.Iterations)},
          {"flops", value(Of.Flops)},
          {"int_ops", value(Of.IntOps)},
          {"bytes", value(Of.Bytes)}};
}

Fields shapeFields(const std::optional<Shape> &Of) {
  return {{"vectorized", member(Of, &Shape::vectorized)},
          {"vectorized_by",
           text(Of && Of->vectorized() ? facts::name(Of->VectorizedBy) : "")},
          {"lanes", member(Of, &Shape::Lanes)},
          {"vector_ratio_pct", member(Of, &Shape::VectorRatioPct)},
          {"vector_length_use_pct", member(Of, &Shape::VectorLengthUsePct)},
          {"paths", member(Of, &Shape::Paths)}};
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
      {{{"profile", text(Of.Profile)},
        {"part", text(Of.Part)},
        {"host", text(Of.Host)},
        {"architecture",
         text(Of.Kind ? llvm::Triple::getArchTypeName(Of.Kind) : "")},
        {"cpu", text(Of.CpuName)},
        {"model_cpu", text(Of.ModelCpu)},
        {"clock_ghz", value(Of.ClockGHz)},
        {"vector_bits", positive(Of.VectorBits)}},
       unless(Of.Measured, {{"frequency", timed(Of, value(Of.Frequency))},
                            {"wall_s", timed(Of, Of.Wall)},
                            {"cpu_s", timed(Of, Of.Cpu)},
                            {"processes", Of.Processes},
                            {"threads", timed(Of, Of.Threads)},
                            {"threads_started", Of.ThreadsStarted},
                            {"repeats", uint64_t{Of.repeats()}},
                            {"failure_status", value(Of.Failure)},
                            {"complete", Of.Complete}})});
}

Fields fieldsOf(const Summary &Of, const Report &In) {
  return unless(In.Ran.Measured,
                {{"loops_s", member(Of.Loops, &Share::Seconds)},
                 {"outside_s", member(Of.Outside, &Share::Seconds)},
                 {"unsampled_s", timed(In.Ran, Of.Unsampled.Seconds)},
                 {"innermost_s", member(Of.Innermost, &Share::Seconds)},
                 {"wait_s", member(Of.Wait, &Share::Seconds)},
                 {"balance_pct", value(Of.BalancePct)},
                 {"balance_speedup", value(Of.BalanceSpeedup)},
                 {"samples", Of.Samples},
                 {"sample_rate_hz", value(Of.SampleRate)}});
}

Fields fieldsOf(const std::optional<Projection> &Of) {
  return {{"speedup", member(Of, &Projection::Speedup)},
          {"loops_for_80_pct", member(Of, &Projection::LoopsFor80Pct)}};
}

Fields fieldsOf(const Location &Of) {
  return {{"file", text(Of.File)},
          {"line", positive(Of.Line)},
          {"column", positive(Of.Column)}};
}

Fields fieldsOf(const Loop &Of, const Report &In) {
  return join(
      {{{"id", text(Of.Id)},
        {"parent", Of.Parent ? text(In.Loops[*Of.Parent].Id) : Value()}},
       fieldsOf(Of.Where),
       {{"function", text(Of.Function)},
        {"ordinal", positive(Of.Ordinal)},
        {"module", text(Of.Module)},
        {"user_file", Of.UserSite ? text(Of.UserSite->File) : Value()},
        {"user_line", member(Of.UserSite, &Location::Line)},
        {"status", name(Of.Fate)},
        {"innermost", Of.Innermost}},
       timeFields(Of.Timing),
       {{"calls_s", value(Of.Calls)},
        {"wait_s", value(Of.Wait)},
        {"entries", value(Of.Entries)}},
       countFields(Of.Work),
       {{"uncounted_reason", text(Of.WhyUncounted)},
        {"gflops", value(Of.GFlops)},
        {"gops", value(Of.GOps)},
        {"gbytes_per_s", value(Of.GBytes)}},
       shapeFields(Of.Code),
       {{"compiler", text(Of.Compiler)},
        {"opt_level", text(Of.OptLevel)},
        {"target_cpu", text(Of.TargetCPU)}}});
}

Fields fieldsOf(const Version &Of) {
  return join({{{"kind", facts::name(Of.Kind)},
                {"also_fallback", Of.AlsoFallback},
                {"function", text(Of.Function)},
                {"module", text(Of.Module)},
                {"self_s", value(Of.Self)},
                {"iterations_per_trip", value(Of.IterationsPerTrip)}},
               countFields(Of.Work),
               shapeFields(Of.Code)});
}

Fields fieldsOf(const Function &Of, const Report &In) {
  return join({{{"name", text(Of.Name)},
                {"module", text(Of.Module)},
                {"file", text(Of.Where.File)},
                {"line", positive(Of.Where.Line)}},
               unless(In.Ran.Measured, timeFields(Of.Timing))});
}

Fields inclusiveFields(const Function &Of, const Report &In) {
  return unless(In.Ran.Measured,
                {{"total_wall_s", Of.Timing.TotalWall},
                 {"max_thread_total_s", value(Of.Timing.MaxThreadTotal)}});
}

Fields inclusiveFields(const Loop &Of) {
  return {{"max_thread_total_s", member(Of.Timing, &Time::MaxThreadTotal)}};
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
          {"roof", Of ? text(Of->Roof) : Value()},
          {"roof_pct", member(Of, &Placement::RoofPct)},
          {"top_roof", Of ? text(Of->TopRoof) : Value()},
          {"headroom", member(Of, &Placement::Headroom)}};
}

Fields fieldsOf(const Differential *Of) {
  static const Differential None;
  const Differential &Own = Of ? *Of : None;
  return join(
      {{{"refused", text(Own.Refusal)}},
       unless(Own.Original.has_value(),
              {{"bound", StringRef(BoundNames[static_cast<size_t>(Own.By)])},
               {"cause", text(Own.Cause)},
               {"speedup", value(Own.Speedup)},
               {"message", text(Own.Verdict)},
               {"version", facts::name(Own.Kind)},
               {"entries", Own.Entries},
               {"iterations", Own.Iterations},
               {"program_cycles", value(Own.InProgram)},
               {"replay_cycles", value(Own.Original)},
               {"l1_cycles", value(Own.InL1)},
               {"arithmetic_cycles", value(Own.ArithmeticOnly)},
               {"accesses_cycles", value(Own.AccessesOnly)},
               {"unchained_cycles", value(Own.Unchained)},
               {"undivided_cycles", value(Own.Undivided)}})});
}

Fields fieldsOf(const compare::Cell &Of) {
  using compare::Speedup;
  return {
      {"time_s", value(Of.Seconds)},
      {"speedup", member(Of.Gain, &Speedup::Ratio)},
      {"speedup_low", member(Of.Gain, &Speedup::Low)},
      {"speedup_high", member(Of.Gain, &Speedup::High)},
      {"verdict", Of.Gain ? name(coarse(Of.Gain->Verdict)) : Value()},
      {"inconclusive", Of.Gain ? Value(Of.Gain->isInconclusive()) : Value()},
      {"efficiency_pct", value(Of.EfficiencyPct)}};
}

Fields fieldsOf(const TreeNode &Node, const Loop &Of) {
  return {{"id", text(Of.Id)},
          {"depth", value(Node.Depth)},
          {"called", Node.Called},
          {"file", text(Of.Where.File)},
          {"line", positive(Of.Where.Line)},
          {"function", text(Of.Function)},
          {"self_s", value(Node.Self)},
          {"total_s", value(Node.Total)}};
}

Fields machineFields(const std::optional<Shape> &Of) {
  const machine::Figures *Code = Of ? Of->Machine.get() : nullptr;
  const machine::Estimate *Model = Of ? Of->model() : nullptr;
  StringRef Bottleneck;
  if (Model)
    Bottleneck = Model->ChainCycles > Model->ThroughputCycles
                     ? StringRef("dependency chain")
                     : Model->Resource;
  return {{"offset", Code ? value(Code->Address) : Value()},
          {"instructions", Code ? value(Code->Instructions) : Value()},
          {"access_efficiency_pct", member(Of, &Shape::AccessEfficiencyPct)},
          {"model_cpu", text(Model ? StringRef(Model->Cpu) : "")},
          {"modelled_cycles", member(Of, &Shape::ModelledCycles)},
          {"modelled_cycles_per_trip", Model ? value(Model->Cycles) : Value()},
          {"bottleneck", text(Bottleneck)},
          {"unmodelled_reason", text(Code ? StringRef(Code->WhyNoModel) : "")}};
}

Fields cycleFields(const Loop &Of) {
  return join({machineFields(Of.Code),
               {{"measured_cycles", value(Of.MeasuredCycles)},
                {"modelled_s", value(Of.ModelledSeconds)},
                {"plugin", Of.Described}}});
}

Fields mixFields(const std::optional<Shape> &Of) {
  Fields All;
  for (auto [Index, Name] : enumerate(machine::InstructionClassNames))
    All.push_back(
        {Name, Of && Of->Machine
                   ? value(Of->Machine->count(
                         static_cast<machine::InstructionClass>(Index)))
                   : Value()});
  return All;
}

Fields speedupFields(const std::optional<Shape> &Of) {
  Fields All;
  for (auto [Index, Name] : enumerate(machine::ProjectionNames))
    All.push_back({Name, Of && Of->model() ? value(Of->model()->Speedups[Index])
                                           : Value()});
  return All;
}

Fields fieldsOf(const Worker &Of, bool IsRank, const Report &In) {
  Fields Identity = {
      {"thread", value(Of.Number)}, {"rank", value(Of.Rank)}, {"tid", Of.Tid}};
  if (IsRank)
    Identity = {{"rank", value(Of.Rank)}, {"threads", Of.Threads}};
  return join({Identity,
               {{"host", text(Of.Host)},
                {"pid", Of.Pid},
                {"cpu_s", timed(In.Ran, Of.Cpu)},
                {"work_s", value(Of.Work)},
                {"wait_s", value(Of.Wait)},
                {"unsampled_s", value(Of.Unsampled)},
                {"loops_s", value(Of.InLoops)},
                {"off_cpu_s", value(Of.OffCpu)},
                {"hottest_loop",
                 Of.Hottest ? text(In.Loops[Of.Hottest->first].Id) : Value()},
                {"hottest_loop_s", member(Of.Hottest, &Portion::second)}}});
}

Fields categoryFields(const Worker &Of) {
  Fields All;
  for (auto [Name, Seconds] : zip(CategoryNames, Of.Categories))
    All.push_back({Name, value(Seconds)});
  return All;
}

Fields balanceFields(const std::optional<Time> &Of) {
  return {{"imbalance", member(Of, &Time::Imbalance)},
          {"max_rank_s", member(Of, &Time::MaxRank)}};
}

Fields fieldsOf(const Finding &Of, StringRef Advice) {
  return {{"id", text(Of.Id)},
          {"message", text(Of.Message)},
          {"advice", text(Advice)},
          {"speedup", value(Of.Speedup)},
          {"program_speedup", value(Of.ProgramSpeedup)},
          {"speedup_from_dram", value(Of.SpeedupFromDram)},
          {"saved_s", value(Of.Saved)},
          {"upper_bound", Of.AtMost},
          {"minor", Of.Minor},
          {"file", text(Of.Where.File)},
          {"line", positive(Of.Where.Line)}};
}

Fields fieldsOf(const AssemblyLine &Of) {
  const machine::Line &Code = Of.Code;
  return {{"offset", Code.At.Address},       {"text", text(Code.Text)},
          {"file", text(Code.At.File)},      {"line", positive(Code.At.Line)},
          {"samples", Code.Samples},         {"latency", value(Code.Latency)},
          {"pressure", value(Code.Pressure)}};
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
    All.push_back(
        {Name, Index < Of.Values.size() ? value(Of.Values[Index]) : Value()});
  return All;
}

Fields ratioFields(const EventCounts &Of, const Run &Ran) {
  Fields All;
  for (auto [Index, Name] : enumerate(Ran.EventRatios))
    All.push_back(
        {Name, Index < Of.Ratios.size() ? value(Of.Ratios[Index]) : Value()});
  return All;
}

} // namespace loopreport::views
