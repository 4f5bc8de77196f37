//===- Report.cpp - A Report's objects ------------------------------------===//

#include "tools/views/json/Objects.h"

#include "tools/views/Metrics.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

void writeBuild(JsonWriter &Out, const binary::Build &Of) {
  auto Known = [](const std::string &Text) {
    return Text.empty() ? Field::Value() : Field::Value(Text);
  };
  Out.fields({{"compiler", Known(Of.Compiler)}, {"flags", Known(Of.Flags)}});
}

void writeEvents(JsonWriter &Out, const EventCounts &Of, const Run &Ran) {
  Out.group("counters", true, eventFields(Of, Ran));
  Out.group("counter_ratios", true, ratioFields(Of, Ran));
}

void writeSummary(JsonWriter &Out, const Report &Of) {
  const Summary &Totals = Of.Totals;
  Out.fields(fieldsOf(Totals, Of));
  writeEvents(Out, Totals.Events, Of.Ran);
  Out.attributeObject("speedups", [&] {
    for (auto [Name, Each] : zip(machine::ProjectionNames, Totals.Projections))
      Out.group(Name, Each.has_value(), fieldsOf(Each));
  });
  Out.attributeObject("categories_s", [&] {
    auto Add = [&](StringRef Name, const std::optional<Share> &Part) {
      Out.named(Name, Part ? Field::Value(Part->Seconds) : Field::Value());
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

void writePortions(JsonWriter &Out, const std::optional<Time> &Of) {
  auto List = [&](StringRef Name, StringRef Key,
                  std::vector<Portion> Time::*Which) {
    if (!Of)
      return Out.attribute(Name, nullptr);
    Out.objects(Name, *Of.*Which, [&](Portion Each) {
      Out.fields({{Key, uint64_t{Each.first}}, {"self_s", Each.second}});
    });
  };
  List("by_thread", "thread", &Time::ByThread);
  List("by_rank", "rank", &Time::ByRank);
}

void writeVersion(JsonWriter &Out, const Version &Of) {
  Out.fields(fieldsOf(Of));
  writeShape(Out, Of.Code);
  Out.objects("inlined_at", Of.InlinedAt,
              [&](const Location &Call) { Out.fields(fieldsOf(Call)); });
  if (!Of.Listing.empty())
    Out.objects("assembly", Of.Listing, [&](const AssemblyLine &Each) {
      Out.fields(fieldsOf(Each));
      Out.attribute("notes", json::Array(Each.Code.Notes));
    });
}

void writeFix(JsonWriter &Out, const Fix &Offered) {
  auto Text = [](StringRef Words) {
    return Words.empty() ? Field::Value() : Words;
  };
  auto Line = [](uint32_t Number) {
    return Number ? uint64_t{Number} : Field::Value();
  };
  std::string Assumes = join(Offered.Assumes, "; ");
  Out.fields({{"kind", name(Offered.kind())},
              {"flags", Text(Offered.Flags)},
              {"safety", Text(Offered.Keeps ? name(*Offered.Keeps) : "")},
              {"assumes", Text(Assumes)}});
  if (!Offered.Pragma.empty())
    Out.group("pragma", true,
              {{"text", Offered.Pragma}, {"line", Line(Offered.PragmaLine)}});
  if (!Offered.Edits.empty())
    Out.objects("edits", Offered.Edits, [&](const Edit &Change) {
      Out.fields({{"line", Line(Change.Line)},
                  {"old", Change.Old},
                  {"new", Change.New}});
    });
  if (const std::optional<ManualChange> &Manual = Offered.Manual)
    Out.group("manual", true,
              {{"action", Manual->Action},
               {"subject", Text(Manual->Subject)},
               {"line", Line(Manual->Line)}});
}

} // namespace

void writeRun(JsonWriter &Out, const Report &Of, StringRef Name) {
  const Run &Ran = Of.Ran;
  Out.fields({{"name", Name.empty() ? Field::Value() : Name}});
  Out.fields(fieldsOf(Ran));
  std::string Command = commandLine(Ran.Command);
  Out.fields(
      {{"command", Ran.Measured ? Field::Value(Command) : Field::Value()},
       {"region_of_interest", Ran.Windowed},
       {"multiplexed", Ran.Multiplexed}});
  Out.strings("arguments", Ran.Command);
  Out.strings("damage", Of.Damage);
  writeBuild(Out, Ran.Builds.empty() ? binary::Build() : Ran.Builds.front());
  Out.objects("builds", Ran.Builds, [&](const binary::Build &Each) {
    Out.fields({{"module", Each.Module}});
    writeBuild(Out, Each);
  });
  writeSpread(Out, Ran.Stability);
}

void writeEnvironment(JsonWriter &Out, const Run &Of) {
  if (!Of.Environment)
    return Out.attribute("environment", nullptr);
  Out.attributeObject("environment", [&] {
    for (const auto &[Name, Value] : *Of.Environment)
      Out.named(Name, Value);
  });
}

void writeTotals(JsonWriter &Out, const Report &Of) {
  Out.attributeObject("summary", [&] { writeSummary(Out, Of); });
  Out.objects("checks", Of.Checks, [&](const Check &Each) {
    Out.fields(
        {{"id", Each.Id}, {"passed", Each.Passed}, {"message", Each.Message}});
  });
}

void writeWorkers(JsonWriter &Out, const Report &Of) {
  for (bool IsRank : {false, true})
    Out.objects(IsRank ? "ranks" : "threads", IsRank ? Of.Ranks : Of.Threads,
                [&](const Worker &Each) {
                  Out.fields(fieldsOf(Each, IsRank, Of));
                  Out.group("categories_s", true, categoryFields(Each));
                  writeEvents(Out, Each.Events, Of.Ran);
                  Out.attribute("cpus", json::Array(Each.Cpus));
                });
}

void writeLoop(JsonWriter &Out, const Loop &Of, const Report &In) {
  Out.fields(fieldsOf(Of, In));
  Out.fields(cycleFields(Of));
  using enum MetricGroup;
  Out.fields(metricFields(Of, {Inclusive, Balance, Appended}));
  writePortions(Out, Of.Timing);
  writeShape(Out, Of.Code);
  writeRegions(Out, Of.Regions);
  Out.objects("callees", Of.Callees, [&](const Callee &Each) {
    Out.fields({{"name", Each.Name}, {"time_s", Each.Seconds}});
  });
  if (Of.Described)
    Out.objects("remarks", Of.Remarks, [&](const Remark &Each) {
      Out.fields({{"name", Each.Name}, {"message", Each.Message}});
      Out.fields(fieldsOf(Each.Where));
    });
  else
    Out.attribute("remarks", nullptr);
  Out.objects("findings", Of.Findings,
              [&](const Finding &Each) { writeFinding(Out, Each); });
  writeEvidence(Out, Of);
  writeEvents(Out, Of.Events, In.Ran);
  Out.attribute("counters_mixed", Of.EventsMixed);
  writeSpread(Out, Of.Repeated.Stability);
  Out.fields({{"counts_vary", In.Ran.Stability && Of.Work.Iterations
                                  ? Field::Value(Of.Repeated.CountsVary)
                                  : Field::Value()}});
  Out.objects("versions", Of.Versions,
              [&](const Version &Each) { writeVersion(Out, Each); });
}

void writeFunction(JsonWriter &Out, const Function &Of, const Report &In) {
  Out.fields(fieldsOf(Of, In));
  using enum MetricGroup;
  Out.fields(metricFields({Of, In}, {FunctionInclusive, Inclusive}));
  Out.strings("called_as", Of.CalledAs);
  writeRegions(Out, Of.Regions);
  Out.fields(metricFields({Of, In}, {Balance}));
  writePortions(Out, In.Ran.Measured ? std::optional(Of.Timing) : std::nullopt);
}

void writeFinding(JsonWriter &Out, const Finding &Of) {
  Out.fields(fieldsOf(Of, Of.advice()));
  Out.attributeObject("fix", [&] { writeFix(Out, Of.Fixes.front()); });
  Out.objects(
      "other_fixes",
      make_filter_range(drop_begin(Of.Fixes),
                        [](const Fix &Other) { return !Other.Text.empty(); }),
      [&](const Fix &Other) { writeFix(Out, Other); });
  Out.list("categories", Of.Categories,
           [&](const char &Letter) { Out.value(StringRef(&Letter, 1)); });
}

void writeRegions(JsonWriter &Out, ArrayRef<Region> All) {
  Out.objects("regions", All, [&](const Region &Each) {
    Out.fields({{"file", Each.File},
                {"first", uint64_t{Each.First}},
                {"last", uint64_t{Each.Last}}});
  });
}

void writeSpread(JsonWriter &Out, const std::optional<stats::Spread> &Of) {
  if (!Of)
    return Out.attribute("stability", nullptr);
  Out.attributeObject("stability", [&] {
    Out.fields(fieldsOf(Of));
    Out.list("times_s", Of->Values,
             [&](double Seconds) { Out.field(Seconds); });
    Out.attribute("outliers", json::Array(Of->Outliers));
    Out.attribute("histogram", json::Array(Of->Histogram));
  });
}

} // namespace loopreport::views
