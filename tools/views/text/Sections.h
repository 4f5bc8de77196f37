//===- Sections.h - The parts of the text report ----------------*- C++ -*-===//
//
// Each file of this folder shows, at its top, what its part looks like.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_SECTIONS_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_SECTIONS_H

#include "tools/report/Query.h"
#include "tools/views/Metrics.h"

namespace loopreport::views::text {

/// ": 3.02 s wall, 3.01 s CPU, 1 thread", to follow the command.
std::string runPhrase(const report::Run &Ran);
/// The lines below that one.
std::vector<std::string> totalsPhrases(const report::Report &Report);
/// In place of both, for a binary that was not run.
std::string binaryPhrase(const report::Report &Report);
/// The whole run's projected speed-ups; empty if none gains anything.
std::string projectedPhrase(const report::Summary &Totals);

/// That of the view that was asked for.
Table mainTable(const report::Report &Report, const report::Selection &Chosen);
/// Each loop and function, with its callers under it.
Table callerTable(const report::Report &Report,
                  const report::Selection &Chosen);
/// The user's lines with most time in libraries; it may have no rows.
Table libraryTable(const report::Report &Report);
/// Empty if no caller is known.
std::string callersPhrase(const report::Loop &Loop, bool InFull);
/// The threads or the ranks.
Table workerTable(const report::Report &Report,
                  const report::Selection &Chosen);
/// For a run that was repeated.
Table stabilityTable(const report::Report &Report,
                     const report::Selection &Chosen);
Table::Cell placeCell(const report::Loop &Loop);
Table::Cell functionCell(const report::Loop &Loop);
Table::Cell vectorCell(const report::Loop &Loop);
/// Its GFLOP/s or, marked `i`, its GOP/s.
Table::Cell rateCell(const report::Loop &Loop);
inline constexpr const char *IntegerRateNote =
    "A rate marked i is of packed integer operations (GOP/s).";

/// "2 s on thread 3, 1 s on 0", the slowest first.
std::string portionsPhrase(llvm::ArrayRef<report::Portion> Portions,
                           llvm::StringRef Whole);

/// Its place, function and share of the time.
std::string headingOf(const report::Loop &Loop);
/// The loops and bodies of \p Chosen that are described, the hottest first.
std::vector<const report::Loop *> subjectsOf(const report::Report &Report,
                                             const report::Selection &Chosen);
/// Describes the one at \p Place among those.
void printLoop(llvm::raw_ostream &Out, const report::Report &Report,
               const report::Selection &Chosen, const report::Loop &Loop,
               size_t Place);

/// Unless InFull, a long loop keeps its start and the lines that remarks name.
void printSource(llvm::raw_ostream &Out, const report::Loop &Loop, bool InFull);

/// Its id, and what it would gain.
std::string headingOf(const report::Finding &Finding,
                      const report::Loop &Subject);
/// The findings that would save most time.
void printLeads(llvm::raw_ostream &Out, const report::Report &Report,
                const report::Selection &Chosen);
void printFindings(llvm::raw_ostream &Out, const report::Report &Report,
                   const report::Selection &Chosen, const report::Loop &Loop,
                   bool InFull);

/// The main version's instruction mix and model.
void printMachineCode(llvm::raw_ostream &Out, const report::Loop &Loop,
                      bool InFull);
/// Each version that has a listing.
void printAssembly(llvm::raw_ostream &Out, const report::Loop &Loop);

/// In the order of machine::ProjectionNames.
inline constexpr llvm::StringLiteral Suppositions[] = {
    "without scalar integer work", "with arithmetic vectorized",
    "fully vectorized", "with arithmetic only"};

/// "2.1x fully vectorized, ...", for those that gain something. The callbacks
/// take an index into machine::ProjectionNames.
std::string
projectionsPhrase(llvm::function_ref<report::Figure(size_t)> SpeedupOf,
                  llvm::function_ref<std::string(size_t)> Suffix);

/// Some lines on a loop's roofline, its instances or its replay.
struct Evidence {
  llvm::StringRef Label;
  std::vector<std::string> Lines;
};
std::vector<Evidence> evidenceOf(const report::Loop &Loop, bool InFull);
Table rooflineTable(const report::Report &Report,
                    const report::Selection &Chosen);

/// Empty if no event is known.
std::string eventsPhrase(const report::EventCounts &EventCounts,
                         const report::Run &Ran);

/// A loop of a system header goes by the user's line, which can be changed.
std::string placeOf(const report::Loop &Loop);
std::string kindOf(const report::Version &Version);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_SECTIONS_H
