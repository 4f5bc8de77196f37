//===- Report.cpp - A Report's objects ------------------------------------===//

#include "tools/views/json/Objects.h"

#include "tools/diagnose/LibraryCalls.h"
#include "tools/views/Metrics.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

using enum MetricGroup;

void writeBuild(JsonWriter &Out, const binary::Build &Build) {
  Out.fields({{"compiler", unlessEmpty(Build.Compiler)},
              {"flags", unlessEmpty(Build.Flags)}});
}

void writeEvents(JsonWriter &Out, const EventCounts &EventCounts,
                 const Run &Ran) {
  Out.group("counters", true, eventFields(EventCounts, Ran));
  Out.group("counter_ratios", true, ratioFields(EventCounts, Ran));
}

void writeSummary(JsonWriter &Out, const Report &Report) {
  const Summary &Totals = Report.Totals;
  Out.fields(nullUnless(Report.Ran.Measured,
                        metricFields({&Totals, &Report.Ran}, {RunSummary})));
  writeEvents(Out, Totals.Events, Report.Ran);
  Out.attributeObject("speedups", [&] {
    for (auto [Name, Projection] :
         zip(machine::ProjectionNames, Totals.Projections))
      Out.objectIf(Name, Projection.has_value(), [&] {
        Out.fields({{"speedup", Projection->Speedup},
                    {"loops_for_80_pct", Projection->LoopsFor80Pct}});
      });
  });
  Out.attributeObject("categories_s", [&] {
    auto Add = [&](StringRef Name, const std::optional<Share> &Part) {
      Out.named(Name, Part ? Part->Seconds : Field::Value());
    };
    for (auto [Name, Part] : zip(CategoryNames, Totals.Categories))
      Add(Name, Part);
    for (const auto &[Name, Part] : Totals.CustomCategories)
      Add(Name, Part);
  });
}

void writeShape(JsonWriter &Out, const std::optional<Shape> &Code) {
  Out.group("strides", Code && Code->Strides, strideFields(Code));
  Out.group("mix", Code && Code->Machine, mixFields(Code));
  Out.group("speedups", Code && Code->model(), speedupFields(Code));
}

void writePortions(JsonWriter &Out, const std::optional<Time> &Timing) {
  auto List = [&](StringRef Name, StringRef Key,
                  std::vector<Portion> Time::*Which) {
    if (!Timing)
      return Out.attribute(Name, nullptr);
    Out.objects(Name, *Timing.*Which, [&](Portion Portion) {
      Out.fields({{Key, Portion.first}, {"self_s", Portion.second}});
    });
  };
  List("by_thread", "thread", &Time::ByThread);
  List("by_rank", "rank", &Time::ByRank);
}

void writeVersion(JsonWriter &Out, const Version &Version) {
  Out.fields(fieldsOf(Version));
  writeShape(Out, Version.Code);
  Out.objects("inlined_at", Version.InlinedAt,
              [&](const Location &Call) { Out.fields(fieldsOf(Call)); });
  if (!Version.Listing.empty())
    Out.objects("assembly", Version.Listing,
                [&](const AssemblyLine &AssemblyLine) {
                  Out.fields(fieldsOf(AssemblyLine));
                  Out.values("notes", AssemblyLine.Code.Notes);
                });
}

void writeFix(JsonWriter &Out, const Fix &Offered) {
  Out.fields(
      {{"kind", name(Offered.kind())},
       {"flags", unlessEmpty(Offered.Flags)},
       {"safety", unlessEmpty(Offered.Keeps ? name(*Offered.Keeps) : "")},
       {"assumes", unlessEmpty(join(Offered.Assumes, "; "))}});
  if (!Offered.Pragma.empty())
    Out.group(
        "pragma", true,
        {{"text", Offered.Pragma}, {"line", unlessZero(Offered.PragmaLine)}});
  if (!Offered.Edits.empty())
    Out.objects("edits", Offered.Edits, [&](const Edit &Change) {
      Out.fields({{"line", unlessZero(Change.Line)},
                  {"old", Change.Old},
                  {"new", Change.New}});
    });
  if (const std::optional<ManualChange> &Manual = Offered.Manual)
    Out.group("manual", true,
              {{"action", Manual->Action},
               {"subject", unlessEmpty(Manual->Subject)},
               {"line", unlessZero(Manual->Line)}});
}

} // namespace

void writeRun(JsonWriter &Out, const Report &Report, StringRef Name) {
  const Run &Ran = Report.Ran;
  Out.fields({{"name", unlessEmpty(Name)}});
  Out.fields(fieldsOf(Ran));

  Out.fields(
      {{"command", Ran.Measured ? commandLine(Ran.Command) : Field::Value()},
       {"region_of_interest", Ran.HasRegionOfInterest},
       {"multiplexed", Ran.Multiplexed}});
  Out.values("arguments", Ran.Command);
  Out.values("damage", Report.Damage);
  writeBuild(Out, Ran.Builds.empty() ? binary::Build() : Ran.Builds.front());
  Out.objects("builds", Ran.Builds, [&](const binary::Build &Build) {
    Out.fields({{"module", Build.Module}});
    writeBuild(Out, Build);
  });
  writeSpread(Out, Ran.Stability);
}

void writeEnvironment(JsonWriter &Out, const Run &Run) {
  Out.objectIf("environment", Run.Environment.has_value(), [&] {
    for (const auto &[Name, Value] : *Run.Environment)
      Out.named(Name, Value);
  });
}

