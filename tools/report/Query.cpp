//===- Query.cpp - The part of a Report that was asked for ----------------===//
//
// Unknown figures sort last, and pass no filter that asks about them.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Query.h"

#include "tools/report/Areas.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// What a concise report keeps.
constexpr size_t ConciseLoops = 12;
constexpr size_t ConciseDescriptions = 5;
constexpr size_t ConciseFunctions = 20;
constexpr size_t ConciseWorkers = 64;
constexpr size_t ConciseTreeLoops = 30;
constexpr double ConciseTreePct = 0.5;
/// A loop is described if it takes this share of the hottest one's time.
constexpr double ConciseDescribedShare = 0.05;
/// A function with no loop is described if it takes this share of the run.
constexpr double ConciseBodyPct = 5;

using Indices = std::vector<uint32_t>;

template <typename T, typename Test>
Indices where(const std::vector<T> &All, Test Holds) {
  Indices Found;
  for (auto [Index, Element] : enumerate(All))
    if (Holds(Element))
      Found.push_back(Index);
  return Found;
}

bool isEndOf(StringRef End, StringRef Path) {
  // A table may have cut the start.
  if (End.consume_front("..."))
    return !End.empty() && Path.ends_with(End);
  End.consume_front("./");
  return !End.empty() && Path.consume_back(End) &&
         (Path.empty() || Path.ends_with("/"));
}

/// A line inside a loop names the innermost loops around it.
Indices loopsAround(const Report &From, StringRef File, uint32_t Line) {
  auto Holds = [&](const Loop &Loop) {
    return !Loop.Regions.empty() && isEndOf(File, Loop.Regions.front().File) &&
           Loop.Regions.front().First <= Line &&
           Line <= Loop.Regions.front().Last;
  };
  Indices Found = where(From.Loops, Holds);
  uint32_t Latest = 0;
  for (uint32_t Index : Found)
    Latest = std::max(Latest, From.Loops[Index].Regions.front().First);
  erase_if(Found, [&](uint32_t Index) {
    return From.Loops[Index].Regions.front().First != Latest;
  });
  return Found;
}

Error noSuchLoop(const Report &From, StringRef Name, StringRef File,
                 uint32_t Line) {
  Indices Near = where(From.Loops, [&](const Loop &Loop) {
    return isEndOf(File, Loop.Where.File);
  });
  if (Near.empty() || !Line)
    return createStringError("no loop is named '" + Name +
                             "'; --loop takes FILE:LINE or an id, and "
                             "--file or --function lists several loops");
  auto Distance = [&](uint32_t Index) {
    return std::abs(int64_t{From.Loops[Index].Where.Line} - Line);
  };
  return createStringError(
      "there is no loop at " + Name + "; the nearest is " +
      label(From.Loops[*std::ranges::min_element(Near, {}, Distance)]));
}

Expected<Indices> findLoops(const Report &From, StringRef Name) {
  Indices Found = where(From.Loops, [&](const Loop &Loop) {
    return Loop.Id == Name ||
           (!Loop.Where.Line &&
            (label(Loop) == Name ||
             shortFunctionName(Loop.Function) + "#" + utostr(Loop.Ordinal) ==
                 Name));
  });
  if (!Found.empty())
    return Found;

  uint32_t Line = 0;
  uint32_t Column = 0;
  StringRef File = Name;
  for (int Field = 0; Field < 2; ++Field) {
    auto [Before, Last] = File.rsplit(':');
    uint32_t Number = 0;
    if (!to_integer(Last, Number, 10))
      break;
    Column = std::exchange(Line, Number);
    File = Before;
  }
  auto IsThere = [&](const Location &Where) {
    return isEndOf(File, Where.File) && Where.Line == Line &&
           (!Column || !Where.Column || Where.Column == Column);
  };
  Found = where(From.Loops, [&](const Loop &Loop) {
    return IsThere(Loop.Where) || (Loop.UserSite && IsThere(*Loop.UserSite)) ||
           (Loop.mainUser() && any_of(Loop.Callers, [&](const Caller &Call) {
              return IsThere(Call.Where);
            }));
  });
  if (Found.empty() && !Column)
    Found = loopsAround(From, File, Line);
  if (Found.empty())
    return noSuchLoop(From, Name, File, Line);
  return Found;
}

bool has(StringRef Name, StringRef Part) { return Name.contains(Part); }

