//===- CoreStalls.cpp - Findings on traced branches, stores and threads ---===//

#include "tools/diagnose/Causes.h"
#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::format::Experiment;

namespace loopreport::diagnose {
namespace {

/// The copies that unrolling made of the most often mispredicted branch.
TracedBranch worstBranch(ArrayRef<TracedBranch> Branches) {
  std::vector<TracedBranch> InSource;
  for (const TracedBranch &Branch : Branches) {
    auto Same = find_if(InSource, [&](const TracedBranch &Other) {
      return Branch.Where.Line && Other.Where == Branch.Where;
    });
    if (Same == InSource.end()) {
      InSource.push_back(Branch);
      continue;
    }
    Same->Executions += Branch.Executions;
    Same->Mispredictions += Branch.Mispredictions;
  }
  return *std::ranges::max_element(InSource, {}, &TracedBranch::Mispredictions);
}

Advice branchAdvice(const RuleContext &C, const TracedBranch &Branch) {
  bool Forks =
      any_of(C.Machine.Forks, [&](const machine::InstructionLocation &Fork) {
        return Fork.Address == Branch.Address;
      });
  bool Exits =
      any_of(C.Machine.Exits, [&](const machine::InstructionLocation &Exit) {
        return Exit.Address == Branch.Address;
      });
  if (Branch.Callee.empty() && !Forks &&
      (Exits || Branch.Where.Line == C.Loop.Where.Line))
    return byHand(
        "the number of iterations varies from entry to entry: handle "
        "entries of the same length together, or pad them to one length",
        {"regularize"});
  if (StringRef(C.statement(Branch.Where, "")).starts_with("`switch"))
    return Advice(byHand("handle the elements of each case together, if their "
                         "order does not matter",
                         {"reorder-data"}))
        .orElse("; or ", byHand("replace the cases by one formula, with its "
                                "constants in a table",
                                {"remove-branch", "", Branch.Where.Line}));
  Advice Fixes = byHand(
      maySpeculate(C)
          ? "compute both sides, and choose between them with `?:` or "
            "arithmetic"
          : "use the test's result as a number in place of the branch, as in "
            "`out[n] = x; n += x > limit;`, where doing the work either way is "
            "safe",
      {"remove-branch", "", Branch.Where.Line});
  return Fixes.orElse("; or ",
                      byHand("order the data so that the test has the same "
                             "result for long stretches",
                             {"reorder-data"}));
}

RuleResult sharing(const RuleContext &C, bool Falsely) {
  const Causes *Found = C.causes();
  if (!Found || !Found->Sharing)
    return std::nullopt;
  const TracedArray &Array = Found->blamed(Found->Sharing);
  const Traffic &Totals = Array.Totals;
  if (Falsely != (Totals.FalselyShared > Totals.TrulyShared))
    return std::nullopt;
  std::string Message = formatv(
      "in {0:F0}% of its accesses, {1} {2}; ",
      100 * (Totals.FalselyShared + Totals.TrulyShared) / Totals.Accesses,
      describe(C, Array),
      Falsely ? "shares a cache line with other bytes that another thread uses"
              : "contends with another thread for the same bytes");
  Message +=
      Found->Sharing.Measured
          ? formatv("replayed with the threads taking turns on one CPU, the "
                    "loop took {0:F1}x less CPU time",
                    *C.Loop.Traced->gain(Experiment::OneCpu))
                .str()
          : "that is " + costPhrase(Found->Sharing);
  Advice Local = byHand("let each thread work on a local copy, and combine the "
                        "copies after the loop",
                        {"privatize", Array.Name});
  Advice Fixes = Local;
  if (Falsely)
    Fixes =
        Advice(byHand("give each thread's data cache lines of its own: pad and "
                      "align it to 128 bytes, as cores fetch lines in pairs",
                      {"pad", Array.Name, 0, /*InLoop=*/false}))
            .orElse("; or ", Local);
  return fromCause(C, Found->Sharing, Array.Where, Message, Fixes);
}

} // namespace

RuleResult falseSharing(const RuleContext &C) { return sharing(C, true); }
RuleResult trueSharing(const RuleContext &C) { return sharing(C, false); }

RuleResult mispredictedBranch(const RuleContext &C) {
  const Causes *Found = C.causes();
  if (!Found || !Found->Mispredictions)
    return std::nullopt;
  TracedBranch Branch = worstBranch(C.Loop.Traced->Branches);
  std::string Message = formatv(
      "{0}{1} goes a way that its history does not predict {2:F0}% of the "
      "time; "
      "mispredictions take {3}",
      C.statement(Branch.Where, "a branch"),
      Branch.Callee.empty() ? ""
                            : " in `" + shortFunctionName(Branch.Callee) + "`",
      100 * Branch.Mispredictions / Branch.Executions,
      costPhrase(Found->Mispredictions));
  return fromCause(C, Found->Mispredictions, Branch.Where, Message,
                   branchAdvice(C, Branch));
}

RuleResult storeForwarding(const RuleContext &C) {
  const Causes *Found = C.causes();
  if (!Found || !Found->BlockedLoads)
    return std::nullopt;
  const TracedArray &Array = Found->blamed(Found->BlockedLoads);
  const TracedSite &Load =
      *std::ranges::max_element(Array.Sites, {}, [](const TracedSite &Site) {
        return Site.mainRecord().BlockedLoads;
      });
  uint32_t Bytes = Load.mainRecord().Bytes;
  std::string Message =
      formatv("{0} loads {1} bytes, of which a store of {2}{3} has just "
              "written only some, "
              "so it waits until that store has reached L1: {4}",
              describe(C, Array), Bytes, Load.BlockingBytes,
              C.at(Load.BlockingStore), costPhrase(Found->BlockedLoads));
  Advice Fixes =
      byHand("load the data with the size and at the offset with which "
             "it was stored, or pass it on in variables",
             {"match-store", Array.Name});
  Cause Removable = Found->BlockedLoads;
  if (Bytes == Load.BlockingBytes && C.Code.vectorized()) {
    const LoopTrace &Trace = *C.Loop.Traced;
    Removable.Share =
        std::clamp(1 - (C.Code.Lanes * Trace.CoreSeconds / *Trace.Seconds), 0.0,
                   Removable.Share);
    Fixes = Advice(byHand("keep the loop scalar, so that each load is of one "
                          "earlier store",
                          {"keep-scalar"}))
                .orElse("; or ",
                        byHand(formatv("make the distance between the load and "
                                       "the store a multiple of {0} bytes",
                                       Bytes),
                               {"match-store", Array.Name}));
  }
  return fromCause(C, Removable, Array.Where, Message, Fixes);
}

} // namespace loopreport::diagnose
