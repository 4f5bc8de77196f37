//===- Formats.cpp - The table of output formats --------------------------===//

#include "tools/views/Formats.h"

namespace loopreport::views {
namespace {

template <ComparisonView *Tables, ReportView *Details>
void printInTurn(llvm::raw_ostream &Out, const report::Report &Report,
                 const report::Selection &Chosen,
                 const compare::Comparison &Scaling,
                 const compare::Selection &Rows) {
  Tables(Out, Scaling, Rows);
  Details(Out, Report, Chosen);
}

using enum Format::Content;

constexpr Format Formats[] = {
    {.Name = "text",
     .Holds = Digest,
     .Report = printText,
     .Scaling = printInTurn<printScalingText, printText>,
     .Comparison = printComparisonText,
     .Bench = printBenchText,
     .Tune = printTuneText,
     .Calibration = printCalibrationText},
    {.Name = "json",
     .Holds = Data,
     .Report = printJson,
     .Scaling = printScalingJson,
     .Comparison = printComparisonJson,
     .Bench = printBenchJson,
     .Tune = printTuneJson,
     .Calibration = printCalibrationJson},
    {.Name = "csv",
     .Holds = Data,
     .Report = printCsv,
     .Comparison = printComparisonCsv,
     .Bench = printBenchCsv,
     .Tune = printTuneCsv},
    {.Name = "markdown",
     .OtherExtension = "md",
     .Holds = Digest,
     .Shared = true,
     .Report = printMarkdown,
     .Scaling = printInTurn<printScalingMarkdown, printMarkdown>,
     .Comparison = printComparisonMarkdown,
     .Bench = printBenchMarkdown,
     .Tune = printTuneMarkdown},
    {.Name = "html",
     .OtherExtension = "htm",
     .Holds = Page,
     .Shared = true,
     .Report = printHtml,
     .Comparison = printComparisonHtml,
     .Bench = printBenchHtml,
     .Tune = printTuneHtml},
    {.Name = "folded", .Holds = Stacks, .Report = printFolded},
    {.Name = "pprof", .Holds = Stacks, .IsBinary = true, .Report = printPprof},
    {.Name = "gcc", .Holds = Findings, .Report = printGcc},
    {.Name = "sarif", .Holds = Findings, .Shared = true, .Report = printSarif}};

} // namespace

llvm::ArrayRef<Format> formats() { return Formats; }

} // namespace loopreport::views
