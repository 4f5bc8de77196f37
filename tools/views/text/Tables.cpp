//===- Tables.cpp - Loops, the tree and functions as tables ---------------===//
//
//   #  Loop       Function   Self    Time  Iters  /entry  GFLOP/s  Vector
//   1  dot.c:12   dot       61.0%  1.83 s  2.15G      64     2.35  no
//   2  axpy.c:7   axpy      30.2%  906 ms  2.15G      64     4.74  8 wide
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

using enum Table::Kind;

/// The tree is indented no further, to leave room for names.
constexpr uint32_t DeepestIndent = 10;

Table::Cell perEntryCell(const Loop &Loop) {
  Table::Cell Cell = metricCell("per_entry", Loop);
  if (Loop.Entries == 0U)
    Cell.Text = "-";
  return Cell;
}

/// Of a loop or a function.
Table::Cell selfTimeCell(const MetricSource &Source, bool Parallel) {
  Table::Cell Cell = metricCell("max_thread_s", Source);
  return Parallel ? Cell.titled("Max/thr") : Cell;
}

std::string more(const std::string &What) {
  return "... and " + What + "; --top N lists more.";
}

Table noLoops(const Report &Report, const Selection &Chosen) {
  if (Chosen.MoreLoops || Chosen.MoreNodes)
    return Table::empty(
        "Only loops that took little or no time are left; --top N lists "
        "them.");
  return Table::empty(Report.Loops.empty() ? "No loops are known."
                                           : "No loop passes the filters.");
}

} // namespace

Table::Cell placeCell(const Loop &Loop) {
  return {"Loop", placeOf(Loop), Path};
}

Table::Cell functionCell(const Loop &Loop) {
  return {"Function",
          Loop.mainUser() ? Loop.mainUser()->Called
                          : shortFunctionName(Loop.Function),
          Name};
}

Table::Cell vectorCell(const Loop &Loop) {
  auto Cell = [](StringRef Text, Style As = Style::Plain) {
    return Table::Cell("Vector", Text, Word, As);
  };
  if (!Loop.Code)
    return Cell(Loop.Fate == Status::LibraryCall ? "libcall" : name(Loop.Fate));
  if (Loop.Code->vectorized())
    return Cell(utostr(Loop.Code->Lanes) + " wide", Style::Good);
  if (Loop.isOuter())
    return Cell(Loop.Innermost ? "calls" : "outer");
  if (Loop.Code->isPacked())
    return Cell("packed");
  return Cell(Loop.bypassesVectorCode() ? "bypassed" : "no", Style::Warning);
}

Table::Cell rateCell(const Loop &Loop) {
  Table::Cell Cell = metricCell("gflops", Loop);
  if (Loop.Work.IntOps > Loop.Work.Flops) {
    std::string Rate = rate(Loop.GOps, Loop.Timing);
    Cell.Text = Rate == number({}) ? Rate : Rate + "i";
  } else if (Loop.Work.Flops == 0U) {
    Cell.Text = "0";
  } else if (Loop.Estimated) {
    Cell.Text = "~" + number(Loop.Estimated->GFlops);
  }
  return Cell;
}

std::string placeOf(const Loop &Loop) {
  if (std::optional<Location> Served = Loop.servedLine())
    return Served->label();
  return Loop.Where.Line || Loop.Nameless || Loop.IsBody
             ? label(Loop)
             : shortFunctionName(Loop.Function) + "#" + utostr(Loop.Ordinal);
}

static Table loopTable(const Report &Report, const Selection &Chosen) {
  if (Chosen.Loops.empty())
    return noLoops(Report, Chosen);
  bool Timed = Report.timesLoops();
  bool Parallel = Timed && Report.Ran.Threads > 1;
  bool Counted = Report.countsLoops();
  Table Loops;
  bool Integers = false;
  bool Estimated = false;
  for (auto [Place, Index] : enumerate(Chosen.Loops)) {
    const Loop &Loop = Report.Loops[Index];
    Table::Cell Rate =
        rateCell(Loop).onlyIf(Timed && (Counted || Loop.Estimated));
    Estimated |= Loop.Estimated.has_value();
    Integers |= Rate.Text.ends_with('i');
    Loops.add(
        {{"#", utostr(Place + 1)},
         placeCell(Loop),
         functionCell(Loop),
         metricCell("coverage_pct", Loop).onlyIf(Timed),
         selfTimeCell(Loop, Parallel).onlyIf(Timed),
         {"+/-", uncertainty(Loop.Timing, &Time::MaxThreadError)},
         metricCell("iterations", Loop).onlyIf(Counted),
         perEntryCell(Loop).onlyIf(Counted),
         Rate,
         metricCell("modelled_cycles_per_trip", Loop).onlyIf(!Counted),
         vectorCell(Loop),
         {"First finding",
          Counted || Loop.Findings.empty() ? "" : Loop.Findings.front().Id,
          Name}});
  }
  if (Integers)
    Loops.note(IntegerRateNote);
  if (Estimated)
    Loops.note("A rate marked ~ is estimated from a trace.");
  if (!Chosen.MoreLoops)
    return Loops;
  std::string More = counted(Chosen.MoreLoops, "more loop", "more loops");
  if (Timed && Chosen.MoreLoopsPct)
    More += Chosen.MoreLoopsPct == 0.0
                ? " with no samples"
                : " with " + percentage(Chosen.MoreLoopsPct) + " of the time";
  if (Chosen.MoreThatNeverRan)
    More += " (" + grouped(Chosen.MoreThatNeverRan) + " never ran)";
  Loops.note(more(More));
  return Loops;
}