bool passes(const Loop &Loop, const Query &Query) {
  bool InFunction = has(Loop.Function, Query.Function) ||
                    any_of(Loop.Versions, [&](const Version &Held) {
                      return has(Held.Function, Query.Function);
                    });
  bool InModule = has(Loop.Module, Query.Module) ||
                  any_of(Loop.Versions, [&](const Version &Held) {
                    return has(Held.Module, Query.Module);
                  });
  bool InFile = has(Loop.Where.File, Query.File) ||
                (Loop.servedLine() && has(Loop.servedLine()->File, Query.File));
  return InFunction && InModule && InFile &&
         (!Query.MinCoveragePct ||
          (Loop.Timing && Loop.Timing->CoveragePct >= Query.MinCoveragePct)) &&
         (!Query.Innermost || Loop.Innermost) &&
         (!Query.NotVectorized || (Loop.Code && !Loop.Code->vectorized()));
}

bool passes(const Function &Function, const Query &Query) {
  bool Named = has(Function.Name, Query.Function) ||
               any_of(Function.CalledAs, [&](StringRef Name) {
                 return has(Name, Query.Function);
               });
  return Named && has(Function.Where.File, Query.File) &&
         has(Function.Module, Query.Module) &&
         Function.Timing.CoveragePct >= Query.MinCoveragePct;
}

/// Absent for the keys that leave the report's own order.
Figure sortValue(const Time &Time, SortKey Key) {
  if (Key == SortKey::Self)
    return Time.Self;
  return Key == SortKey::Total ? Figure(Time.Total) : std::nullopt;
}

Figure sortValue(const Function &Function, SortKey Key) {
  return sortValue(Function.Timing, Key);
}

Figure sortValue(const Loop &Loop, SortKey Key) {
  switch (Key) {
  case SortKey::Calls:
    return Loop.Calls;
  case SortKey::Entries:
    return Loop.Entries;
  case SortKey::Iterations:
    return Loop.Work.Iterations;
  case SortKey::Flops:
    return Loop.Work.Flops;
  case SortKey::Bytes:
    return Loop.Work.Bytes;
  case SortKey::GFlops:
    return Loop.Timing && Loop.Timing->supportsRates() ? Loop.GFlops
                                                       : std::nullopt;
  default:
    return Loop.Timing ? sortValue(*Loop.Timing, Key) : std::nullopt;
  }
}

template <typename T>
void order(Indices &Chosen, const std::vector<T> &All, SortKey Key) {
  auto Place = [&](uint32_t Index) {
    const Location &Where = All[Index].Where;
    return std::tuple(!Where.Line, StringRef(Where.File), Where.Line,
                      Where.Column, Index);
  };
  sort(Chosen, [&](uint32_t A, uint32_t B) {
    return Key == SortKey::Location ? Place(A) < Place(B)
                                    : std::pair(sortValue(All[B], Key), A) <
                                          std::pair(sortValue(All[A], Key), B);
  });
}

/// The nodes of the Chosen loops that have LeastPct, and those above them.
Indices nodesOf(const Report &From, const Indices &Chosen, double LeastPct) {
  std::vector<bool> IsChosen(From.Loops.size());
  for (uint32_t Index : Chosen)
    IsChosen[Index] = true;
  Indices Nodes;
  // Walking backwards, a kept node's parent is the next that is less deep.
  uint32_t Below = 0;
  for (uint32_t Index = From.Tree.size(); Index-- > 0;) {
    const TreeNode &Node = From.Tree[Index];
    if (Node.Depth < Below ||
        (IsChosen[Node.Loop] && Node.TotalPct.value_or(LeastPct) >= LeastPct)) {
      Nodes.push_back(Index);
      Below = Node.Depth;
    }
  }
  std::ranges::reverse(Nodes);
  return Nodes;
}

void limitLoops(Selection &Chosen, const Report &From, size_t Limit,
                function_ref<bool(const Loop &)> IsIdle) {
  Indices Kept;
  for (uint32_t Index : Chosen.Loops) {
    const Loop &Loop = From.Loops[Index];
    if (Kept.size() < Limit && !IsIdle(Loop)) {
      Kept.push_back(Index);
      continue;
    }
    ++Chosen.MoreLoops;
    Chosen.MoreThatNeverRan += Loop.neverRan();
    if (Loop.Timing && From.Totals.Loops)
      Chosen.MoreLoopsPct =
          Chosen.MoreLoopsPct.value_or(0) + Loop.Timing->CoveragePct;
  }
  Chosen.Loops = std::move(Kept);
}

