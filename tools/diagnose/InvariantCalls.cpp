//===- InvariantCalls.cpp - Calls whose arguments repeat ------------------===//

#include "tools/diagnose/InvariantCalls.h"

#include "tools/diagnose/FlagsInEffect.h"
#include "tools/diagnose/MathCalls.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::dependence::Invocation;

namespace loopreport::diagnose {
namespace {

/// `std::pow` of floats is `powf`, and GCC merges `sin` and `cos` of one angle.
bool compilesTo(StringRef Written, StringRef Called) {
  if (Called.contains("::"))
    Called = Called.rsplit("::").second;
  auto Stem = [](StringRef Name) {
    Name.consume_back("f");
    return Name;
  };
  return Stem(Written) == Stem(Called) ||
         (Stem(Called) == "sincos" &&
          (Stem(Written) == "sin" || Stem(Written) == "cos"));
}

const Invocation *invariantInvocationOf(const RuleContext &C,
                                        const machine::Call &Call) {
  const Invocation *Written = Call.OnMainPath && !onlySetsErrno(C, Call)
                                  ? invocationOf(C, Call)
                                  : nullptr;
  return Written && C.source()->isInvariant(*Written) ? Written : nullptr;
}

/// The share of the loop's calls of \p Name that are invariant.
double invariantShare(const RuleContext &C, StringRef Name) {
  double All = 0;
  double Invariant = 0;
  for (const machine::Call &Call : C.Machine.Calls)
    if (calleeName(Call.Callee) == Name) {
      ++All;
      Invariant += invariantInvocationOf(C, Call) != nullptr;
    }
  return All ? Invariant / All : 0;
}

/// Whether the compiler can see for itself that the arguments do not change.
bool takesOnlyLocals(const RuleContext &C, const Invocation &Call) {
  const dependence::Effects &Body = C.source()->effects();
  return all_of(ArrayRef(Body.Accesses)
                    .take_front(Call.EndAccess)
                    .drop_front(Call.FirstAccess),
                [&](const dependence::Access &Read) {
                  const dependence::Variable &Root =
                      Body.Variables[Read.Target.Root];
                  return Read.Target.Path.empty() &&
                         (Root.Local || Root.Declared.Words.empty() ||
                          Root.Declared.isConstant());
                });
}

Advice hoistAdvice(ArrayRef<const Invocation *> Calls) {
  std::vector<std::string> Quotes;
  Advice Proviso = assuming("the loop changes nothing that the call reads");
  for (const Invocation *Call : Calls) {
    Quotes.push_back(spell(Call->Tokens));
    if (StringRef(Call->Callee).ends_with("len") &&
        dependence::readsStrings(Call->Callee))
      Proviso = assuming("the loop does not change the string's length");
  }
  return Advice(byHand(formatv("compute {0} once before the loop, and keep {1}",
                               listed(Quotes),
                               Quotes.size() > 1
                                   ? "the results in local variables"
                                   : "the result in a local variable"),
                       {"hoist-call", join(Quotes, "; ")})) +
         Proviso;
}

/// Sets the share of the loop's time that goes with the invariant calls.
void addMeasuredShare(const RuleContext &C, Diagnosis &Found) {
  const std::optional<Time> &Spent = C.Loop.Timing;
  if (!Spent || Spent->TotalSamples < Time::SamplesForRates)
    return;
  double Seconds = 0;
  for (const report::Callee &Sampled : C.Loop.Callees)
    Seconds += Sampled.Seconds * invariantShare(C, calleeName(Sampled.Name));
  // The time in a callee's own loops is not part of this loop's self time.
  Found.OfTotalTime = C.Loop.Innermost && C.Loop.isOuter() &&
                      all_of(calleesOf(C), [&](const Callee &To) {
                        return To.Kind <= CalleeKind::OtherMath ||
                               isAlwaysInvariant(C, To.Name);
                      });
  if (Found.OfTotalTime)
    Seconds += Spent->Total - Spent->Self;
  if (!(Seconds > 0))
    return;
  double Share = Seconds / (Found.OfTotalTime ? Spent->Total : Spent->Self);
  Found.Message += formatv("; that takes {0:F0}% of its time", 100 * Share);
  // One call is left for each entry, and what is left has few samples.
  Share *= 1 - 1 / std::max(1.0, C.Loop.IterationsPerEntry.value_or(100));
  Found.IsUpperBound = false;
  Found.ShareLost = std::min(Share, 1 - 2.0 / Spent->TotalSamples);
}

} // namespace

const Invocation *invocationOf(const RuleContext &C,
                               const machine::Call &Call) {
  if (!C.source())
    return nullptr;
  std::string Name = calleeName(Call.Callee);
  SmallVector<const Invocation *> Candidates;
  for (const Invocation &Written : C.source()->effects().Invocations)
    if (Written.Loop == C.source()->id() && compilesTo(Written.Callee, Name))
      Candidates.push_back(&Written);
  auto AllAgree = [&] {
    return all_equal(map_range(Candidates, [&](const Invocation *Written) {
      return C.source()->isInvariant(*Written);
    }));
  };
  // The line, and then the column, tells calls of one function apart.
  if (Candidates.size() > 1)
    erase_if(Candidates, [&](const Invocation *Written) {
      return Written->Tokens.front().Line != Call.At.Line;
    });
  if (Candidates.size() > 1) {
    auto *Here = find_if(Candidates, [&](const Invocation *Written) {
      const Token *Open = find_if(Written->Tokens, std::mem_fn(&Token::opens));
      return Open != Written->Tokens.end() &&
             Written->Tokens.front().Column <= Call.At.Column &&
             Call.At.Column <= Open->Column;
    });
    // The calls of a macro or of an inlined function share their position.
    if (Here != Candidates.end())
      erase_if(Candidates, [Column = (*Here)->Tokens.front().Column](
                               const Invocation *Other) {
        return Other->Tokens.front().Column != Column;
      });
  }
  return !Candidates.empty() && AllAgree() ? Candidates.front() : nullptr;
}

bool isAlwaysInvariant(const RuleContext &C, StringRef Callee) {
  return invariantShare(C, Callee) == 1;
}

RuleResult invariantCall(const RuleContext &C) {
  if (C.Loop.IterationsPerEntry && *C.Loop.IterationsPerEntry < 2)
    return std::nullopt;
  SmallVector<const Invocation *> Calls;
  Diagnosis Found;
  // Only errno keeps the compiler from hoisting a math function of locals.
  bool OnlyErrno = !isBelowO2(C) && !areInEffect(C, "-fno-math-errno");
  for (const machine::Call &Call : C.Machine.Calls) {
    const Invocation *Written = invariantInvocationOf(C, Call);
    if (!Written || any_of(Calls, [&](const Invocation *Known) {
          return spelledAlike(Known->Tokens, Written->Tokens);
        }))
      continue;
    if (Calls.empty())
      Found.At = Call.At;
    Calls.push_back(Written);
    OnlyErrno &= dependence::isPureFunction(Written->Callee, false) &&
                 !mayHaveEffects(calleeName(Call.Callee)) &&
                 takesOnlyLocals(C, *Written);
  }
  if (Calls.empty())
    return std::nullopt;
  Found.Message =
      formatv("it repeats {0}{1}, whose arguments do not change",
              dependence::quoteAt(Calls.front()->Tokens),
              Calls.size() > 1 ? " and " + counted(Calls.size() - 1,
                                                   "other call", "other calls")
                               : "");
  addMeasuredShare(C, Found);
  Found.Fixes = hoistAdvice(Calls);
  if (!OnlyErrno)
    return Found;

  Advice Flag = withoutErrno() + ", with which the compiler moves the call out "
                                 "of the loop";
  bool ThenVectorizes = isScalar(C) && !needsO3(C) && !C.Blocked.Dependence &&
                        !C.Blocked.Exit && !C.Blocked.Reduction &&
                        !C.Blocked.Other && !mayKeepBranches(C) &&
                        C.Blocked.WrappingIndices.empty() &&
                        !(C.Blocked.Reloaded && C.Machine.IntegerStore) &&
                        mayPromiseIndependence(C).isLegal() &&
                        all_of(calleesOf(C), [&](const Callee &To) {
                          return To.Kind == CalleeKind::ErrnoOnly ||
                                 isAlwaysInvariant(C, To.Name);
                        });
  Figure Gain = ThenVectorizes ? gainBesideCalls(C) : std::nullopt;
  if (!Gain) {
    Found.Fixes = Found.Fixes.orElse("; or ", Flag + ErrnoProviso);
  } else {
    Found.Fixes = (Flag + " and can vectorize the rest" + ErrnoProviso)
                      .orElse("; or ", Found.Fixes);
    Found.ShareLost.reset();
    Found.Gain = Gain;
    Found.CalleeGain = C.Loop.IterationsPerEntry.value_or(FewestIterations);
  }
  Found.alsoTry(withoutErrno(), "math");
  return Found;
}

} // namespace loopreport::diagnose
