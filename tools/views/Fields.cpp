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

using enum MetricGroup;

/// A field for each of Names; those beyond the end of Values are unknown.
template <typename NameRange, typename ValueRange>
static Fields zipFields(const NameRange &Names, const ValueRange &Values) {
  Fields All;
  for (auto [Index, Name] : enumerate(Names))
    All.push_back(
        {Name, Index < Values.size() ? Values[Index] : Field::Value()});
  return All;
}

Fields nullUnless(bool Known, Fields All) {
  if (!Known)
    for (Field &Field : All)
      Field.Held = {};
  return All;
}

Fields concatenate(std::initializer_list<Fields> Parts) {
  Fields All;
  for (const Fields &Part : Parts)
    append_range(All, Part);
  return All;
}

Fields fieldsOf(const Run &Run) {
  return concatenate(
      {{{"profile", unlessEmpty(Run.Profile)},
        {"part", unlessEmpty(Run.Part)},
        {"host", unlessEmpty(Run.Host)},
        {"architecture",
         unlessEmpty(Run.Kind ? Triple::getArchTypeName(Run.Kind) : "")},
        {"cpu", unlessEmpty(Run.CpuName)},
        {"model_cpu", unlessEmpty(Run.ModelCpu)},
        {"clock_ghz", Run.ClockGHz},
        {"vector_bits", unlessZero(Run.VectorBits)}},
       nullUnless(Run.Measured, metricFields(&Run, {WholeRun}))});
}

Fields fieldsOf(const Location &Location) {
  return {{"file", unlessEmpty(Location.File)},
          {"line", unlessZero(Location.Line)},
          {"column", unlessZero(Location.Column)}};
}

Fields fieldsOf(const Loop &Loop, const Report &Report) {
  return concatenate(
      {{{"id", unlessEmpty(Loop.Id)},
        {"parent", Loop.Parent ? unlessEmpty(Report.Loops[*Loop.Parent].Id)
                               : Field::Value()}},
       fieldsOf(Loop.Where),
       {{"function", unlessEmpty(Loop.Function)},
        {"ordinal", unlessZero(Loop.Ordinal)},
        {"module", unlessEmpty(Loop.Module)},
        {"user_file", Loop.servedLine() ? unlessEmpty(Loop.servedLine()->File)
                                        : Field::Value()},
        {"user_line",
         Loop.servedLine() ? Loop.servedLine()->Line : Field::Value()},
        {"status", name(Loop.Fate)},
        {"innermost", Loop.Innermost}},
       metricFields(Loop, {Timing, Calls, Work, Rates, Vectors}),
       {{"compiler", unlessEmpty(Loop.Compiler)},
        {"opt_level", unlessEmpty(Loop.OptLevel)},
        {"target_cpu", unlessEmpty(Loop.TargetCPU)}}});
}

Fields fieldsOf(const Version &Version) {
  return concatenate({{{"kind", facts::name(Version.Kind)},
                       {"also_fallback", Version.AlsoFallback},
                       {"function", unlessEmpty(Version.Function)},
                       {"module", unlessEmpty(Version.Module)},
                       {"self_s", Version.Self}},
                      metricFields(Version, {Step, Work, Vectors, Model})});
}

Fields fieldsOf(const Function &Function, const Report &Report) {
  return concatenate({{{"name", unlessEmpty(Function.Name)},
                       {"module", unlessEmpty(Function.Module)},
                       {"file", unlessEmpty(Function.Where.File)},
                       {"line", unlessZero(Function.Where.Line)}},
                      metricFields({Function, Report}, {Timing})});
}

Fields fieldsOf(const Caller &Call) {
  return {{"function", unlessEmpty(Call.Function)},
          {"file", unlessEmpty(Call.Where.File)},
          {"line", unlessZero(Call.Where.Line)},
          {"called", unlessEmpty(Call.Called)},
          {"self_s", Call.Self},
          {"entries", Call.Entries},
          {"iterations", Call.Iterations}};
}

Fields fieldsOf(const Differential *Replay) {
  static const Differential None;
  const Differential &Own = Replay ? *Replay : None;
  return concatenate(
      {{{"refused", unlessEmpty(Own.Refusal)}},
       nullUnless(Own.Original.has_value(),
                  {{"bound", BoundNames[static_cast<size_t>(Own.By)]},
                   {"cause", unlessEmpty(Own.Cause)},
                   {"speedup", Own.Speedup},
                   {"message", unlessEmpty(Own.Verdict)},
                   {"version", facts::name(Own.Kind)},
                   {"entries", Own.Entries},
                   {"iterations", Own.Iterations},
                   {"program_cycles", Own.InProgram},
                   {"replay_cycles", Own.Original},
                   {"l1_cycles", Own.InL1},
                   {"arithmetic_cycles", Own.ArithmeticOnly},
                   {"accesses_cycles", Own.AccessesOnly},
                   {"unchained_cycles", Own.Unchained},
                   {"undivided_cycles", Own.Undivided}})});
}