void limitFunctions(Selection &Chosen, const Report &From, size_t Limit,
                    bool DropMereCallers) {
  size_t All = Chosen.Functions.size();
  if (DropMereCallers)
    erase_if(Chosen.Functions, [&](uint32_t Index) {
      return !From.Functions[Index].Timing.Samples &&
             !From.Functions[Index].Body;
    });
  Chosen.Functions.resize(std::min(Chosen.Functions.size(), Limit));
  Chosen.MoreFunctions = All - Chosen.Functions.size();
}

/// The busiest, in order of number.
Indices busiest(const std::vector<Worker> &All, size_t Limit) {
  Indices Chosen = where(All, [](const Worker &) { return true; });
  sort(Chosen, [&](uint32_t A, uint32_t B) {
    return std::pair(All[B].Cpu, A) < std::pair(All[A].Cpu, B);
  });
  Chosen.resize(std::min(Chosen.size(), Limit));
  sort(Chosen);
  return Chosen;
}

size_t worthDescribing(const Report &From, const Indices &Loops,
                       const Query &Query) {
  if (Query.Config.AdvisedLoops)
    return std::min(Loops.size(), *Query.Config.AdvisedLoops);
  auto Seconds = [&](size_t Place) {
    return From.Loops[Loops[Place]].Timing.value_or(Time()).MaxThread;
  };
  size_t Number = 0;
  while (Number < std::min(Loops.size(), ConciseDescriptions) &&
         (Query.Sort != SortKey::Time ||
          Seconds(Number) >= ConciseDescribedShare * Seconds(0)))
    ++Number;
  return Number;
}

void chooseBodies(Selection &Chosen, const Report &From, const Query &Query,
                  bool Concise) {
  auto IsNamed = [&](uint32_t Index) {
    StringRef Name = From.Functions[Index].Name;
    return Name == Query.Function || shortFunctionName(Name) == Query.Function;
  };
  auto IsMinor = [&](uint32_t Index) {
    return (From.Functions[Index].Body->Timing->CoveragePct < ConciseBodyPct ||
            Query.Config.AdvisedLoops) &&
           none_of(From.Leads, [&](Lead Led) {
             return Led.OfFunction && Led.Subject == Index;
           });
  };
  if (Query.Innermost || Query.NotVectorized)
    return;
  copy_if(
      Chosen.Functions, std::back_inserter(Chosen.Bodies),
      [&](uint32_t Index) { return From.Functions[Index].Body != nullptr; });
  if (any_of(Chosen.Bodies, IsNamed))
    erase_if(Chosen.Bodies, std::not_fn(IsNamed));
  Chosen.BodiesInFull =
      !Query.Function.empty() && !Chosen.Bodies.empty() &&
      (Chosen.Bodies.size() == 1 || IsNamed(Chosen.Bodies[0]));
  if (Concise && Query.Function.empty())
    erase_if(Chosen.Bodies, IsMinor);
  if (Concise && Chosen.Bodies.size() > ConciseDescriptions)
    Chosen.Bodies.resize(ConciseDescriptions);
}

void applyConfig(Selection &Chosen, const Report &From,
                 const profile::RunRecord &Config) {
  size_t Loops = Chosen.Loops.size();
  size_t Functions = Chosen.Functions.size();
  hideLoops(Chosen.Loops, From, Config);
  hideFunctions(Chosen.Functions, From, Config);
  Chosen.HiddenLoops = Loops - Chosen.Loops.size();
  Chosen.HiddenFunctions = Functions - Chosen.Functions.size();
}

} // namespace

std::string label(const Loop &Loop) {
  if (Loop.IsBody && !Loop.Where.Line)
    return shortFunctionName(Loop.Function);
  if (Loop.Nameless && !Loop.Where.Line && Loop.offset())
    return binary::offsetName(Loop.Module, *Loop.offset());
  return Loop.Where.Line ? Loop.Where.label()
                         : Loop.Function + "#" + utostr(Loop.Ordinal);
}