void writeTotals(JsonWriter &Out, const Report &Report) {
  Out.attributeObject("summary", [&] { writeSummary(Out, Report); });
  Out.objects("checks", Report.Checks, [&](const Check &Check) {
    Out.fields({{"id", Check.Id},
                {"passed", Check.Passed},
                {"message", Check.Message}});
  });
  Out.objects(
      "library_calls", Report.LibraryCalls, [&](const LibraryCall &Call) {
        Out.fields({{"function", unlessEmpty(Call.Function)},
                    {"file", unlessEmpty(Call.Where.File)},
                    {"line", unlessZero(Call.Where.Line)},
                    {"called", Call.Called},
                    {"binding", Call.IsBinding},
                    {"time_s", Call.Self},
                    {"coverage_pct", Call.CoveragePct},
                    {"advice", unlessEmpty(diagnose::adviceFor(Call))}});
      });
}

void writeWorkers(JsonWriter &Out, const Report &Report) {
  for (bool IsRank : {false, true})
    Out.objects(IsRank ? "ranks" : "threads",
                IsRank ? Report.Ranks : Report.Threads,
                [&](const Worker &Worker) {
                  Out.fields(fieldsOf(Worker, IsRank, Report));
                  Out.group("categories_s", true, categoryFields(Worker));
                  writeEvents(Out, Worker.Events, Report.Ran);
                  Out.values("cpus", Worker.Cpus);
                });
}

void writeCallers(JsonWriter &Out, ArrayRef<Caller> Callers, bool IsTimed) {
  Out.objects("callers", Callers, [&](const Caller &Call) {
    Fields All = fieldsOf(Call);
    if (!IsTimed)
      std::ranges::find(All, "self_s", &Field::Name)->Held = {};
    Out.fields(All);
  });
}

void writeLoop(JsonWriter &Out, const Loop &Loop, const Report &Report) {
  Out.fields(fieldsOf(Loop, Report));
  Out.fields(cycleFields(Loop));
  Out.fields(metricFields(Loop, {Inclusive, Balance, Appended}));
  writePortions(Out, Loop.Timing);
  writeShape(Out, Loop.Code);
  writeRegions(Out, Loop.Regions);
  Out.objects("callees", Loop.Callees, [&](const Callee &Callee) {
    Out.fields({{"name", Callee.Name}, {"time_s", Callee.Seconds}});
  });
  writeCallers(Out, Loop.Callers, Loop.Timing.has_value());
  if (Loop.Described || !Loop.Remarks.empty())
    Out.objects("remarks", Loop.Remarks, [&](const Remark &Remark) {
      Out.fields({{"name", Remark.Name}, {"message", Remark.Message}});
      Out.fields(fieldsOf(Remark.Where));
    });
  else
    Out.attribute("remarks", nullptr);
  Out.objects("findings", Loop.Findings,
              [&](const Finding &Finding) { writeFinding(Out, Finding); });
  writeEvidence(Out, Loop);
  writeEvents(Out, Loop.Events, Report.Ran);
  Out.attribute("counters_mixed", Loop.EventsMixed);
  writeSpread(Out, Loop.Repeated.Stability);
  Out.fields(nullUnless(Report.Ran.Stability && Loop.Work.Iterations,
                        {{"counts_vary", Loop.Repeated.CountsVary}}));
  Out.objects("versions", Loop.Versions,
              [&](const Version &Version) { writeVersion(Out, Version); });
}

void writeFunction(JsonWriter &Out, const Function &Function,
                   const Report &Report) {
  Out.fields(fieldsOf(Function, Report));
  Out.fields(metricFields({Function, Report}, {FunctionInclusive, Inclusive}));
  Out.values("called_as", Function.CalledAs);
  writeCallers(Out, Function.Callers, /*IsTimed=*/true);
  const Loop *Body = Function.Body.get();
  Out.objects("findings", Body ? ArrayRef(Body->Findings) : ArrayRef<Finding>(),
              [&](const Finding &Finding) { writeFinding(Out, Finding); });
  Out.objectIf("code", Body != nullptr,
               [&] { writeVersion(Out, Body->Versions.front()); });
  writeRegions(Out, Function.Regions);
  Out.fields(metricFields({Function, Report}, {Balance}));
  writePortions(Out, Report.Ran.Measured ? std::optional(Function.Timing)
                                         : std::nullopt);
}

void writeFinding(JsonWriter &Out, const Finding &Finding) {
  Out.fields(fieldsOf(Finding));
  Out.attributeObject("fix", [&] { writeFix(Out, Finding.Fixes.front()); });
  Out.objects(
      "other_fixes",
      make_filter_range(drop_begin(Finding.Fixes),
                        [](const Fix &Other) { return !Other.Text.empty(); }),
      [&](const Fix &Other) { writeFix(Out, Other); });
  Out.list("categories", Finding.Categories,
           [&](const char &Letter) { Out.value(StringRef(&Letter, 1)); });
}

void writeRegions(JsonWriter &Out, ArrayRef<Region> All) {
  Out.objects("regions", All, [&](const Region &Region) {
    Out.fields({{"file", Region.File},
                {"first", Region.First},
                {"last", Region.Last}});
  });
}

void writeSpread(JsonWriter &Out, const std::optional<stats::Spread> &Spread) {
  Out.objectIf("stability", Spread.has_value(), [&] {
    Out.fields(metricFields(Spread, {Repeats}));
    Out.values("times_s", Spread->Values);
    Out.attribute("outliers", json::Array(Spread->Outliers));
    Out.attribute("histogram", json::Array(Spread->Histogram));
  });
}

} // namespace loopreport::views
