//===- Callers.cpp - Whose time it is -------------------------------------===//
//
//  Self    Time  Loop or caller  Function  Entries  /entry
// 61.0%  1.83 s  dot.c:12        dot         33.5M    64.0
// 50.0%  1.50 s    app.c:40      solve         200   8.00M
// 11.0%  330 ms    app.c:71      normal      33.5M       3
//
//===----------------------------------------------------------------------===//

#include "tools/views/text/Sections.h"

#include "tools/diagnose/LibraryCalls.h"
#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

using enum Table::Kind;

/// What is shown unless a loop is shown in full.
constexpr size_t MostCallers = 3;
constexpr size_t MostLibraryCalls = 5;
constexpr double LeastLibraryPct = 2;

std::string lineOf(const Caller &Call) {
  if (Call.Where.Line)
    return Call.Where.label();
  return Call.Function.empty() ? "[unknown]" : "[no line]";
}

} // namespace

std::string callersPhrase(const Loop &Loop, bool InFull) {
  if (all_of(Loop.Callers,
             [](const Caller &Call) { return Call.Function.empty(); }))
    return "";
  std::vector<std::string> Parts;
  for (const Caller &Call :
       ArrayRef(Loop.Callers).take_front(InFull ? SIZE_MAX : MostCallers)) {
    std::string Function = shortFunctionName(Call.Function);
    std::string Text = Call.Where.Line ? Call.Where.label() + " in " + Function
                       : Function.empty() ? "callers that are not known"
                                          : Function;
    if (Loop.Callers.size() > 1 && Loop.Timing && Loop.Timing->Self > 0)
      Text = percentage(100 * Call.Self / Loop.Timing->Self) + " from " + Text;
    if (Loop.Callers.size() > 1 && Call.iterationsPerEntry())
      Text += " (" + scaled(Call.iterationsPerEntry()) + " per entry)";
    Parts.push_back(Text);
  }
  if (Parts.size() < Loop.Callers.size())
    Parts.push_back(utostr(Loop.Callers.size() - Parts.size()) + " more");
  return join(Parts, "; ");
}

Table callerTable(const Report &Report, const Selection &Chosen) {
  Table Rows;
  bool Timed = Report.Totals.Samples;
  auto Add = [&](const std::string &Lead, const std::string &Place,
                 const Caller &Own, Style As) {
    Rows.add(
        {{"Self", onlyIf(Timed, percentage(100 * Own.Self / Report.Ran.Cpu))},
         {"Time", onlyIf(Timed, sampledTime(Own.Self))},
         Table::Cell("Loop, function or caller", Place, Path, As).after(Lead),
         {"Function", shortFunctionName(Own.Function), Name},
         {"Entries", onlyIf(Own.Entries.has_value(), scaled(Own.Entries))},
         {"/entry", onlyIf(Own.iterationsPerEntry().has_value(),
                           scaled(Own.iterationsPerEntry()))}});
  };
  auto AddWithCallers = [&](const std::string &Kind, const std::string &Place,
                            const Caller &Own, ArrayRef<Caller> Callers) {
    Add(Kind, Place, Own, Style::Strong);
    for (const Caller &Call : Callers)
      Add("  from ", lineOf(Call), Call, Style::Plain);
  };
  for (uint32_t Index : Chosen.Loops)
    if (const Loop &Loop = Report.Loops[Index]; !Loop.Callers.empty())
      AddWithCallers("loop ", label(Loop),
                     {Loop.Function,
                      {},
                      "",
                      Loop.Timing ? Loop.Timing->Self : 0,
                      Loop.Entries,
                      Loop.Work.Iterations},
                     Loop.Callers);
  for (uint32_t Index : Chosen.Functions)
    if (const Function &Function = Report.Functions[Index];
        !Function.Callers.empty())
      AddWithCallers("function ",
                     Function.Where.Line ? Function.Where.label()
                                         : "in " + Function.Module,
                     {Function.Name, {}, "", Function.Timing.Self},
                     Function.Callers);
  if (Rows.body().empty())
    return Table::empty(
        "No loop or function that passes the filters has a known caller.");
  Rows.note("A caller is the nearest line of your own. Its counts are known "
            "where the loop was inlined.");
  return Rows;
}

Table libraryTable(const Report &Report) {
  Table Rows;
  std::set<StringRef> Advised;
  for (const LibraryCall &Call :
       ArrayRef(Report.LibraryCalls).take_front(MostLibraryCalls)) {
    if (Call.CoveragePct < LeastLibraryPct)
      break;
    Rows.add(
        {{"Share", percentage(Call.CoveragePct)},
         {"Time", sampledTime(Call.Self)},
         {"Your line", lineOf(Call), Path},
         {"Function",
          Call.IsBinding ? Call.Function : shortFunctionName(Call.Function),
          Name},
         {"Time in a library",
          Call.Called + (Call.IsBinding ? ", binding it" : ""), Name}});
    if (StringRef Advice = diagnose::adviceFor(Call);
        !Advice.empty() && Advised.insert(Advice).second)
      Rows.note("For " + Call.Called + ": " + Advice.str() + ".");
  }
  return Rows;
}

} // namespace loopreport::views::text
