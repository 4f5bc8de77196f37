//===- Html.cpp - A result as one page ------------------------------------===//
//
// The page is html/page.html, with its style and scripts put in when loopreport
// is built. This adds the data, whose shape html/data.d.ts gives. What only a
// loop's own page shows is compressed, a few loops at a time, so that a large
// page stays small and opens at once.
//
//===----------------------------------------------------------------------===//

#include "tools/views/Metrics.h"
#include "tools/views/Views.h"
#include "tools/views/json/Objects.h"
#include "tools/views/text/Benchmarks.h"
#include "tools/views/text/Differences.h"
#include "tools/views/text/Influences.h"
#include "tools/views/text/Sections.h"
#include "tools/views/text/Trials.h"

#include "llvm/ADT/Sequence.h"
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
  auto IsShown = [](const Metric &Row) { return !Row.Title.empty(); };
  Out.objects("metrics", make_filter_range(metrics(), IsShown),
              [&](const Metric &Row) {
                Out.fields({{"name", Row.Name},
                            {"title", Row.Title},
                            {"format", Row.Format},
                            {"tip", Row.Tip}});
                Out.attribute("traits", json::Array(Row.Traits));
              });
}

/// Those of a loop's fields that the tables show.
void withTableFields(uint32_t Index, const Loop &Of,
                     function_ref<void(const Fields &)> Use) {
  std::string Label = text::placeOf(Of);
  std::string Function = shortFunctionName(Of.Function);
  std::string Vector = text::vectorCell(Of).Text;
  std::vector<StringRef> Ids;
  for (const Finding &Each : Of.Findings)
    if (!Each.Minor)
      Ids.emplace_back(Each.Id);
  std::string Findings = join(Ids, " ");
  Fields All = {{"index", uint64_t{Index}},
                {"id", fieldValue(Of.Id)},
                {"module", fieldValue(Of.Module)},
                {"innermost", Of.Innermost},
                {"label", Label},
                {"function", Function},
                {"vector", Vector},
                {"findings", Findings}};
  MetricSource Source(Of);
  for (const Metric &Row : metrics())
    if (Row.isInLoopRows())
      All.push_back({Row.Name, Row.Value.Read(Source)});
  Use(All);
}

std::string packDetails(const Report &In, ArrayRef<uint32_t> Loops) {
  std::string Text;
  raw_string_ostream Stream(Text);
  JsonWriter Out(Stream);
  Out.array([&] {
    for (uint32_t Index : Loops)
      Out.object([&] {
        const Loop &Each = In.Loops[Index];
        ArrayRef<SourceLine> Lines = Each.Source.Lines;
        writeLoop(Out, Each, In);
        Out.fields({{"no_source", Each.Source.WhyAbsent},
                    {"first_line",
                     uint64_t{Lines.empty() ? 0 : Lines.front().Number}}});
        Out.objects("evidence", text::evidenceOf(Each, /*InFull=*/true),
                    [&](const text::Evidence &One) {
                      Out.attribute("label", One.Label);
                      Out.strings("lines", One.Lines);
                    });
        Out.list("source", Lines,
                 [&](const SourceLine &Line) { Out.field(Line.Text); });
      });
  });
  SmallVector<uint8_t, 0> Packed;
  compression::zlib::compress(arrayRefFromStringRef(Text), Packed);
  return encodeBase64(Packed);
}

void writeLoops(JsonWriter &Out, const Report &Of, ArrayRef<uint32_t> Loops) {
  withTableFields(0, Loop(), [&](const Fields &All) {
    Out.list("columns", All, [&](const Field &Each) { Out.value(Each.Name); });
  });
  Out.list("rows", Loops, [&](uint32_t Index) {
    withTableFields(Index, Of.Loops[Index], [&](const Fields &All) {
      Out.array([&] {
        for (const Field &Each : All)
          Out.field(Each.Held);
      });
    });
  });
  Out.attribute("loops_per_chunk", LoopsPerChunk);
  std::vector<std::string> Chunks(divideCeil(Loops.size(), LoopsPerChunk));
  parallelFor(0, Chunks.size(), [&](size_t Index) {
    Chunks[Index] = packDetails(
        Of, Loops.drop_front(Index * LoopsPerChunk).take_front(LoopsPerChunk));
  });
  Out.strings("chunks", Chunks);
  Out.objects(
      "spreads",
      make_filter_range(Loops,
                        [&](uint32_t Index) {
                          return Of.Loops[Index].Repeated.Stability.has_value();
                        }),
      [&](uint32_t Index) {
        Out.attribute("loop", Index);
        Out.attribute("counts_vary", Of.Loops[Index].Repeated.CountsVary);
        writeSpread(Out, Of.Loops[Index].Repeated.Stability);
      });
}

