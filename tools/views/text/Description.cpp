//===- Description.cpp - One loop, described ------------------------------===//
//
//   1. dot.c:12 in dot: 61.0% of the CPU time
//           12 | for (int i = 0; i < n; ++i)
//      >    13 |   sum += a[i] * b[i];
//      Time      1.83 s
//      Counts    33,554,432 entries, 2,147,483,648 iterations (64 per entry)
//      Work      2 FLOPs, 8 bytes per iteration; 2.35 GFLOP/s, 9.39 GB/s
//      Code      not vectorized; uses 6.2% of the vector width; 1 path
//      Strides   2 unit
//      Compiler  line 13: cannot prove it is safe to reorder ...
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

using Phrases = std::vector<std::string>;

/// What a description keeps unless it is in full.
constexpr size_t MostCallees = 3;
constexpr size_t MostVersions = 4;
constexpr size_t MostRemarks = 4;
constexpr double LeastSharePct = 1;

std::string timePhrase(const Loop &Loop) {
  const Time &Spent = *Loop.Timing;
  std::string Text =
      Spent.Samples ? duration(Spent.Self) : "no sample fell in it";
  if (std::string Error = uncertainty(Loop.Timing, &Time::Error);
      !Error.empty())
    Text += " +/- " + Error + " (" +
            counted(Spent.Samples, "sample", "samples") + ")";
  if (Loop.System > Spent.Self * LeastSharePct / 100)
    Text += "; " + duration(Loop.System) + " of it in the kernel";
  if (duration(Spent.Total) != duration(Spent.Self))
    Text += "; " + duration(Spent.Total) +
            (Loop.IsBody ? " with what it calls"
                         : " with the loops that it holds or calls");
  if (Loop.Wait > 0.0)
    Text += "; another " + duration(Loop.Wait) + " waiting";
  return Text;
}

std::string threadsPhrase(const Time &Spent, const Run &Ran) {
  return formatv(
      "sampled on {0} of {1}; {2} on the slowest, {3} the mean; deviation {4}",
      Spent.Threads, Ran.Threads, duration(Spent.MaxThread),
      factor(Spent.Imbalance.value_or(1)), duration(Spent.Deviation));
}

std::string callsPhrase(const Loop &Loop, bool InFull) {
  Phrases Parts;
  for (const Callee &Callee : Loop.Callees)
    if (InFull ||
        (Parts.size() < MostCallees && Callee.SharePct >= LeastSharePct))
      Parts.push_back(percentage(Callee.SharePct) +
                      (Parts.empty() ? " of its time is in " : " in ") +
                      shortFunctionName(Callee.Name));
  if (!Parts.empty() && Parts.size() < Loop.Callees.size())
    Parts.push_back("less in " + counted(Loop.Callees.size() - Parts.size(),
                                         "other", "others"));
  return join(Parts, ", ");
}

std::string countsPhrase(const Loop &Loop) {
  if (!Loop.Entries || !Loop.Work.Iterations)
    return "n/a: " + Loop.WhyUncounted;
  if (Loop.neverRan())
    return "it never ran";
  std::string Text = counted(*Loop.Entries, "entry", "entries") + ", " +
                     counted(*Loop.Work.Iterations, "iteration", "iterations");
  if (Loop.IterationsPerEntry)
    Text += " (" + scaled(Loop.IterationsPerEntry) + " per entry)";
  return Loop.Repeated.CountsVary ? Text + "; they differ between the repeats"
                                  : Text;
}

std::string workPhrase(const Loop &Loop, bool InFull) {
  struct Measure {
    Count Total;
    Figure PerIteration;
    Figure Rate;
    const char *Unit;
    const char *RateUnit;
  };
  Phrases Totals;
  Phrases Amounts;
  Phrases Rates;
  for (const Measure &Work :
       {Measure{Loop.Work.Flops, Loop.FlopsPerIteration, Loop.GFlops, " FLOP",
                " GFLOP/s"},
        Measure{Loop.Work.IntOps, Loop.IntOpsPerIteration, Loop.GOps,
                " packed integer operation", " GOP/s"},
        Measure{Loop.Work.Bytes, Loop.BytesPerIteration, Loop.GBytes, " byte",
                " GB/s"}}) {
    if (!Work.Total.value_or(0))
      continue;
    auto Amount = [&](const std::string &Digits) {
      return Digits + Work.Unit + (Digits == "1" ? "" : "s");
    };
    if (InFull || !Work.PerIteration)
      Totals.push_back(Amount(grouped(Work.Total)));
    if (Work.PerIteration)
      Amounts.push_back(Amount(number(Work.PerIteration)));
    if (std::string Rate = rate(Work.Rate, Loop.Timing); Rate != number({}))
      Rates.push_back(Rate + Work.RateUnit);
  }
  Phrases Parts;
  if (!Totals.empty())
    Parts.push_back(join(Totals, ", "));
  if (!Amounts.empty())
    Parts.push_back(join(Amounts, ", ") + " per iteration");
  if (!Rates.empty())
    Parts.push_back(join(Rates, ", "));
  if (Loop.Work.Iterations && !Loop.WhyUncounted.empty())
    Parts.push_back(Loop.WhyUncounted);
  return join(Parts, "; ");
}

