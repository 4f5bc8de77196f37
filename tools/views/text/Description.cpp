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

std::string timePhrase(const Loop &Of) {
  const Time &Spent = *Of.Timing;
  std::string Text =
      Spent.Samples ? duration(Spent.Self) : "no sample fell in it";
  if (std::string Error = uncertainty(Of.Timing, &Time::Error); !Error.empty())
    Text += " +/- " + Error + " (" +
            counted(Spent.Samples, "sample", "samples") + ")";
  if (duration(Spent.Total) != duration(Spent.Self))
    Text +=
        "; " + duration(Spent.Total) + " with the loops that it holds or calls";
  if (Of.Wait > 0.0)
    Text += "; another " + duration(Of.Wait) + " waiting";
  return Text;
}

std::string threadsPhrase(const Time &Spent, const Run &Ran) {
  return formatv(
      "sampled on {0} of {1}; {2} on the slowest, {3} the mean; deviation {4}",
      Spent.Threads, Ran.Threads, duration(Spent.MaxThread),
      factor(Spent.Imbalance.value_or(1)), duration(Spent.Deviation));
}

std::string callsPhrase(const Loop &Of, bool InFull) {
  Phrases Parts;
  for (const Callee &Each : Of.Callees)
    if (InFull ||
        (Parts.size() < MostCallees && Each.SharePct >= LeastSharePct))
      Parts.push_back(percentage(Each.SharePct) +
                      (Parts.empty() ? " of its time is in " : " in ") +
                      shortFunctionName(Each.Name));
  if (!Parts.empty() && Parts.size() < Of.Callees.size())
    Parts.push_back("less in " + counted(Of.Callees.size() - Parts.size(),
                                         "other", "others"));
  return join(Parts, ", ");
}

std::string countsPhrase(const Loop &Of) {
  if (!Of.Entries || !Of.Work.Iterations)
    return "n/a: " + Of.WhyUncounted;
  if (Of.neverRan())
    return "it never ran";
  std::string Text = counted(*Of.Entries, "entry", "entries") + ", " +
                     counted(*Of.Work.Iterations, "iteration", "iterations");
  if (Of.IterationsPerEntry)
    Text += " (" + scaled(Of.IterationsPerEntry) + " per entry)";
  return Of.Repeated.CountsVary ? Text + "; they differ between the repeats"
                                : Text;
}

std::string workPhrase(const Loop &Of, bool InFull) {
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
  for (const Measure &Each :
       {Measure{Of.Work.Flops, Of.FlopsPerIteration, Of.GFlops, " FLOP",
                " GFLOP/s"},
        Measure{Of.Work.IntOps, Of.IntOpsPerIteration, Of.GOps,
                " packed integer operation", " GOP/s"},
        Measure{Of.Work.Bytes, Of.BytesPerIteration, Of.GBytes, " byte",
                " GB/s"}}) {
    if (!Each.Total.value_or(0))
      continue;
    auto Amount = [&](const std::string &Digits) {
      return Digits + Each.Unit + (Digits == "1" ? "" : "s");
    };
    if (InFull || !Each.PerIteration)
      Totals.push_back(Amount(grouped(Each.Total)));
    if (Each.PerIteration)
      Amounts.push_back(Amount(number(Each.PerIteration)));
    if (std::string Rate = rate(Each.Rate, Of.Timing); Rate != number({}))
      Rates.push_back(Rate + Each.RateUnit);
  }
  Phrases Parts;
  if (!Totals.empty())
    Parts.push_back(join(Totals, ", "));
  if (!Amounts.empty())
    Parts.push_back(join(Amounts, ", ") + " per iteration");
  if (!Rates.empty())
    Parts.push_back(join(Rates, ", "));
  if (Of.Work.Iterations && !Of.WhyUncounted.empty())
    Parts.push_back(Of.WhyUncounted);
  return join(Parts, "; ");
}