Fields fieldsOf(const compare::Cell &Cell) {
  compare::Speedup Gain = Cell.Gain.value_or(compare::Speedup());
  return concatenate({{{"time_s", Cell.Seconds}},
                      nullUnless(Cell.Gain.has_value(),
                                 {{"speedup", Gain.Ratio},
                                  {"speedup_low", Gain.Low},
                                  {"speedup_high", Gain.High},
                                  {"verdict", name(coarse(Gain.Verdict))},
                                  {"inconclusive", Gain.isInconclusive()}}),
                      metricFields(&Cell, {Scaling})});
}

Fields fieldsOf(const TreeNode &Node, const Loop &Loop) {
  return {{"id", unlessEmpty(Loop.Id)},
          {"depth", Node.Depth},
          {"called", Node.Called},
          {"file", unlessEmpty(Loop.Where.File)},
          {"line", unlessZero(Loop.Where.Line)},
          {"function", unlessEmpty(Loop.Function)},
          {"self_s", Node.Self},
          {"total_s", Node.Total}};
}

Fields cycleFields(const Loop &Loop) {
  return concatenate(
      {metricFields(Loop, {Model, Cycles}), {{"plugin", Loop.Described}}});
}

Fields mixFields(const std::optional<Shape> &Shape) {
  Fields All;
  for (auto [Index, Name] : enumerate(machine::InstructionClassNames))
    All.push_back(
        {Name, Shape && Shape->Machine
                   ? Shape->Machine->count(
                         static_cast<machine::InstructionClass>(Index))
                   : Field::Value()});
  return All;
}

Fields speedupFields(const std::optional<Shape> &Shape) {
  const machine::Estimate *Model = Shape ? Shape->model() : nullptr;
  return zipFields(machine::ProjectionNames,
                   Model ? ArrayRef(Model->Speedups) : ArrayRef<double>());
}

Fields fieldsOf(const Worker &Worker, bool IsRank, const Report &Report) {
  Fields Identity = {
      {"thread", Worker.Number}, {"rank", Worker.Rank}, {"tid", Worker.Tid}};
  if (IsRank)
    Identity = {{"rank", Worker.Rank}, {"threads", Worker.Threads}};
  return concatenate(
      {Identity,
       {{"host", unlessEmpty(Worker.Host)}, {"pid", Worker.Pid}},
       metricFields({&Worker, &Report.Ran}, {ThreadTime, ThreadDetail}),
       {{"hottest_loop", Worker.Hottest ? Report.Loops[Worker.Hottest->first].Id
                                        : Field::Value()},
        {"hottest_loop_s",
         Worker.Hottest ? Worker.Hottest->second : Field::Value()}}});
}

Fields categoryFields(const Worker &Worker) {
  return zipFields(CategoryNames, Worker.Categories);
}

Fields fieldsOf(const Finding &Finding) {
  return {{"id", unlessEmpty(Finding.Id)},
          {"message", unlessEmpty(Finding.Message)},
          {"advice", unlessEmpty(Finding.advice())},
          {"speedup", Finding.Speedup},
          {"program_speedup", Finding.ProgramSpeedup},
          {"speedup_from_dram", Finding.SpeedupFromDram},
          {"saved_s", Finding.Saved},
          {"basis", std::string(Finding.Measured ? "measured" : "modelled")},
          {"upper_bound", Finding.AtMost},
          {"minor", Finding.Minor},
          {"file", unlessEmpty(Finding.Where.File)},
          {"line", unlessZero(Finding.Where.Line)}};
}

Fields fieldsOf(const AssemblyLine &AssemblyLine) {
  const machine::Line &Code = AssemblyLine.Code;
  return {
      {"offset", Code.At.Address},         {"text", unlessEmpty(Code.Text)},
      {"file", unlessEmpty(Code.At.File)}, {"line", unlessZero(Code.At.Line)},
      {"samples", Code.Samples},           {"latency", Code.Latency},
      {"pressure", Code.Pressure}};
}

Fields strideFields(const std::optional<Shape> &Shape) {
  bool Known = Shape && Shape->Strides;
  facts::Strides Streams = Known ? *Shape->Strides : facts::Strides();
  return nullUnless(Known, {{"invariant", Streams.Invariant},
                            {"unit", Streams.Unit},
                            {"constant", Streams.Constant},
                            {"unknown", Streams.Unknown},
                            {"indirect", Streams.Indirect}});
}

Fields eventFields(const EventCounts &EventCounts, const Run &Ran) {
  return zipFields(Ran.Events, EventCounts.Values);
}

Fields ratioFields(const EventCounts &EventCounts, const Run &Ran) {
  return zipFields(Ran.EventRatios, EventCounts.Ratios);
}

} // namespace loopreport::views