std::string vectorPhrase(const Loop &Loop) {
  std::string Wide = "vectorized " + utostr(Loop.Code->Lanes) + " wide";
  switch (Loop.Code->VectorizedBy) {
  case facts::Vectorizer::Loop:
    return Wide;
  case facts::Vectorizer::SLP:
    return Wide + " within an iteration (SLP)";
  case facts::Vectorizer::Intrinsics:
    return Wide + " by hand";
  case facts::Vectorizer::None:
    break;
  }
  if (Loop.Code->vectorized())
    return Wide;
  if (Loop.Code->isPacked())
    return "takes one iteration at a time, in vector instructions";
  if (Loop.isOuter())
    return Loop.Innermost ? "calls other loops, not vectorized"
                          : "an outer loop, not vectorized";
  if (Loop.bypassesVectorCode())
    return "has a vector version, but does most of its work in scalar code";
  return Loop.hasVectorVersion()
             ? "not vectorized, though another copy of it is"
             : "not vectorized";
}

std::string codePhrase(const Loop &Loop) {
  if (Loop.Fate == Status::Unrolled)
    return "fully unrolled";
  if (Loop.Fate == Status::LibraryCall)
    return "turned into a call of memset, memcpy or memmove";
  if (!Loop.Code)
    return "deleted by the optimizer";
  if (Loop.spins())
    return "a spin loop; its time is the waiting of the loop around it";
  Phrases Parts = {Loop.IsBody ? "no loop of its own took time"
                               : vectorPhrase(Loop)};
  if (Loop.Code->VectorRatioPct > 0.0)
    Parts.push_back(percentage(Loop.Code->VectorRatioPct) + " packed");
  if (Loop.Code->VectorLengthUsePct)
    Parts.push_back("uses " + percentage(Loop.Code->VectorLengthUsePct) +
                    " of the vector width");
  if (Loop.Code->Paths)
    Parts.push_back(scaled(Loop.Code->Paths) +
                    (Loop.Code->Paths == 1U ? " path" : " paths"));
  return join(Parts, "; ");
}

std::string stridesPhrase(const facts::Strides &Streams) {
  Phrases Parts;
  for (auto [Number, Kind] :
       {std::pair(Streams.Unit, " unit"),
        std::pair(Streams.Constant, " constant, not unit"),
        std::pair(Streams.Unknown, " set at run time"),
        std::pair(Streams.Indirect, " indirect"),
        std::pair(Streams.Invariant, " invariant")})
    if (Number)
      Parts.push_back(utostr(Number) + Kind);
  return join(Parts, "; ");
}

/// Where a loop that has vector code spends its iterations, unless all in that.
std::string versionsPhrase(const Loop &Loop) {
  if (!Loop.hasVectorVersion() || Loop.isOuter())
    return "";
  auto Site = [](const Version &Version) {
    return Version.InlinedAt.empty()
               ? ""
               : " at " + Version.InlinedAt.front().label();
  };
  bool OneSite = all_equal(map_range(Loop.Versions, Site));
  // Versions that would read the same are summed.
  std::map<std::string, double> Shares;
  bool AllVector = true;
  for (const Version &Version : Loop.Versions) {
    Shares[kindOf(Version) + (OneSite ? "" : Site(Version))] +=
        Version.IterationsPct.value_or(0);
    if (Version.IterationsPct >= LeastSharePct)
      AllVector &= Version.Code && Version.Code->vectorized() &&
                   Version.Kind != facts::VersionKind::Epilogue;
  }
  std::vector<std::pair<std::string, double>> Largest(Shares.begin(),
                                                      Shares.end());
  sort(Largest, [](const auto &A, const auto &B) {
    return std::tie(B.second, A.first) < std::tie(A.second, B.first);
  });
  Phrases Parts;
  for (const auto &[Name, Pct] : Largest)
    if (Pct >= LeastSharePct && Parts.size() < MostVersions)
      Parts.push_back(percentage(Pct) +
                      (Parts.empty() ? " of iterations " : " ") + Name);
  return AllVector ? "" : join(Parts, ", ");
}

