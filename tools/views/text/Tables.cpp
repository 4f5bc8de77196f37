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

std::string perEntryCell(const Loop &Loop) {
  return Loop.Entries == 0U ? "-" : scaled(Loop.IterationsPerEntry);
}

std::string cyclesCell(const Loop &Loop) {
  const machine::Estimate *Model = Loop.Code ? Loop.Code->model() : nullptr;
  return number(Model ? Figure(Model->Cycles) : std::nullopt);
}

Figure part(const std::optional<Time> &Timing, double Time::*Which) {
  return Timing ? Figure(*Timing.*Which) : std::nullopt;
}

std::string more(const std::string &What) {
  return "... and " + What + "; --top N lists more.";
}

Table only(std::string Note) {
  Table Empty({});
  Empty.note(std::move(Note));
  return Empty;
}

Table noLoops(const Report &Report, const Selection &Chosen) {
  if (Chosen.MoreLoops || Chosen.MoreNodes)
    return only(
        "Only loops that took little or no time are left; --top N lists "
        "them.");
  return only(Report.Loops.empty() ? "No loops are known."
                                   : "No loop passes the filters.");
}

} // namespace

Table::Cell vectorCell(const Loop &Loop) {
  if (!Loop.Code)
    return Loop.Fate == Status::LibraryCall ? "libcall" : name(Loop.Fate);
  if (Loop.Code->vectorized())
    return {utostr(Loop.Code->Lanes) + " wide", Style::Good};
  if (Loop.isOuter())
    return {Loop.Innermost ? "calls" : "outer", Style::Plain};
  return {Loop.bypassesVectorCode() ? "bypassed" : "no", Style::Warning};
}

std::string rateCell(const Loop &Loop) {
  if (Loop.Work.IntOps > Loop.Work.Flops) {
    std::string Rate = rate(Loop.GOps, Loop.Timing);
    return Rate == number({}) ? Rate : Rate + "i";
  }
  return Loop.Work.Flops == 0U ? "0" : rate(Loop.GFlops, Loop.Timing);
}

std::string placeOf(const Loop &Loop) {
  if (Loop.UserSite)
    return Loop.UserSite->label();
  return Loop.Where.Line || Loop.Nameless
             ? label(Loop)
             : shortFunctionName(Loop.Function) + "#" + utostr(Loop.Ordinal);
}

static Table loopTable(const Report &Report, const Selection &Chosen) {
  if (Chosen.Loops.empty())
    return noLoops(Report, Chosen);
  bool Timed = Report.timesLoops();
  bool Parallel = Timed && Report.Ran.Threads > 1;
  bool Counted = Report.countsLoops();
  Table Loops({{"#"},
               {"Loop", Path},
               {"Function", Name},
               {"Self"},
               {Parallel ? "Max/thr" : "Time"},
               {"+/-"},
               {"Iters"},
               {"/entry"},
               {"GFLOP/s"},
               {"Cyc/trip"},
               {"Vector", Word},
               {"First finding", Name}});
  bool Integers = false;
  for (auto [Place, Index] : enumerate(Chosen.Loops)) {
    const Loop &Loop = Report.Loops[Index];
    std::string Rate = onlyIf(Timed && Counted, rateCell(Loop));
    Integers |= Rate.ends_with('i');
    Loops.add({utostr(Place + 1), placeOf(Loop),
               shortFunctionName(Loop.Function),
               onlyIf(Timed, percentage(part(Loop.Timing, &Time::CoveragePct))),
               onlyIf(Timed, sampledTime(part(Loop.Timing, &Time::MaxThread))),
               uncertainty(Loop.Timing, &Time::MaxThreadError),
               onlyIf(Counted, scaled(Loop.Work.Iterations)),
               onlyIf(Counted, perEntryCell(Loop)), Rate,
               onlyIf(!Counted, cyclesCell(Loop)), vectorCell(Loop),
               onlyIf(!Counted,
                      Loop.Findings.empty() ? "" : Loop.Findings.front().Id)});
  }
  if (Integers)
    Loops.note("A rate marked i is of packed integer operations (GOP/s).");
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
  Table Nodes({{"Total"},
               {"Time"},
               {"Self"},
               {"Loop", Name},
               {"Function", Name},
               {"/entry"},
               {"Vector", Word}});
  bool Calls = false;
  for (uint32_t Index : Chosen.Tree) {
    const TreeNode &Node = Report.Tree[Index];
    const Loop &Loop = Report.Loops[Node.Loop];
    Calls |= Node.Called;
    std::string Place(2 * std::min(Node.Depth, DeepestIndent), ' ');
    if (Node.Depth > DeepestIndent)
      Place += "[" + utostr(Node.Depth) + "] ";
    Nodes.add({onlyIf(Timed, percentage(Node.TotalPct)),
               onlyIf(Timed, sampledTime(Node.Total)),
               onlyIf(Timed, percentage(Node.SelfPct)),
               Place + (Node.Called ? "> " : "") + placeOf(Loop),
               shortFunctionName(Loop.Function),
               onlyIf(Counted, perEntryCell(Loop)), vectorCell(Loop)});
  }
  if (Calls)
    Nodes.note("> marks a loop reached by a call. Times are for that caller; "
               "/entry is over all callers.");
  if (Chosen.MoreNodes)
    Nodes.note(more(counted(Chosen.MoreNodes, "more line", "more lines")));
  return Nodes;
}

static Table functionTable(const Report &Report, const Selection &Chosen) {
  if (Chosen.Functions.empty())
    return only(Report.Functions.empty()
                    ? "No function was sampled."
                    : "No sampled function passes the filters. One that was "
                      "inlined counts as its caller.");
  bool Measured = Report.Ran.Measured;
  bool Parallel = Report.Ran.Threads > 1;
  Table Functions({{"Self"},
                   {Parallel ? "Max/thr" : "Time"},
                   {"+/-"},
                   {"Total"},
                   {"Incl"},
                   {"Max incl"},
                   {"Thr"},
                   {"Dev"},
                   {"Dev %"},
                   {"Function", Name},
                   {"Source", Path},
                   {"Module", Name}});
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
    Functions.add(
        {onlyIf(Measured, percentage(Function.Timing.CoveragePct)),
         onlyIf(Measured, sampledTime(Function.Timing.MaxThread)),
         uncertainty(Function.Timing, &Time::MaxThreadError),
         onlyIf(Measured && !Parallel, percentage(Function.Timing.TotalPct)),
         onlyIf(Parallel, sampledTime(Function.Timing.TotalWall)),
         onlyIf(Parallel, sampledTime(Function.Timing.MaxThreadTotal)),
         onlyIf(Parallel, utostr(Function.Timing.Threads)),
         onlyIf(Parallel, duration(Function.Timing.Deviation)),
         onlyIf(Parallel, percentage(Function.Timing.DeviationCoveragePct)),
         Title, Source, onlyIf(!Parallel, Function.Module)});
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
  case View::Roofline:
    return rooflineTable(Report, Chosen);
  case View::Threads:
  case View::Ranks:
    break;
  }
  return workerTable(Report, Chosen);
}

} // namespace loopreport::views::text
