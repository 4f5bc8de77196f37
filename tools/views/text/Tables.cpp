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

std::string perEntryCell(const Loop &Of) {
  return Of.Entries == 0U ? "-" : scaled(Of.IterationsPerEntry);
}

std::string cyclesCell(const Loop &Of) {
  const machine::Estimate *Model = Of.Code ? Of.Code->model() : nullptr;
  return number(Model ? Figure(Model->Cycles) : std::nullopt);
}

Figure part(const std::optional<Time> &Of, double Time::*Which) {
  return Of ? Figure(*Of.*Which) : std::nullopt;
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

Table::Cell vectorCell(const Loop &Of) {
  if (!Of.Code)
    return Of.Fate == Status::LibraryCall ? "libcall" : name(Of.Fate);
  if (Of.Code->vectorized())
    return {utostr(Of.Code->Lanes) + " wide", Style::Good};
  if (Of.isOuter())
    return {Of.Innermost ? "calls" : "outer", Style::Plain};
  return {Of.bypassesVectorCode() ? "bypassed" : "no", Style::Warning};
}

std::string rateCell(const Loop &Of) {
  if (Of.Work.IntOps > Of.Work.Flops) {
    std::string Rate = rate(Of.GOps, Of.Timing);
    return Rate == number({}) ? Rate : Rate + "i";
  }
  return Of.Work.Flops == 0U ? "0" : rate(Of.GFlops, Of.Timing);
}

std::string placeOf(const Loop &Of) {
  if (Of.UserSite)
    return Of.UserSite->label();
  return Of.Where.Line || Of.Nameless
             ? label(Of)
             : shortFunctionName(Of.Function) + "#" + utostr(Of.Ordinal);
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
    const Loop &Each = Report.Loops[Index];
    std::string Rate = onlyIf(Timed && Counted, rateCell(Each));
    Integers |= Rate.ends_with('i');
    Loops.add({utostr(Place + 1), placeOf(Each),
               shortFunctionName(Each.Function),
               onlyIf(Timed, percentage(part(Each.Timing, &Time::CoveragePct))),
               onlyIf(Timed, sampledTime(part(Each.Timing, &Time::MaxThread))),
               uncertainty(Each.Timing, &Time::MaxThreadError),
               onlyIf(Counted, scaled(Each.Work.Iterations)),
               onlyIf(Counted, perEntryCell(Each)), Rate,
               onlyIf(!Counted, cyclesCell(Each)), vectorCell(Each),
               onlyIf(!Counted,
                      Each.Findings.empty() ? "" : Each.Findings.front().Id)});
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
    const Loop &Each = Report.Loops[Node.Loop];
    Calls |= Node.Called;
    std::string Place(2 * std::min(Node.Depth, DeepestIndent), ' ');
    if (Node.Depth > DeepestIndent)
      Place += "[" + utostr(Node.Depth) + "] ";
    Nodes.add({onlyIf(Timed, percentage(Node.TotalPct)),
               onlyIf(Timed, sampledTime(Node.Total)),
               onlyIf(Timed, percentage(Node.SelfPct)),
               Place + (Node.Called ? "> " : "") + placeOf(Each),
               shortFunctionName(Each.Function),
               onlyIf(Counted, perEntryCell(Each)), vectorCell(Each)});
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
    const Function &Each = Report.Functions[Index];
    std::string Title = shortFunctionName(Each.Name);
    if (Namesakes[Title] > 1)
      Title = Each.Name;
    if (!Each.CalledAs.empty())
      Title += " (via " +
               join(map_range(Each.CalledAs, shortFunctionName), ", ") + ")";
    // The thread columns leave room for only one of source and module.
    if (Parallel && Title.starts_with(Each.Module + "+0x"))
      Title.erase(0, Each.Module.size());
    std::string Source =
        Each.Where.Line ? Each.Where.label() : onlyIf(Parallel, Each.Module);
    Functions.add(
        {onlyIf(Measured, percentage(Each.Timing.CoveragePct)),
         onlyIf(Measured, sampledTime(Each.Timing.MaxThread)),
         uncertainty(Each.Timing, &Time::MaxThreadError),
         onlyIf(Measured && !Parallel, percentage(Each.Timing.TotalPct)),
         onlyIf(Parallel, sampledTime(Each.Timing.TotalWall)),
         onlyIf(Parallel, sampledTime(Each.Timing.MaxThreadTotal)),
         onlyIf(Parallel, utostr(Each.Timing.Threads)),
         onlyIf(Parallel, duration(Each.Timing.Deviation)),
         onlyIf(Parallel, percentage(Each.Timing.DeviationCoveragePct)), Title,
         Source, onlyIf(!Parallel, Each.Module)});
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
