//===- Diagnose.cpp - What holds each loop back ---------------------------===//
//
// Tries each rule on each loop, puts a time on what it finds, and ranks it.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Diagnose.h"

#include "tools/diagnose/Causes.h"
#include "tools/diagnose/FlagsInEffect.h"
#include "tools/diagnose/Gains.h"
#include "tools/diagnose/LibraryCalls.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// Which loops a rule is for. An outer loop's own code is mostly the set-up of
/// its inner loops, which the plugin can tell from the source's statements.
enum class Scope : uint8_t {
  Innermost,
  /// Also outer loops that take time of their own: with the plugin, or at all.
  Described,
  Busy,
  Any,
  /// Also loops whose time is all in callees, or that became a library call.
  Sampled,
  /// Those with a trace, which covers what they call too.
  Traced
};

struct Rule {
  StringLiteral Id;
  StringLiteral Categories;
  Scope For;
  RuleResult (*Try)(const RuleContext &);
};

/// Findings with equal or unknown gains keep this order: causes first.
constexpr auto Rules = std::to_array<Rule>({
    {"false-sharing", "D", Scope::Traced, falseSharing},
    {"true-sharing", "D", Scope::Traced, trueSharing},
    {"memory-bandwidth", "D", Scope::Traced, memoryBandwidth},
    {"memory-latency", "D", Scope::Traced, memoryLatency},
    {"cache-conflict", "D", Scope::Traced, cacheConflict},
    {"tlb-misses", "D", Scope::Traced, tlbMisses},
    {"store-forwarding", "D", Scope::Traced, storeForwarding},
    {"mispredicted-branch", "F", Scope::Traced, mispredictedBranch},
    {"stalled", "D", Scope::Innermost, stalled},
    {"array-temporary", "D", Scope::Sampled, arrayTemporary},
    {"page-faults", "D", Scope::Sampled, pageFaults},
    {"allocation", "D", Scope::Sampled, allocation},
    {"subnormals", "C", Scope::Sampled, subnormals},
    {"integer-divide", "C", Scope::Sampled, integerDivide},
    {"imbalanced", "F", Scope::Busy, imbalanced},
    {"invariant-call", "CF", Scope::Any, invariantCall},
    {"calls", "FR", Scope::Any, calls},
    {"reloaded-bound", "R", Scope::Innermost, reloadedBound},
    {"index-wraps", "R", Scope::Innermost, indexWraps},
    {"constant-stride", "DR", Scope::Described, constantStride},
    {"unknown-stride", "DR", Scope::Described, unknownStride},
    {"remainder-bound", "I", Scope::Innermost, remainderBound},
    {"fp-reduction-order", "R", Scope::Innermost, fpReductionOrder},
    {"may-alias", "R", Scope::Innermost, mayAlias},
    {"loop-carried-dependence", "R", Scope::Innermost, loopCarriedDependence},
    {"early-exit", "R", Scope::Innermost, earlyExit},
    {"non-innermost", "FR", Scope::Busy, nonInnermost},
    {"many-paths", "FR", Scope::Described, manyPaths},
    {"indirect-access", "DR", Scope::Described, indirectAccess},
    {"few-paths", "FR", Scope::Innermost, fewPaths},
    {"not-vectorized", "R", Scope::Innermost, notVectorized},
    {"low-trip-count", "CF", Scope::Innermost, lowTripCount},
    {"narrow-vectors", "I", Scope::Innermost, narrowVectors},
    {"low-reuse", "D", Scope::Innermost, lowReuse},
    {"gather-scatter", "DI", Scope::Innermost, gatherScatter},
    {"dependency-chain", "C", Scope::Innermost, dependencyChain},
    {"expensive-fp", "C", Scope::Any, expensiveFp},
    {"fp-conversion", "C", Scope::Any, fpConversion},
    {"scalar-integer", "C", Scope::Innermost, scalarInteger},
    {"low-fma", "C", Scope::Innermost, lowFma},
    {"stack-loads", "D", Scope::Innermost, stackLoads},
    {"single-port", "DI", Scope::Innermost, singlePort},
    {"masked", "I", Scope::Innermost, masked},
    {"unaligned-loads", "D", Scope::Innermost, unalignedLoads},
});