/// The outermost calls that fit in a column, each with its whole line number.
std::string inliningChain(ArrayRef<Location> Calls) {
  constexpr size_t Room = 36;
  if (Calls.empty())
    return "";
  std::string Chain = elideStart(printable(Calls.back().label()), Room);
  for (const Location &Call : reverse(Calls.drop_back())) {
    std::string Longer = printable(Call.label()) + " < " + Chain;
    if (columns(Longer) > Room)
      return "... < " + Chain;
    Chain = Longer;
  }
  return Chain;
}

void printVersions(raw_ostream &Out, const Loop &Loop) {
  using enum Table::Kind;
  Table Versions(/*Indent=*/3);
  for (const Version &Version : Loop.Versions)
    Versions.add({{"Version", kindOf(Version), Word},
                  metricCell("lanes", Version).onlyIf(Version.Code.has_value()),
                  metricCell("iterations_per_trip", Version)
                      .onlyIf(Version.IterationsPerTrip.has_value()),
                  {"Iterations", grouped(Version.Work.Iterations)},
                  {"Time", sampledTime(Version.Self)},
                  {"In", shortFunctionName(Version.Function), Name},
                  {"Inlined at", inliningChain(Version.InlinedAt), Word}});
  Versions.print(Out << '\n');
}

/// An outer loop can have a vectorized copy, for when its inner loops are
/// empty.
bool isAside(const Remark &Remark, const Loop &Loop) {
  return Remark.Name.starts_with("Interleaving") ||
         (Remark.Name == "Vectorized" && Loop.isOuter() && Loop.Code &&
          !Loop.Code->vectorized());
}

void printRemarks(raw_ostream &Out, const Loop &Loop, bool InFull) {
  StringRef Label = "Compiler";

  std::vector<Remark> Remarks = Loop.Remarks;
  if (!InFull && Remarks.size() > 1)
    erase_if(Remarks,
             [&](const Remark &Remark) { return isAside(Remark, Loop); });
  size_t Shown =
      InFull ? Remarks.size() : std::min(Remarks.size(), MostRemarks);
  for (const Remark &Remark : ArrayRef(Remarks).take_front(Shown)) {
    std::string Where;
    if (Remark.Where.Line && Remark.Where.File != Loop.Where.File)
      Where = Remark.Where.label() + ": ";
    else if (Remark.Where.Line && Remark.Where.Line != Loop.Where.Line)
      Where = "line " + utostr(Remark.Where.Line) + ": ";
    item(Out, std::exchange(Label, ""),
         Where + join(split(Remark.Message, '\n'), ". "));
  }
  if (Shown < Remarks.size())
    item(Out, "",
         "... and " +
             counted(Remarks.size() - Shown, "more remark", "more remarks"));
}

void printIdentity(raw_ostream &Out, const Loop &Loop, const Report &Report) {
  item(Out, "Id", Loop.Id);
  item(Out, "File", Loop.Where.File);
  item(Out, "Function", Loop.Function + ", in " + Loop.Module);
  if (Loop.Parent)
    item(Out, "Inside", label(Report.Loops[*Loop.Parent]));
  item(Out, "Built",
       Loop.Compiler + (Loop.OptLevel.empty() ? "" : ", -" + Loop.OptLevel) +
           (Loop.TargetCPU.empty() ? "" : ", for " + Loop.TargetCPU));
}

} // namespace

