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
void withTableFields(uint32_t Index, const Loop &Loop,
                     function_ref<void(const Fields &)> Use) {
  std::string Label = text::placeOf(Loop);
  std::string Function = shortFunctionName(Loop.Function);
  std::string Vector = text::vectorCell(Loop).Text;
  std::vector<StringRef> Ids;
  for (const Finding &Finding : Loop.Findings)
    if (!Finding.Minor)
      Ids.emplace_back(Finding.Id);
  std::string Findings = join(Ids, " ");
  Fields All = {{"index", uint64_t{Index}},
                {"id", fieldValue(Loop.Id)},
                {"module", fieldValue(Loop.Module)},
                {"innermost", Loop.Innermost},
                {"label", Label},
                {"function", Function},
                {"vector", Vector},
                {"findings", Findings}};
  MetricSource Source(Loop);
  for (const Metric &Row : metrics())
    if (Row.isInLoopRows())
      All.push_back({Row.Name, Row.Value.Read(Source)});
  Use(All);
}

std::string packDetails(const Report &Report, ArrayRef<uint32_t> Loops) {
  std::string Text;
  raw_string_ostream Stream(Text);
  JsonWriter Out(Stream);
  Out.array([&] {
    for (uint32_t Index : Loops)
      Out.object([&] {
        const Loop &Loop = Report.Loops[Index];
        ArrayRef<SourceLine> Lines = Loop.Source.Lines;
        writeLoop(Out, Loop, Report);
        Out.fields({{"no_source", Loop.Source.WhyAbsent},
                    {"first_line",
                     uint64_t{Lines.empty() ? 0 : Lines.front().Number}}});
        Out.objects("evidence", text::evidenceOf(Loop, /*InFull=*/true),
                    [&](const text::Evidence &Evidence) {
                      Out.attribute("label", Evidence.Label);
                      Out.strings("lines", Evidence.Lines);
                    });
        Out.list("source", Lines,
                 [&](const SourceLine &Line) { Out.field(Line.Text); });
      });
  });
  SmallVector<uint8_t, 0> Packed;
  compression::zlib::compress(arrayRefFromStringRef(Text), Packed);
  return encodeBase64(Packed);
}

void writeLoops(JsonWriter &Out, const Report &Report,
                ArrayRef<uint32_t> Loops) {
  withTableFields(0, Loop(), [&](const Fields &All) {
    Out.list("columns", All,
             [&](const Field &Field) { Out.value(Field.Name); });
  });
  Out.list("rows", Loops, [&](uint32_t Index) {
    withTableFields(Index, Report.Loops[Index], [&](const Fields &All) {
      Out.array([&] {
        for (const Field &Field : All)
          Out.field(Field.Held);
      });
    });
  });
  Out.attribute("loops_per_chunk", LoopsPerChunk);
  std::vector<std::string> Chunks(divideCeil(Loops.size(), LoopsPerChunk));
  parallelFor(0, Chunks.size(), [&](size_t Index) {
    Chunks[Index] = packDetails(
        Report,
        Loops.drop_front(Index * LoopsPerChunk).take_front(LoopsPerChunk));
  });
  Out.strings("chunks", Chunks);
  Out.objects("spreads",
              make_filter_range(
                  Loops,
                  [&](uint32_t Index) {
                    return Report.Loops[Index].Repeated.Stability.has_value();
                  }),
              [&](uint32_t Index) {
                Out.attribute("loop", Index);
                Out.attribute("counts_vary",
                              Report.Loops[Index].Repeated.CountsVary);
                writeSpread(Out, Report.Loops[Index].Repeated.Stability);
              });
}

/// A page is mailed about, so it does not hold the run's variables.
void writeReport(JsonWriter &Out, const Report &Report, const Selection &Chosen,
                 StringRef Name) {
  Out.attributeObject("run", [&] { writeRun(Out, Report, Name); });
  writeTotals(Out, Report);
  writeWorkers(Out, Report);
  writeLoops(Out, Report, Chosen.Loops);
  writeRoofs(Out, Report);
  Out.objects(
      "placed",
      make_filter_range(Chosen.Loops,
                        [&](uint32_t Index) {
                          return Report.Loops[Index].Roofline.has_value();
                        }),
      [&](uint32_t Index) {
        Out.attribute("loop", Index);
        Out.fields(fieldsOf(Report.Loops[Index].Roofline));
      });
  Out.attribute("all_loops", Report.Loops.size());
  Out.objects("functions", Chosen.Functions, [&](uint32_t Index) {
    const Function &Function = Report.Functions[Index];
    Out.fields({{"index", uint64_t{Index}},
                {"short_name", shortFunctionName(Function.Name)}});
    Out.fields(fieldsOf(Function, Report));
    Out.fields(metricFields({Function, Report}, {MetricGroup::FunctionInclusive,
                                                 MetricGroup::Inclusive}));
    writeRegions(Out, Function.Regions);
  });
  Out.objects("leads", Chosen.Leads, [&](Lead Lead) {
    Out.attribute("loop", Lead.Loop);
    writeFinding(Out, Report.Loops[Lead.Loop].Findings[Lead.Finding]);
  });
  Out.objects("tree",
              make_filter_range(Chosen.Tree,
                                [&](uint32_t Index) {
                                  return Report.Tree[Index].Total > 0.0;
                                }),
              [&](uint32_t Index) {
                const TreeNode &Node = Report.Tree[Index];
                const Loop &Loop = Report.Loops[Node.Loop];
                Out.fields({{"loop", uint64_t{Node.Loop}},
                            {"depth", uint64_t{Node.Depth}},
                            {"label", text::placeOf(Loop)},
                            {"function", shortFunctionName(Loop.Function)},
                            {"vector", text::vectorCell(Loop).Text},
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
    Out.list("facts", text::sweepFacts(Table, About),
             [&](const auto &SweepFact) {
               Out.array([&] {
                 Out.field(SweepFact.first);
                 Out.field(SweepFact.second);
               });
             });
  });
}

void printBenchHtml(raw_ostream &Page, const bench::Assessment &Assessment) {
  printPage(Page, LoopReportBenchPage, [&](JsonWriter &Out) {
    writeBench(Out, Assessment);
    Out.strings("outcomes", text::outcomePhrases(Assessment));
    Out.fields({{"origin", text::originPhrase(Assessment.Now)},
                {"method", text::benchMethodPhrase(Assessment)}});
    Out.objects("notices", text::noticesOf(Assessment),
                [&](const text::Notice &Notice) {
                  Out.fields({{"verdict", Notice.Word}, {"text", Notice.Text}});
                  Out.strings("causes", Notice.Causes);
                });
    Out.objects(
        "history", Assessment.Baselines, [&](const bench::Baseline &Baseline) {
          Out.attribute("name", printable(Baseline.Name));
          Out.objects("runs",
                      Baseline.History.empty() ? ArrayRef(Baseline.Latest)
                                               : ArrayRef(Baseline.History),
                      [&](const bench::Run &Ran) {
                        Out.fields({{"date", Ran.Date},
                                    {"origin", text::originPhrase(Ran)}});
                        // By row: its least sample, median and greatest.
                        Out.list("figures", Assessment.Rows,
                                 [&](const bench::Row &Own) {
                                   const bench::Result *Old =
                                       Ran.find(Own.Own.Name);
                                   Out.array([&] {
                                     if (Old && Old->measured() &&
                                         Old->isBaselineFor(Own.Own))
                                       for (double Value : Old->extent())
                                         Out.field(Value);
                                   });
                                 });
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
                  Out.strings("notes", Step.Notes);
                });
  });
}

} // namespace loopreport::views
