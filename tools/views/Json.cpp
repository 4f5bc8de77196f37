//===- Json.cpp - A report or comparison for scripts ----------------------===//
//
//   {"version": 1, "run": {...}, "summary": {...}, "checks": [...],
//    "loops": [...], "functions": [...], "tree": [...]}
//
//   {"version": 1, "runs": [...], "loops": [...], "functions": [...]}
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"
#include "tools/views/json/Objects.h"

#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

constexpr int SchemaVersion = 1;
constexpr unsigned ReportIndent = 1;

using Writer = function_ref<void(JsonWriter &)>;

void printObject(raw_ostream &Stream, unsigned IndentSize, Writer Write) {
  JsonWriter Out(Stream, IndentSize);
  Out.object([&] { Write(Out); });
  Stream << '\n';
}

void printDocument(raw_ostream &Stream, Writer Write,
                   unsigned IndentSize = ReportIndent) {
  printObject(Stream, IndentSize, [&](JsonWriter &Out) {
    Out.attribute("version", SchemaVersion);
    Write(Out);
  });
}

/// Some elements of a report's `loops`, indented as they are there.
std::string loopsAsText(const Report &Whole, ArrayRef<uint32_t> Loops) {
  std::string Text;
  raw_string_ostream Stream(Text);
  Stream.SetBuffered();
  printObject(Stream, ReportIndent, [&](JsonWriter &Out) {
    Out.objects("", Loops, [&](uint32_t Index) {
      writeLoop(Out, Whole.Loops[Index], Whole);
    });
  });
  Stream.flush();
  return Text;
}

void writeLoops(JsonWriter &Out, const Report &Whole,
                ArrayRef<uint32_t> Loops) {
  constexpr size_t LoopsPerChunk = 64;
  // A round at a time, since all the text can be hundreds of megabytes.
  size_t LoopsPerRound =
      8 * LoopsPerChunk * parallel::strategy.compute_thread_count();
  for (size_t First = 0; First < Loops.size(); First += LoopsPerRound) {
    ArrayRef<uint32_t> Now = Loops.drop_front(First).take_front(LoopsPerRound);
    std::vector<std::string> Chunks(divideCeil(Now.size(), LoopsPerChunk));
    parallelFor(0, Chunks.size(), [&](size_t Index) {
      Chunks[Index] = loopsAsText(
          Whole,
          Now.drop_front(Index * LoopsPerChunk).take_front(LoopsPerChunk));
    });
    for (StringRef Chunk : Chunks)
      Out.rawValue(Chunk.slice(Chunk.find('[') + 1, Chunk.rfind(']')).trim());
  }
}

void writeReport(JsonWriter &Out, const Report &Whole,
                 const Selection &Chosen) {
  Out.attributeObject("run", [&] {
    writeRun(Out, Whole, Whole.Ran.Name);
    writeEnvironment(Out, Whole.Ran);
  });
  writeTotals(Out, Whole);
  writeRoofs(Out, Whole);
  Out.attributeArray("loops", [&] { writeLoops(Out, Whole, Chosen.Loops); });
  Out.objects("functions", Chosen.Functions, [&](uint32_t Index) {
    writeFunction(Out, Whole.Functions[Index], Whole);
  });
  writeWorkers(Out, Whole);
  for (bool OfFunction : {false, true})
    Out.objects(OfFunction ? "function_leads" : "leads",
                make_filter_range(
                    Whole.Leads,
                    [=](Lead Led) { return Led.OfFunction == OfFunction; }),
                [&](Lead Led) {
                  const Loop &Subject = Whole.subjectOf(Led);
                  Out.fields({{Subject.noun(),
                               OfFunction ? Subject.Function : Subject.Id},
                              {"finding", Subject.Findings[Led.Finding].Id}});
                });
  Out.objects("tree", Chosen.Tree, [&](uint32_t Index) {
    const TreeNode &Node = Whole.Tree[Index];
    Out.fields(fieldsOf(Node, Whole.Loops[Node.Loop]));
  });
}

} // namespace

void printJson(raw_ostream &Stream, const Report &Report,
               const Selection &Chosen) {
  printDocument(Stream,
                [&](JsonWriter &Out) { writeReport(Out, Report, Chosen); });
}

void printComparisonJson(raw_ostream &Stream,
                         const compare::Comparison &Comparison,
                         const compare::Selection &Chosen) {
  printDocument(Stream, [&](JsonWriter &Out) {
    writeComparison(Out, Comparison, Chosen, /*InFull=*/true);
  });
}

void printScalingJson(raw_ostream &Stream, const Report &Report,
                      const Selection &Chosen,
                      const compare::Comparison &Scaling,
                      const compare::Selection &Rows) {
  printDocument(Stream, [&](JsonWriter &Out) {
    writeReport(Out, Report, Chosen);
    Out.attributeObject("scalability", [&] {
      writeComparison(Out, Scaling, Rows, /*InFull=*/true);
    });
  });
}

void printSweepJson(raw_ostream &Stream, const sweep::Table &Table,
                    const sweep::Summary &About) {
  printObject(Stream, 2,
              [&](JsonWriter &Out) { writeSweep(Out, Table, About); });
}

void printCalibrationJson(raw_ostream &Stream,
                          const roofline::Calibration &Calibration) {
  printObject(Stream, 2,
              [&](JsonWriter &Out) { writeCalibration(Out, Calibration); });
}

void printBenchJson(raw_ostream &Stream, const bench::Assessment &Assessment) {
  printDocument(
      Stream, [&](JsonWriter &Out) { writeBench(Out, Assessment); }, 2);
}

void printTuneJson(raw_ostream &Stream, const tune::TuneResult &TuneResult) {
  printDocument(Stream, [&](JsonWriter &Out) { writeTune(Out, TuneResult); });
}

} // namespace loopreport::views
