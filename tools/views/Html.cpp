//===- Html.cpp - A result as one page ------------------------------------===//
//
// The page is html/page.html, with its style and scripts put in when loopreport
// is built. This adds the data, whose shape html/data.d.ts gives. What only a
// loop's own page shows is compressed, a few loops at a time, so that a large
// page stays small and opens at once.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Flame.h"
#include "tools/report/FunctionLoops.h"
#include "tools/report/Threads.h"
#include "tools/views/Metrics.h"
#include "tools/views/Views.h"
#include "tools/views/json/Objects.h"
#include "tools/views/text/Benchmarks.h"
#include "tools/views/text/Differences.h"
#include "tools/views/text/Influences.h"
#include "tools/views/text/Sections.h"
#include "tools/views/text/Trials.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace loopreport::report;

/// html/CMakeLists.txt defines them.
extern "C" const char LoopReportPage[], LoopReportSweepPage[],
    LoopReportBenchPage[], LoopReportTunePage[];

namespace loopreport::views {
namespace {

constexpr size_t LoopsPerChunk = 64;

void writeMetrics(JsonWriter &Out) {
  Out.objects("metrics", metrics(), [&](const Metric &Row) {
    Out.fields({{"name", Row.nameOnPage()},
                {"title", Row.Title},
                {"format", Row.Format.Name},
                {"tip", Row.Tip}});
    Out.values("traits", Row.Traits);
  });
  Out.values("suppositions", text::Suppositions);
}

/// What the page calls a loop, in its tables and in the flame graph.
Fields captionFields(const Loop &Loop) {
  return {{"label", text::placeOf(Loop)},
          {"function", shortFunctionName(Loop.Function)},
          {"vector", text::vectorCell(Loop).Text}};
}

/// Those of a loop's fields that the tables show.
Fields tableFields(uint32_t Index, const Loop &Loop) {
  std::vector<StringRef> Ids;
  for (const Finding &Finding : Loop.Findings)
    if (!Finding.Minor)
      Ids.emplace_back(Finding.Id);
  Fields All = {{"index", Index},
                {"id", Loop.Id},
                {"module", unlessEmpty(Loop.Module)},
                {"innermost", Loop.Innermost},
                {"findings", join(Ids, " ")}};
  append_range(All, captionFields(Loop));
  for (const Metric &Row : metrics())
    if (Row.isInLoopRows())
      All.push_back({Row.Name, Row.read(Loop)});
  return All;
}

void writeSampledInstructions(JsonWriter &Out, const Loop &Loop) {
  for (const Version &Version : Loop.Versions)
    for (const AssemblyLine &Line : Version.Listing)
      if (Line.Code.Samples)
        Out.object([&] {
          Out.fields(fieldsOf(Location(Line.Code.At)));
          Out.fields({{"samples", Line.Code.Samples},
                      {"source", Line.Source},
                      {"loop_depth", Version.InlinedAt.size()}});
          Out.objects("frames", reverse(Line.Frames),
                      [&](const binary::InlinedFrame &Frame) {
                        Out.fields(fieldsOf(Location(Frame.Where)));
                        Out.fields(
                            {{"function", shortFunctionName(Frame.Function)}});
                      });
        });
}

void writeDetails(JsonWriter &Out, const Loop &Loop, const Report &Report) {
  ArrayRef<SourceLine> Lines = Loop.Source.Lines;
  writeLoop(Out, Loop, Report);
  Out.fields({{"no_source", Loop.Source.WhyAbsent},
              {"noun", Loop.noun().str()},
              {"first_line", Lines.empty() ? 0 : Lines.front().Number}});
  Out.objects("evidence", text::evidenceOf(Loop, /*InFull=*/true),
              [&](const text::Evidence &Evidence) {
                Out.attribute("label", Evidence.Label);
                Out.values("lines", Evidence.Lines);
              });
  Out.attributeArray("sampled", [&] { writeSampledInstructions(Out, Loop); });
  Out.list("source", Lines,
           [&](const SourceLine &Line) { Out.field(Line.Text); });
}

std::string packDetails(const Report &Report, ArrayRef<const Loop *> Loops) {
  std::string Text;
  raw_string_ostream Stream(Text);
  Stream.SetBuffered();
  JsonWriter Out(Stream);
  Out.array([&] {
    for (const Loop *Each : Loops)
      Out.object([&] { writeDetails(Out, *Each, Report); });
  });
  Stream.flush();
  SmallVector<uint8_t, 0> Packed;
  compression::zlib::compress(arrayRefFromStringRef(Text), Packed);
  return encodeBase64(Packed);
}

void writeLoops(JsonWriter &Out, const Report &Report,
                ArrayRef<uint32_t> Loops) {
  Out.list("columns", tableFields(0, Loop()),
           [&](const Field &Field) { Out.value(Field.Name); });
  Out.list("rows", Loops, [&](uint32_t Index) {
    Out.array([&] {
      for (const Field &Field : tableFields(Index, Report.Loops[Index]))
        Out.field(Field.Held);
    });
  });
  Out.attribute("loops_per_chunk", LoopsPerChunk);
  std::vector<std::string> Chunks(divideCeil(Loops.size(), LoopsPerChunk));
  parallelFor(0, Chunks.size(), [&](size_t Index) {
    Chunks[Index] = packDetails(
        Report,
        map_to_vector(
            Loops.drop_front(Index * LoopsPerChunk).take_front(LoopsPerChunk),
            [&](uint32_t Number) { return &Report.Loops[Number]; }));
  });
  Out.values("chunks", Chunks);
  Out.list("spreads", Loops, [&](uint32_t Index) {
    if (const Variation &Repeated = Report.Loops[Index].Repeated;
        Repeated.Stability)
      Out.object([&] {
        Out.fields({{"loop", Index}, {"counts_vary", Repeated.CountsVary}});
        writeSpread(Out, Repeated.Stability);
      });
  });
  Out.list("placed", Loops, [&](uint32_t Index) {
    if (const std::optional<Placement> &At = Report.Loops[Index].Roofline)
      Out.object([&] {
        Out.attribute("loop", Index);
        Out.fields(metricFields(At, {MetricGroup::Roofline}));
      });
  });
}

Fields frameFields(const FlameNode &Node, const Report &Report) {
  auto Frame = [](std::string Kind, Field::Value Index, std::string Label) {
    return Fields{{"kind", std::move(Kind)},
                  {"index", std::move(Index)},
                  {"label", std::move(Label)}};
  };
  switch (Node.Kind) {
  case ContextKind::Loop:
    return concatenate({{{"kind", std::string("loop")}, {"index", Node.Index}},
                        captionFields(Report.Loops[Node.Index])});
  case ContextKind::Function:
    return Frame("call", Node.Index,
                 shortFunctionName(Report.Functions[Node.Index].Name));
  case ContextKind::Inlined:
    return Frame(
        "inlined", {},
        shortFunctionName(Report.Calls.InlinedCalls[Node.Index].Callee));
  default:
    return Frame("call", {}, "[unknown callers]");
  }
}

/// A page is mailed about, so it does not hold the run's variables.
void writeReport(JsonWriter &Out, const Report &Report, const Selection &Chosen,
                 StringRef Name) {
  Out.attributeObject("run", [&] { writeRun(Out, Report, Name); });
  writeTotals(Out, Report);
  writeWorkers(Out, Report);
  writeLoops(Out, Report, Chosen.Loops);
  writeRoofs(Out, Report);
  Out.attribute("all_loops", Report.Loops.size());
  std::vector<std::set<uint32_t>> LoopsOf = loopsOfFunctions(Report);
  Out.objects("functions", Chosen.Functions, [&](uint32_t Index) {
    const Function &Function = Report.Functions[Index];
    Out.fields(
        {{"index", Index}, {"short_name", shortFunctionName(Function.Name)}});
    Out.fields(fieldsOf(Function, Report));
    Out.fields(metricFields({Function, Report}, {MetricGroup::FunctionInclusive,
                                                 MetricGroup::Inclusive}));
    writeRegions(Out, Function.Regions);
    Out.values("loops", LoopsOf[Index]);
    writeCallers(Out, Function.Callers, /*IsTimed=*/true);
    if (is_contained(Chosen.Bodies, Index))
      Out.attribute("body", packDetails(Report, Function.Body.get()));
  });
  Out.objects("leads", Chosen.Leads, [&](Lead Lead) {
    Out.attribute(Report.subjectOf(Lead).noun(), Lead.Subject);
    writeFinding(Out, Report.subjectOf(Lead).Findings[Lead.Finding]);
  });
  Out.objects("flame", flameGraph(Report.Calls), [&](const FlameNode &Node) {
    Out.fields(frameFields(Node, Report));
    Out.fields({{"depth", Node.Depth},
                {"self_s", seconds(Node.SelfNs)},
                {"total_s", seconds(Node.TotalNs)}});
  });
}

/// For each of the Rows: its least sample in that run, its median and its
/// greatest.
void writeSavedRun(JsonWriter &Out, const bench::Run &Ran,
                   ArrayRef<bench::Row> Rows) {
  Out.fields({{"date", Ran.Date}, {"origin", text::originPhrase(Ran)}});
  Out.list("figures", Rows, [&](const bench::Row &Row) {
    const bench::Result *Old = Ran.find(Row.Own.Name);
    Out.array([&] {
      if (Old && Old->measured() && Old->isBaselineFor(Row.Own))
        for (double Value : Old->extent())
          Out.field(Value);
    });
  });
}

void printPage(raw_ostream &Page, StringRef Blank,
               function_ref<void(JsonWriter &)> Write) {
  std::string Data;
  raw_string_ostream Stream(Data);
  JsonWriter Out(Stream);
  Out.object([&] {
    Out.attribute("version", LOOPREPORT_VERSION);
    Write(Out);
  });
  auto [Before, After] = Blank.split("\"the data\"");
  // Only a `<` could end the element that holds it.
  Page << Before;
  interleave(split(Data, '<'), Page, "\\u003c");
  Page << After;
}

} // namespace

void printHtml(raw_ostream &Page, const Report &Report,
               const Selection &Chosen) {
  printPage(Page, LoopReportPage, [&](JsonWriter &Out) {
    writeMetrics(Out);
    Out.attributeArray("reports", [&] {
      Out.object([&] { writeReport(Out, Report, Chosen, Report.Ran.Name); });
    });
    Out.attribute("comparison", nullptr);
  });
}

void printComparisonHtml(raw_ostream &Page,
                         const compare::Comparison &Comparison,
                         const compare::Selection &Chosen) {
  printPage(Page, LoopReportPage, [&](JsonWriter &Out) {
    writeMetrics(Out);
    auto Runs = seq(Comparison.Runs.size());
    Out.objects("reports", Runs, [&](size_t Run) {
      writeReport(Out, *Comparison.Runs[Run].Report,
                  partOf(Comparison, Chosen, Run), Comparison.Runs[Run].Label);
    });
    Out.attributeObject("comparison", [&] {
      writeComparison(Out, Comparison, Chosen, /*InFull=*/false);
      Out.attribute("more_loops", Chosen.MoreLoops);
      Out.attribute("method", text::methodPhrase(Comparison));
      Out.list("answers", Runs, [&](size_t Run) {
        Out.field(text::answerPhrase(Comparison, Run));
      });
      Out.list("cpu_answers", Runs, [&](size_t Run) {
        Out.field(text::cpuTimePhrase(Comparison, Run));
      });
    });
  });
}

void printSweepHtml(raw_ostream &Page, const sweep::Table &Table,
                    const sweep::Summary &About) {
  printPage(Page, LoopReportSweepPage, [&](JsonWriter &Out) {
    writeSweep(Out, Table, About);
    Out.objects(
        "extremes", About.Influences, [&](const sweep::Influence &Influence) {
          Out.fields({{"name", Influence.Parameter}});
          for (const auto &[End, Level] :
               {std::pair("lowest", Influence.Lowest),
                std::pair("highest", Influence.Highest)})
            Out.group(End, true,
                      {{"value", Level.Value}, {"median", Level.Result}});
        });
    Out.attributeObject("facts", [&] {
      for (const auto &[Label, Text] : text::sweepFacts(Table, About))
        Out.named(Label, Text);
    });
  });
}

void printBenchHtml(raw_ostream &Page, const bench::Assessment &Assessment) {
  printPage(Page, LoopReportBenchPage, [&](JsonWriter &Out) {
    writeBench(Out, Assessment);
    Out.values("outcomes", text::outcomePhrases(Assessment));
    Out.fields({{"origin", text::originPhrase(Assessment.Now)},
                {"method", text::benchMethodPhrase(Assessment)}});
    Out.objects("notices", text::noticesOf(Assessment),
                [&](const text::Notice &Notice) {
                  Out.fields({{"verdict", Notice.Word}, {"text", Notice.Text}});
                  Out.values("causes", Notice.Causes);
                });
    Out.objects(
        "history", Assessment.Baselines, [&](const bench::Baseline &Baseline) {
          Out.attribute("name", printable(Baseline.Name));
          Out.objects("runs",
                      Baseline.History.empty() ? ArrayRef(Baseline.Latest)
                                               : ArrayRef(Baseline.History),
                      [&](const bench::Run &Ran) {
                        writeSavedRun(Out, Ran, Assessment.Rows);
                      });
        });
  });
}

void printTuneHtml(raw_ostream &Page, const tune::TuneResult &TuneResult) {
  printPage(Page, LoopReportTunePage, [&](JsonWriter &Out) {
    writeTune(Out, TuneResult);
    Out.fields({{"answer", text::tuneAnswer(TuneResult)},
                {"loop_gains", text::loopGainsPhrase(TuneResult)},
                {"method", text::tuneMethodPhrase(TuneResult)}});
    Out.objects("steps", text::stepsOf(TuneResult),
                [&](const text::Step &Step) {
                  Out.fields({{"where", Step.Where}, {"paste", Step.Paste}});
                  Out.values("notes", Step.Notes);
                });
  });
}

} // namespace loopreport::views