/// A page is mailed about, so it does not hold the run's variables.
void writeReport(JsonWriter &Out, const Report &Of, const Selection &Chosen,
                 StringRef Name) {
  Out.attributeObject("run", [&] { writeRun(Out, Of, Name); });
  writeTotals(Out, Of);
  writeWorkers(Out, Of);
  writeLoops(Out, Of, Chosen.Loops);
  writeRoofs(Out, Of);
  Out.objects("placed",
              make_filter_range(Chosen.Loops,
                                [&](uint32_t Index) {
                                  return Of.Loops[Index].Roofline.has_value();
                                }),
              [&](uint32_t Index) {
                Out.attribute("loop", Index);
                Out.fields(fieldsOf(Of.Loops[Index].Roofline));
              });
  Out.attribute("all_loops", Of.Loops.size());
  Out.objects("functions", Chosen.Functions, [&](uint32_t Index) {
    const Function &Each = Of.Functions[Index];
    Out.fields({{"index", uint64_t{Index}},
                {"short_name", shortFunctionName(Each.Name)}});
    Out.fields(fieldsOf(Each, Of));
    Out.fields(metricFields(
        {Each, Of}, {MetricGroup::FunctionInclusive, MetricGroup::Inclusive}));
    writeRegions(Out, Each.Regions);
  });
  Out.objects("leads", Chosen.Leads, [&](Lead Each) {
    Out.attribute("loop", Each.Loop);
    writeFinding(Out, Of.Loops[Each.Loop].Findings[Each.Finding]);
  });
  Out.objects("tree",
              make_filter_range(
                  Chosen.Tree,
                  [&](uint32_t Index) { return Of.Tree[Index].Total > 0.0; }),
              [&](uint32_t Index) {
                const TreeNode &Node = Of.Tree[Index];
                const Loop &Each = Of.Loops[Node.Loop];
                Out.fields({{"loop", uint64_t{Node.Loop}},
                            {"depth", uint64_t{Node.Depth}},
                            {"label", text::placeOf(Each)},
                            {"function", shortFunctionName(Each.Function)},
                            {"vector", text::vectorCell(Each).Text},
                            {"self_s", *Node.Self},
                            {"total_s", *Node.Total}});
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

void printComparisonHtml(raw_ostream &Page, const compare::Comparison &Of,
                         const compare::Selection &Chosen) {
  printPage(Page, LoopReportPage, [&](JsonWriter &Out) {
    writeMetrics(Out);
    auto Runs = seq(Of.Runs.size());
    Out.objects("reports", Runs, [&](size_t Run) {
      writeReport(Out, *Of.Runs[Run].Of, partOf(Of, Chosen, Run),
                  Of.Runs[Run].Label);
    });
    Out.attributeObject("comparison", [&] {
      writeComparison(Out, Of, Chosen, /*InFull=*/false);
      Out.attribute("method", text::methodPhrase(Of));
      Out.list("answers", Runs,
               [&](size_t Run) { Out.field(text::answerPhrase(Of, Run)); });
      Out.list("cpu_answers", Runs,
               [&](size_t Run) { Out.field(text::cpuTimePhrase(Of, Run)); });
    });
  });
}

void printSweepHtml(raw_ostream &Page, const sweep::Table &Of,
                    const sweep::Summary &About) {
  printPage(Page, LoopReportSweepPage, [&](JsonWriter &Out) {
    writeSweep(Out, Of, About);
    Out.list("facts", text::sweepFacts(Of, About), [&](const auto &Each) {
      Out.array([&] {
        Out.field(Each.first);
        Out.field(Each.second);
      });
    });
  });
}

void printBenchHtml(raw_ostream &Page, const bench::Assessment &Of) {
  printPage(Page, LoopReportBenchPage, [&](JsonWriter &Out) {
    writeBench(Out, Of);
    Out.strings("outcomes", text::outcomePhrases(Of));
    Out.fields({{"origin", text::originPhrase(Of.Now)},
                {"method", text::benchMethodPhrase(Of)}});
    Out.objects("notices", text::noticesOf(Of), [&](const text::Notice &Each) {
      Out.fields({{"verdict", Each.Word}, {"text", Each.Text}});
      Out.strings("causes", Each.Causes);
    });
    Out.objects("history", Of.Baselines, [&](const bench::Baseline &Each) {
      Out.attribute("name", printable(Each.Name));
      Out.objects(
          "runs",
          Each.History.empty() ? ArrayRef(Each.Latest) : ArrayRef(Each.History),
          [&](const bench::Run &Ran) {
            Out.fields(
                {{"date", Ran.Date}, {"origin", text::originPhrase(Ran)}});
            // By row: its least sample, median and greatest.
            Out.list("figures", Of.Rows, [&](const bench::Row &Own) {
              const bench::Result *Old = Ran.find(Own.Own.Name);
              Out.array([&] {
                if (Old && Old->measured() && Old->isBaselineFor(Own.Own))
                  for (double Value : Old->extent())
                    Out.field(Value);
              });
            });
          });
    });
  });
}

void printTuneHtml(raw_ostream &Page, const tune::TuneResult &Of) {
  printPage(Page, LoopReportTunePage, [&](JsonWriter &Out) {
    writeTune(Out, Of);
    Out.fields({{"answer", text::tuneAnswer(Of)},
                {"loop_gains", text::loopGainsPhrase(Of)},
                {"method", text::tuneMethodPhrase(Of)}});
    Out.objects("steps", text::stepsOf(Of), [&](const text::Step &Each) {
      Out.fields({{"where", Each.Where}, {"paste", Each.Paste}});
      Out.strings("notes", Each.Notes);
    });
  });
}

} // namespace loopreport::views
