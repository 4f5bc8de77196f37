//===- Views.h - The output formats -----------------------------*- C++ -*-===//
//
// A view formats the selected part of a Report or a Comparison, or the result
// of another command. It computes nothing and opens no file.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_VIEWS_H
#define LOOPREPORT_TOOLS_VIEWS_VIEWS_H

#include "tools/bench/Assessment.h"
#include "tools/compare/Query.h"
#include "tools/report/Query.h"
#include "tools/roofline/Calibration.h"
#include "tools/sweep/Summary.h"
#include "tools/tune/Trial.h"

#include "llvm/Support/raw_ostream.h"

namespace loopreport::views {

using ReportView = void(llvm::raw_ostream &Out, const report::Report &Report,
                        const report::Selection &Chosen);
using ComparisonView = void(llvm::raw_ostream &Out,
                            const compare::Comparison &Comparison,
                            const compare::Selection &Chosen);

/// Text is in colour if Out has colours enabled.
ReportView printText, printJson, printCsv, printMarkdown, printHtml,
    printFolded, printPprof, printGcc, printSarif;
ComparisonView printComparisonText, printComparisonJson, printComparisonCsv,
    printComparisonMarkdown, printComparisonHtml;

/// The tables of a config's runs, to stand before the report on one of them.
ComparisonView printScalingText, printScalingMarkdown;
using ScalingView = void(llvm::raw_ostream &Out, const report::Report &Report,
                         const report::Selection &Chosen,
                         const compare::Comparison &Scaling,
                         const compare::Selection &Rows);
/// That report, with the comparison as its `scalability`.
ScalingView printScalingJson;

using SweepView = void(llvm::raw_ostream &Out, const sweep::Table &Table,
                       const sweep::Summary &About);

/// The text is the summary alone, and CSV the table alone.
SweepView printSweepText, printSweepCsv, printSweepJson, printSweepHtml;

using CalibrationView = void(llvm::raw_ostream &Out,
                             const roofline::Calibration &Calibration);

CalibrationView printCalibrationText, printCalibrationJson;

using BenchView = void(llvm::raw_ostream &Out,
                       const bench::Assessment &Assessment);

BenchView printBenchText, printBenchJson, printBenchCsv, printBenchMarkdown,
    printBenchHtml;

using TuneView = void(llvm::raw_ostream &Out,
                      const tune::TuneResult &TuneResult);

TuneView printTuneText, printTuneJson, printTuneCsv, printTuneMarkdown,
    printTuneHtml;

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_VIEWS_H