static Table treeTable(const Report &Report, const Selection &Chosen) {
  if (Chosen.Tree.empty())
    return noLoops(Report, Chosen);
  bool Timed = Report.timesLoops();
  bool Counted = Report.countsLoops();
  Table Nodes;
  bool Calls = false;
  std::vector<unsigned> Contexts(Report.Loops.size());
  for (const TreeNode &Node : Report.Tree)
    ++Contexts[Node.Loop];
  for (uint32_t Index : Chosen.Tree) {
    const TreeNode &Node = Report.Tree[Index];
    const Loop &Loop = Report.Loops[Node.Loop];
    Calls |= Node.Called;
    std::string Place(2 * std::min(Node.Depth, DeepestIndent), ' ');
    if (Node.Depth > DeepestIndent)
      Place += "[" + utostr(Node.Depth) + "] ";
    Nodes.add({{"Total", onlyIf(Timed, percentage(Node.TotalPct))},
               {"Time", onlyIf(Timed, sampledTime(Node.Total))},
               {"Self", onlyIf(Timed, percentage(Node.SelfPct))},
               Table::Cell("Loop", placeOf(Loop), Path)
                   .after(Place + (Node.Called ? "> " : "")),
               functionCell(Loop),
               perEntryCell(Loop).onlyIf(Counted && Contexts[Node.Loop] == 1),
               vectorCell(Loop)});
  }
  if (Calls)
    Nodes.note("> marks a loop reached by a call. Times are for that caller; "
               "--callers has each one's counts.");
  if (Chosen.MoreNodes)
    Nodes.note(more(counted(Chosen.MoreNodes, "more line", "more lines")));
  return Nodes;
}

static Table functionTable(const Report &Report, const Selection &Chosen) {
  if (Chosen.Functions.empty())
    return Table::empty(
        Report.Functions.empty()
            ? "No function was sampled."
            : "No sampled function passes the filters. One that was "
              "inlined counts as its caller.");
  bool Measured = Report.Ran.Measured;
  bool Parallel = Report.Ran.Threads > 1;
  Table Functions;
  // Overloads and template instances differ only in their full names.
  StringMap<unsigned> Namesakes;
  for (uint32_t Index : Chosen.Functions)
    ++Namesakes[shortFunctionName(Report.Functions[Index].Name)];
  for (uint32_t Index : Chosen.Functions) {
    const Function &Function = Report.Functions[Index];
    std::string Title = shortFunctionName(Function.Name);
    if (Namesakes[Title] > 1)
      Title = Function.Name;
    if (!Function.CalledAs.empty())
      Title += " (via " +
               join(map_range(Function.CalledAs, shortFunctionName), ", ") +
               ")";
    // The thread columns leave room for only one of source and module.
    if (Parallel && Title.starts_with(Function.Module + "+0x"))
      Title.erase(0, Function.Module.size());
    std::string Source = Function.Where.Line
                             ? Function.Where.label()
                             : onlyIf(Parallel, Function.Module);
    const Time &Spent = Function.Timing;
    Functions.add(
        {metricCell("coverage_pct", &Spent).onlyIf(Measured),
         selfTimeCell(&Spent, Parallel).onlyIf(Measured),
         {"+/-", uncertainty(Spent, &Time::MaxThreadError)},
         {"Total", onlyIf(Measured && !Parallel, percentage(Spent.TotalPct))},
         metricCell("total_wall_s", &Spent).onlyIf(Parallel),
         metricCell("max_thread_total_s", &Spent).onlyIf(Parallel),
         metricCell("threads", &Spent).onlyIf(Parallel),
         metricCell("deviation_s", &Spent).onlyIf(Parallel),
         metricCell("deviation_coverage_pct", &Spent).onlyIf(Parallel),
         {"Function", Title, Name},
         {"Source", Source, Path},
         {"Module", onlyIf(!Parallel, Function.Module), Name}});
  }
  if (Parallel) {
    Functions.note(
        "Incl is with callees, as a part of the busiest thread's time; Max "
        "incl is on the slowest thread.");
    Functions.note(
        "Dev is the standard deviation over threads of self time, and Dev % "
        "that of its share.");
  }
  if (Chosen.MoreFunctions)
    Functions.note(
        more(counted(Chosen.MoreFunctions, "more function", "more functions")));
  return Functions;
}

Table mainTable(const Report &Report, const Selection &Chosen) {
  switch (Chosen.Shown) {
  case View::Loops:
    return Report.Loops.empty() && Report.Ran.Measured
               ? functionTable(Report, Chosen)
               : loopTable(Report, Chosen);
  case View::Tree:
    return treeTable(Report, Chosen);
  case View::Functions:
    return functionTable(Report, Chosen);
  case View::Callers:
    return callerTable(Report, Chosen);
  case View::Roofline:
    return rooflineTable(Report, Chosen);
  case View::Threads:
  case View::Ranks:
    break;
  }
  return workerTable(Report, Chosen);
}

} // namespace loopreport::views::text