std::string vectorPhrase(const Loop &Of) {
  std::string Wide = "vectorized " + utostr(Of.Code->Lanes) + " wide";
  switch (Of.Code->VectorizedBy) {
  case facts::Vectorizer::Loop:
    return Wide;
  case facts::Vectorizer::SLP:
    return Wide + " within an iteration (SLP)";
  case facts::Vectorizer::Intrinsics:
    return Wide + " by hand";
  case facts::Vectorizer::None:
    break;
  }
  if (Of.Code->vectorized())
    return Wide;
  if (Of.isOuter())
    return Of.Innermost ? "calls other loops, not vectorized"
                        : "an outer loop, not vectorized";
  if (Of.bypassesVectorCode())
    return "has a vector version, but does most of its work in scalar code";
  return Of.hasVectorVersion() ? "not vectorized, though another copy of it is"
                               : "not vectorized";
}

std::string codePhrase(const Loop &Of) {
  if (Of.Fate == Status::Unrolled)
    return "fully unrolled";
  if (Of.Fate == Status::LibraryCall)
    return "turned into a call of memset, memcpy or memmove";
  if (!Of.Code)
    return "deleted by the optimizer";
  if (Of.spins())
    return "a spin loop; its time is the waiting of the loop around it";
  Phrases Parts = {vectorPhrase(Of)};
  if (Of.Code->VectorRatioPct > 0.0)
    Parts.push_back(percentage(Of.Code->VectorRatioPct) + " packed");
  if (Of.Code->VectorLengthUsePct)
    Parts.push_back("uses " + percentage(Of.Code->VectorLengthUsePct) +
                    " of the vector width");
  if (Of.Code->Paths)
    Parts.push_back(scaled(Of.Code->Paths) +
                    (Of.Code->Paths == 1U ? " path" : " paths"));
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
std::string versionsPhrase(const Loop &Of) {
  if (!Of.hasVectorVersion() || Of.isOuter())
    return "";
  auto Site = [](const Version &Each) {
    return Each.InlinedAt.empty() ? ""
                                  : " at " + Each.InlinedAt.front().label();
  };
  bool OneSite = all_equal(map_range(Of.Versions, Site));
  // Versions that would read the same are summed.
  std::map<std::string, double> Shares;
  bool AllVector = true;
  for (const Version &Each : Of.Versions) {
    Shares[kindOf(Each) + (OneSite ? "" : Site(Each))] +=
        Each.IterationsPct.value_or(0);
    if (Each.IterationsPct >= LeastSharePct)
      AllVector &= Each.Code && Each.Code->vectorized() &&
                   Each.Kind != facts::VersionKind::Epilogue;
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

void printVersions(raw_ostream &Out, const Loop &Of) {
  using enum Table::Kind;
  Table Versions({{"Version", Word},
                  {"Lanes"},
                  {"Step"},
                  {"Iterations"},
                  {"Time"},
                  {"In", Name},
                  {"Inlined at", Name}},
                 3);
  for (const Version &Each : Of.Versions)
    Versions.add({kindOf(Each), Each.Code ? utostr(Each.Code->Lanes) : "",
                  Each.IterationsPerTrip ? grouped(Each.IterationsPerTrip) : "",
                  grouped(Each.Work.Iterations), sampledTime(Each.Self),
                  shortFunctionName(Each.Function),
                  join(map_range(Each.InlinedAt, std::mem_fn(&Location::label)),
                       " < ")});
  Out << '\n';
  Versions.print(Out);
}

/// An outer loop can have a vectorized copy, for when its inner loops are
/// empty.
bool isAside(const Remark &Said, const Loop &Of) {
  return Said.Name.starts_with("Interleaving") ||
         (Said.Name == "Vectorized" && Of.isOuter() && Of.Code &&
          !Of.Code->vectorized());
}

void printRemarks(raw_ostream &Out, const Loop &Of, bool InFull) {
  StringRef Label = "Compiler";

  std::vector<Remark> Remarks = Of.Remarks;
  if (!InFull && Remarks.size() > 1)
    erase_if(Remarks, [&](const Remark &Said) { return isAside(Said, Of); });
  size_t Shown =
      InFull ? Remarks.size() : std::min(Remarks.size(), MostRemarks);
  for (const Remark &Said : ArrayRef(Remarks).take_front(Shown)) {
    std::string Where;
    if (Said.Where.Line && Said.Where.File != Of.Where.File)
      Where = Said.Where.label() + ": ";
    else if (Said.Where.Line && Said.Where.Line != Of.Where.Line)
      Where = "line " + utostr(Said.Where.Line) + ": ";
    item(Out, std::exchange(Label, ""),
         Where + join(split(Said.Message, '\n'), ". "));
  }
  if (Shown < Remarks.size())
    item(Out, "",
         "... and " +
             counted(Remarks.size() - Shown, "more remark", "more remarks"));
}

void printIdentity(raw_ostream &Out, const Loop &Of, const Report &In) {
  item(Out, "Id", Of.Id);
  item(Out, "File", Of.Where.File);
  item(Out, "Function", Of.Function + ", in " + Of.Module);
  if (Of.Parent)
    item(Out, "Inside", label(In.Loops[*Of.Parent]));
  item(Out, "Built",
       Of.Compiler + (Of.OptLevel.empty() ? "" : ", -" + Of.OptLevel) +
           (Of.TargetCPU.empty() ? "" : ", for " + Of.TargetCPU));
}

} // namespace

std::string headingOf(const Loop &Of) {
  std::string Function = shortFunctionName(Of.Function);
  std::string Text = Of.Where.Line || Of.Nameless
                         ? label(Of) + " in " + Function
                         : "loop " + utostr(Of.Ordinal) + " of " + Function;
  if (Of.UserSite)
    Text += ", used at " + Of.UserSite->label();
  if (Of.Timing && Of.Timing->Samples)
    Text += ": " + percentage(Of.Timing->CoveragePct) + " of the CPU time";
  return Text;
}

std::string kindOf(const Version &Of) {
  return facts::name(Of.Kind).str() + (Of.AlsoFallback ? "/fallback" : "");
}

void printLoop(raw_ostream &Out, const Report &Report, const Selection &Chosen,
               size_t Place) {
  const Loop &Of = Report.Loops[Chosen.Loops[Place]];
  bool InFull = Chosen.InFull;
  paragraph(Out, InFull ? "" : utostr(Place + 1) + ". ", headingOf(Of),
            Style::Strong, Style::Strong);
  printSource(Out, Of, InFull);
  if (InFull)
    printIdentity(Out, Of, Report);
  if (Report.timesLoops() && Of.Timing && !Of.neverRan() &&
      (Of.Code || Of.Timing->Samples)) {
    item(Out, "Time", timePhrase(Of));
    if (Report.Ran.Threads > 1 && Of.Timing->Samples)
      item(Out, "Threads", threadsPhrase(*Of.Timing, Report.Ran));
    if (InFull && Report.Ran.Threads > 1)
      item(Out, "", portionsPhrase(Of.Timing->ByThread, "thread"));
    if (InFull && Report.Ranks.size() > 1)
      item(Out, "Ranks", portionsPhrase(Of.Timing->ByRank, "rank"));
    item(Out, "Calls", callsPhrase(Of, InFull));
  }
  if (InFull || (Of.Described && Report.Ran.Measured))
    item(Out, "Counts", countsPhrase(Of));
  item(Out, "Work", workPhrase(Of, InFull));
  if (std::string Text = eventsPhrase(Of.Events, Report.Ran); !Text.empty())
    item(Out, "Events",
         Text + (Of.EventsMixed.value_or(false)
                     ? "; mixed with those of the code around it, as it runs "
                       "in short stretches"
                     : ""));
  item(Out, "Code", codePhrase(Of));
  if (Of.Code && Of.Code->Strides)
    item(Out, "Strides",
         stridesPhrase(*Of.Code->Strides) +
             (InFull && Of.Code->AccessEfficiencyPct
                  ? "; access efficiency " +
                        percentage(Of.Code->AccessEfficiencyPct)
                  : ""));
  if (!InFull)
    item(Out, "Versions", versionsPhrase(Of));
  printMachineCode(Out, Of, InFull);
  for (Evidence &Each : evidenceOf(Of, InFull))
    for (const std::string &Line : Each.Lines)
      item(Out, std::exchange(Each.Label, ""), Line);
  printRemarks(Out, Of, InFull);
  printFindings(Out, Report, Chosen, Chosen.Loops[Place]);
  if (InFull && !Of.Versions.empty()) {
    printVersions(Out, Of);
    printAssembly(Out, Of);
  }
}

} // namespace loopreport::views::text