std::string headingOf(const Loop &Loop) {
  std::string Function = shortFunctionName(Loop.Function);
  std::string Text = Loop.Where.Line || Loop.Nameless
                         ? label(Loop) + " in " + Function
                         : "loop " + utostr(Loop.Ordinal) + " of " + Function;
  if (Loop.IsBody)
    Text =
        "function " + Function + (Loop.Where.Line ? " at " + label(Loop) : "");
  else if (const Caller *User = Loop.mainUser())
    Text = User->Where.label() + " in " + shortFunctionName(User->Function) +
           ", in " + User->Called + " at " + label(Loop);
  else if (Loop.UserSite)
    Text += ", used at " + Loop.UserSite->label();
  if (Loop.Timing && Loop.Timing->Samples)
    Text += ": " + percentage(Loop.Timing->CoveragePct) + " of the CPU time";
  return Text;
}

std::string kindOf(const Version &Version) {
  bool IsPacked = Version.Kind == facts::VersionKind::Scalar && Version.Code &&
                  (Version.Code->vectorized() || Version.Code->isPacked());
  return (IsPacked ? "packed" : facts::name(Version.Kind).str()) +
         (Version.AlsoFallback ? "/fallback" : "");
}

std::vector<const Loop *> subjectsOf(const Report &Report,
                                     const Selection &Chosen) {
  std::vector<const Loop *> All;
  for (uint32_t Index : ArrayRef(Chosen.Loops).take_front(Chosen.Described))
    All.push_back(&Report.Loops[Index]);
  for (uint32_t Index : Chosen.Bodies) {
    const Loop *Body = Report.Functions[Index].Body.get();
    All.insert(find_if(All,
                       [&](const Loop *Other) {
                         return !Other->Timing || Other->Timing->MaxThread <
                                                      Body->Timing->MaxThread;
                       }),
               Body);
  }
  return All;
}

void printLoop(raw_ostream &Out, const Report &Report, const Selection &Chosen,
               const Loop &Loop, size_t Place) {
  bool InFull = Loop.IsBody ? Chosen.BodiesInFull : Chosen.InFull;
  paragraph(Out, InFull ? "" : utostr(Place + 1) + ". ", headingOf(Loop),
            Style::Strong, Style::Strong);
  printSource(Out, Loop, InFull);
  if (InFull)
    printIdentity(Out, Loop, Report);
  if (Report.timesLoops() && Loop.Timing && !Loop.neverRan() &&
      (Loop.Code || Loop.Timing->Samples)) {
    item(Out, "Time", timePhrase(Loop));
    if (Report.Ran.Threads > 1 && Loop.Timing->Samples)
      item(Out, "Threads", threadsPhrase(*Loop.Timing, Report.Ran));
    if (InFull && Report.Ran.Threads > 1)
      item(Out, "", portionsPhrase(Loop.Timing->ByThread, "thread"));
    if (InFull && Report.Ranks.size() > 1)
      item(Out, "Ranks", portionsPhrase(Loop.Timing->ByRank, "rank"));
    item(Out, "Calls", callsPhrase(Loop, InFull));
  }
  if (InFull || Loop.IsBody || Loop.Callers.size() > 1)
    item(Out, "Callers", callersPhrase(Loop, InFull));
  if (!Loop.IsBody && (InFull || (Loop.Described && Report.Ran.Measured)))
    item(Out, "Counts", countsPhrase(Loop));
  item(Out, "Work", workPhrase(Loop, InFull));
  if (std::string Text = eventsPhrase(Loop.Events, Report.Ran); !Text.empty())
    item(Out, "Events",
         Text + (Loop.EventsMixed.value_or(false)
                     ? "; mixed with those of the code around it, as it runs "
                       "in short stretches"
                     : ""));
  item(Out, "Code", codePhrase(Loop));
  if (Loop.Code && Loop.Code->Strides)
    item(Out, "Strides",
         stridesPhrase(*Loop.Code->Strides) +
             (InFull && Loop.Code->AccessEfficiencyPct
                  ? "; access efficiency " +
                        percentage(Loop.Code->AccessEfficiencyPct)
                  : ""));
  if (!InFull)
    item(Out, "Versions", versionsPhrase(Loop));
  printMachineCode(Out, Loop, InFull);
  for (Evidence &Evidence : evidenceOf(Loop, InFull))
    for (const std::string &Line : Evidence.Lines)
      item(Out, std::exchange(Evidence.Label, ""), Line);
  printRemarks(Out, Loop, InFull);
  printFindings(Out, Report, Chosen, Loop, InFull);
  if (InFull && !Loop.Versions.empty()) {
    if (!Loop.IsBody)
      printVersions(Out, Loop);
    printAssembly(Out, Loop);
  }
}

} // namespace loopreport::views::text