/// For a function with no loop.
constexpr auto BodyRules = std::to_array<Rule>({
    {"calls", "F", Scope::Sampled, mathCallsInBody},
    {"may-alias", "D", Scope::Any, mayAliasInBody},
    {"integer-divide", "C", Scope::Any, integerDivide},
    {"expensive-fp", "C", Scope::Any, expensiveFp},
    {"fp-conversion", "C", Scope::Any, fpConversion},
    {"low-fma", "C", Scope::Any, lowFma},
    {"stack-loads", "D", Scope::Any, stackLoads},
});

/// A lead gains this much on its loop, and this much on the run.
constexpr double LeastLeadSpeedup = 1.05;
constexpr double LeastLeadProgramSpeedup = 1.01;
constexpr double LeastSpeedupBeforeStall = 1.2;
/// A loop that is at a limit is a lead if it has this much of the run, and
/// ranks as if this part of its time could be saved.
constexpr double LeastLimitCoveragePct = 3;
constexpr double LimitWorth = 0.25;

/// Whether a loop that holds or calls others takes time of its own.
bool worksItself(const Loop &Loop) {
  constexpr double LeastShareOfNest = 0.2;
  constexpr double LeastCoveragePct = 5;
  if (!Loop.Timing)
    return false;
  const Time &Spent = *Loop.Timing;
  return Spent.supportsRates() &&
         (Spent.Self >= LeastShareOfNest * Spent.Total ||
          Spent.CoveragePct >= LeastCoveragePct);
}

bool deservesFindings(const Loop &Loop) {
  // A loop that only waits is not work.
  bool Waits = Loop.Timing && Loop.Wait > 9 * Loop.Timing->Self;
  return Loop.Code && !Loop.neverRan() && !Waits && !Loop.spins();
}

bool applies(const Rule &Rule, const RuleContext &C) {
  if (Rule.For == Scope::Traced)
    return C.Loop.Traced && C.Loop.Timing && C.Loop.Timing->Self > 0 &&
           C.Loop.Fate != Status::LibraryCall;
  if (Rule.For == Scope::Sampled || C.Loop.Fate == Status::LibraryCall)
    return Rule.For == Scope::Sampled;
  if (C.mostlyCalls())
    return Rule.Try == calls || Rule.Try == invariantCall ||
           Rule.Try == imbalanced;
  // The model leaves out what a call costs its caller, so that is no stall.
  if (Rule.Try == stalled && C.callsEachTrip() && invariantCall(C))
    return false;
  if (C.Loop.isOuter() && !worksItself(C.Loop))
    return Rule.For == Scope::Any;
  return C.Loop.Innermost || Rule.For >= Scope::Busy ||
         (Rule.For == Scope::Described && C.Loop.Described);
}

/// Nobody should edit a system header.
std::vector<Fix> fixesFor(const RuleContext &C, Diagnosis &Found) {
  Advice Given = std::move(Found.Fixes);
  if (const Caller *User = C.Loop.mainUser();
      C.inSystemHeader() && User && isOneOf(User->Called, "pybind11 nanobind"))
    return Advice(byHand(adviceFor({*User}).str(), {"pass-array"})).Fixes;
  if (C.inSystemHeader() && Given.Fixes.front().touchesLoop())
    Given = byHand("this is a library's loop, so write your own in its place" +
                       (C.Loop.servedLine() ? C.at(*C.Loop.servedLine()) : "") +
                       "; then ",
                   {"own-loop"}) +
            Given;
  append_range(Given.Fixes, Found.Trials);
  return std::move(Given.Fixes);
}

/// Within a loop, the order of speed-ups is that of the time saved.
void insertByGain(std::vector<Finding> &Findings, Finding Added) {
  auto Behind = find_if(Findings, [&](const Finding &Ahead) {
    return Ahead.Speedup < Added.Speedup;
  });
  Findings.insert(Behind, std::move(Added));
}

/// The ids of the findings that a loop's other findings make misleading.
using Superseded = std::set<StringRef>;

void supersede(const Diagnosis &Cause, Superseded &Ids) {
  Ids.insert(Cause.Replaces.begin(), Cause.Replaces.end());
  for (const Rule &Other : Rules)
    if (Cause.Dominates && Other.For != Scope::Sampled &&
        Other.Try != imbalanced)
      Ids.insert(Other.Id);
}