Expected<Selection> select(const Report &From, const Query &Query) {
  Selection Chosen;
  Chosen.Shown = Query.Shown;
  Chosen.InFull = Query.Loop.has_value();
  if (!Query.Loop)
    Chosen.Loops = where(From.Loops, [](const Loop &) { return true; });
  else if (Error Failure = findLoops(From, *Query.Loop).moveInto(Chosen.Loops))
    return Failure;
  erase_if(Chosen.Loops,
           [&](uint32_t Index) { return !passes(From.Loops[Index], Query); });
  if (Query.Shown == View::Roofline) {
    if (From.Calibrated.empty())
      return createStringError(
          From.Ran.Measured
              ? "the roofs of " + From.Ran.CpuName +
                    " are not known; run `loopreport calibrate` on " +
                    From.Ran.Host
              : "a roofline needs the counts and times of a run");
    erase_if(Chosen.Loops,
             [&](uint32_t Index) { return !From.Loops[Index].Roofline; });
  }
  Chosen.Functions = where(From.Functions, [&](const Function &Function) {
    return passes(Function, Query);
  });
  if (!Query.Loop)
    applyConfig(Chosen, From, Query.Config);
  order(Chosen.Loops, From.Loops, Query.Sort);
  order(Chosen.Functions, From.Functions, Query.Sort);

  bool Concise = Query.Concise && !Query.Top && !Query.Loop;
  size_t AllNodes = nodesOf(From, Chosen.Loops, 0).size();
  size_t ConciseLimit =
      std::max(Query.Shown == View::Tree ? ConciseTreeLoops : ConciseLoops,
               Query.Config.AdvisedLoops.value_or(0));
  bool WellSampled = From.Totals.Samples * ConciseTreePct >= 100;
  auto HasNoSample = [](const Loop &Loop) {
    return Loop.Timing && !Loop.Timing->Samples;
  };
  bool HottestIsSampled = Query.Sort == SortKey::Time &&
                          !Chosen.Loops.empty() &&
                          !HasNoSample(From.Loops[Chosen.Loops.front()]);
  bool SamplesDecide = WellSampled && HottestIsSampled;
  auto IsIdle = [&](const Loop &Loop) {
    // Without counts, only a sample shows that a loop ran.
    bool Decided = SamplesDecide || (HottestIsSampled && !Loop.Described);
    return Concise && (Loop.neverRan() || (Decided && HasNoSample(Loop)));
  };
  std::vector<uint32_t> Eligible = Chosen.Loops;
  limitLoops(Chosen, From,
             Concise ? ConciseLimit : Query.Top.value_or(SIZE_MAX), IsIdle);
  Chosen.Tree = nodesOf(From, Chosen.Loops,
                        Concise && SamplesDecide ? ConciseTreePct : 0);
  Chosen.MoreNodes = AllNodes - Chosen.Tree.size();

  limitFunctions(Chosen, From,
                 Concise ? ConciseFunctions : Query.Top.value_or(SIZE_MAX),
                 Concise && From.Ran.Measured && Query.Sort != SortKey::Total &&
                     Query.Function.empty());

  if (Query.Shown == View::Threads || Query.Shown == View::Ranks)
    Chosen.Workers =
        busiest(Query.Shown == View::Ranks ? From.Ranks : From.Threads,
                Query.Top.value_or(Concise ? ConciseWorkers : SIZE_MAX));

  if (Query.Shown == View::Loops && !Query.Brief)
    Chosen.Described = Concise ? worthDescribing(From, Chosen.Loops, Query)
                               : Chosen.Loops.size();
  if (Query.Shown == View::Loops && !Query.Brief && !Query.Loop)
    chooseBodies(Chosen, From, Query, Concise);
  Chosen.ShowsWholeRun = Query.Shown == View::Loops && !Query.Brief &&
                         !Query.Loop && Query.Function.empty() &&
                         Query.File.empty() && Query.Module.empty();
  // A loop that is too far down for the table may still have most to gain.
  auto IsShown = [&](Lead Lead) {
    return Lead.OfFunction
               ? is_contained(Chosen.Bodies, Lead.Subject)
               : is_contained(Concise ? Eligible : Chosen.Loops, Lead.Subject);
  };
  if ((Chosen.Described || !Chosen.Bodies.empty()) && !Chosen.InFull &&
      !(Chosen.BodiesInFull && Query.Concise))
    copy_if(From.Leads, std::back_inserter(Chosen.Leads), IsShown);
  return Chosen;
}

} // namespace loopreport::report