/// Part is the share of the loop's time that \p C stands for.
std::vector<Finding> findingsOf(const RuleContext &C, Superseded &Ids,
                                double Part = 1) {
  std::vector<Finding> Findings;
  if (!C.Loop.IsBody && C.isCompilersOwn())
    return Findings;
  for (const Rule &Rule :
       C.Loop.IsBody ? ArrayRef<diagnose::Rule>(BodyRules) : Rules) {
    StringRef Categories = Rule.Categories;
    if (C.Code.vectorized())
      Categories.consume_back("R");
    if (Rule.Try == fpReductionOrder && C.reducesInOrder())
      Categories = "I";
    RuleResult Found =
        !Categories.empty() && applies(Rule, C) ? Rule.Try(C) : std::nullopt;
    if (!Found)
      continue;
    supersede(*Found, Ids);
    dropFlagsInEffect(C, *Found);
    if (Categories == "R")
      addGccReason(C, *Found);
    Finding Added;
    Added.Id = Rule.Id;
    Added.Categories = Categories;
    Added.Message = std::move(Found->Message);
    Added.Reason = std::move(Found->Reason);
    Added.Fixes = fixesFor(C, *Found);
    Added.Where = C.place(Found->At);
    Added.Minor = Found->Minor;
    estimateGain(C, *Found, Part, Added);
    insertByGain(Findings, std::move(Added));
  }
  return Findings;
}

/// The instances of a template, or the copies of an inlined loop, can differ.
/// Adds what only the other copies have, if they take a good part of the time.
void addOtherCopies(const RuleContext &C, uint32_t Index, Superseded &Ids,
                    std::vector<Finding> &Findings) {
  constexpr double LeastShare = 0.2;
  const Loop &Original = C.Loop;
  if (!Original.Timing || !Original.Timing->supportsRates())
    return;
  auto SiteOf = [](const Version &Version) {
    return Version.InlinedAt.empty()
               ? "in `" + shortFunctionName(Version.Function) + "`"
               : "inlined at " + Version.InlinedAt.front().label();
  };
  std::set<std::pair<std::string, std::string>> Seen;
  for (const Version &Version : Original.Versions) {
    bool First = Seen.emplace(Version.Function, SiteOf(Version)).second;
    double Share = Version.Self.value_or(0) / Original.Timing->Self;
    if (!First || Seen.size() == 1 || !Version.Code || Share < LeastShare)
      continue;
    Loop Copy = Original;
    Copy.Code = Version.Code;
    Copy.Versions = {Version};
    Copy.MeasuredCycles = Copy.ModelledSeconds = std::nullopt;
    for (Finding &Found :
         findingsOf(RuleContext(C.In, Index, Copy, &C.Program), Ids, Share))
      if (none_of(Findings,
                  [&](const Finding &Known) { return Known.Id == Found.Id; })) {
        Found.Reason.clear();
        Found.Message = "in its copy " + SiteOf(Version) + ", " + Found.Message;
        insertByGain(Findings, std::move(Found));
      }
  }
}

/// Fills in loop \p Index's part of \p Result. Returns whether its estimated
/// iterations, if any, can stand.
bool diagnoseLoop(const ReportContext &Context, uint32_t Index,
                  dependence::Program *Own, DiagnosisResult &Result) {
  const Loop &Loop = Context.Whole.Loops[Index];
  std::vector<Finding> &Findings = Result.Findings[Index];
  Superseded Ids;
  bool LanesAreClear = true;
  if (deservesFindings(Loop)) {
    RuleContext C(Context, Index, Loop, Own);
    Findings = findingsOf(C, Ids);
    if (C.causes())
      Result.Arrays[Index] = C.causes()->Arrays;
    addOtherCopies(C, Index, Ids, Findings);
    LanesAreClear = !Loop.Estimated || !C.Machine.Packed ||
                    (C.source() && C.source()->hasUnitStride());
  } else if (Loop.Fate == Status::LibraryCall && !Loop.Hotspots.empty()) {
    report::Loop Codeless = Loop;
    Codeless.Code.emplace();
    Findings = findingsOf(RuleContext(Context, Index, Codeless, Own), Ids);
  }
  erase_if(Findings,
           [&](const Finding &Found) { return Ids.contains(Found.Id); });
  Findings.shrink_to_fit();
  return LanesAreClear;
}

/// The first finding of each of the loops that have most to gain. A fix that is
/// worth taking comes before `stalled`, which has none.
std::vector<Lead> leadsOf(const Report &Whole, const DiagnosisResult &Found,
                          size_t MostLeads) {
  std::vector<std::pair<double, Lead>> Ranked;
  for (auto [Number, Findings] : enumerate(concat<const std::vector<Finding>>(
           Found.Findings, Found.BodyFindings))) {
    if (Findings.empty())
      continue;
    uint32_t Place = Findings.size() > 1 && Findings[0].Id == "stalled" &&
                     Findings[1].Speedup >= LeastSpeedupBeforeStall;
    const Finding &First = Findings[Place];
    bool OfFunction = Number >= Whole.Loops.size();
    Lead Led{
        static_cast<uint32_t>(Number - (OfFunction ? Whole.Loops.size() : 0)),
        Place, OfFunction};
    Figure Worth;
    if (First.Speedup >= LeastLeadSpeedup &&
        First.ProgramSpeedup >= LeastLeadProgramSpeedup)
      Worth = First.Saved;
    if (const auto &Spent = Whole.subjectOf(Led).Timing;
        First.IsLimit && Spent->CoveragePct >= LeastLimitCoveragePct)
      Worth = std::max(Worth.value_or(0), LimitWorth * Spent->MaxThread);
    if (Worth)
      Ranked.push_back({-*Worth, Led});
  }
  std::ranges::sort(Ranked, {}, [](const auto &Entry) {
    return std::tuple(Entry.first, Entry.second.OfFunction,
                      Entry.second.Subject);
  });
  std::vector<Lead> Leads;
  append_range(Leads,
               make_second_range(ArrayRef(Ranked).take_front(MostLeads)));
  return Leads;
}

} // namespace

void Diagnosis::alsoTry(Advice Trial, StringRef FlagGroup, bool Suffices) {
  Fix &Added = Trials.emplace_back(std::move(Trial.Fixes.front()));
  Added.Text.clear();
  Added.FlagGroup = FlagGroup;
  Added.Suffices = Suffices;
}

bool couldHave(const Loop &Loop, StringRef Id) {
  const Rule *Found = std::ranges::find(Rules, Id, &Rule::Id);
  if (Found == Rules.end() ||
      std::ranges::count(Loop.Findings, Id, &Finding::Id))
    return true;
  if (Found->For == Scope::Traced)
    return Loop.Traced != nullptr;
  if (Found->Try == stalled)
    return Loop.ModelledSeconds || Loop.Traced;
  if (Found->Try == subnormals)
    return Loop.Subnormal || Loop.Traced;
  if (Found->Try == pageFaults)
    return Loop.System.has_value();
  if (Found->Try == lowTripCount)
    return Loop.Entries && Loop.Work.Iterations;
  if (Found->Try == mayAlias && !(Loop.Code && Loop.Code->vectorized()))
    return Loop.Described || !Loop.Remarks.empty();
  return Found->For != Scope::Described || Loop.Described || Loop.Innermost;
}

DiagnosisResult run(const ReportContext &Context) {
  DiagnosisResult Result;
  size_t Count = Context.Whole.Loops.size();
  Result.Findings.resize(Count);
  Result.Arrays.resize(Count);
  std::vector<uint8_t> Unclear(Count);
  // Each batch reads the sources for itself, and then frees what it read. Loops
  // that are equally cold are in the order of their files.
  constexpr size_t LoopsPerBatch = 1024;
  parallelFor(0, divideCeil(Count, LoopsPerBatch), [&](size_t Batch) {
    dependence::Program Own(Context.Whole, Context.Text);
    for (uint32_t Index : seq(Batch * LoopsPerBatch,
                              std::min(Count, (Batch + 1) * LoopsPerBatch)))
      Unclear[Index] =
          !diagnoseLoop(Context, Index, Batch == 0 ? nullptr : &Own, Result);
  });
  for (auto [Index, Is] : enumerate(Unclear))
    if (Is)
      Result.UnclearLanes.push_back(Index);
  for (const Function &Function : Context.Whole.Functions) {
    std::vector<Finding> &Findings = Result.BodyFindings.emplace_back();
    // What a library's function is made of is not the user's to change.
    if (const Loop *Body = Function.Body.get();
        Body && !isLibraryFile(Body->Where.File)) {
      Superseded Ids;
      Findings = findingsOf(RuleContext(Context, std::nullopt, *Body), Ids,
                            Body->Code->Machine->MainShare);
      erase_if(Findings,
               [&](const Finding &Found) { return Ids.contains(Found.Id); });
    }
  }
  Result.Leads = leadsOf(Context.Whole, Result, Context.With.MostLeads);
  return Result;
}

} // namespace loopreport::diagnose
