//===- Fixes.cpp - The flags and pragmas that rules offer -----------------===//

#include "tools/diagnose/Fixes.h"

#include "tools/diagnose/FlagsInEffect.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {

Fix assuming(StringRef Assumption) {
  return {.Keeps = Safety::Assumed, .Assumes = {Assumption.str()}};
}

Fix rounding(StringRef What) {
  return {.Keeps = Safety::Rounding, .Assumes = {What.str()}};
}

Fix assumingNoOverlap() {
  return assuming("its arrays never overlap, for every input and every caller");
}

Fix assumingNoErrno() {
  return assuming("the program does not read errno after a math function");
}

Fix assumingNoExceptionFlags() {
  return assuming("the program does not read floating-point exception flags");
}

Fix assumingFiniteValues() {
  return assuming("no value is ever NaN or infinite");
}

Fix reorderingSums() {
  return rounding("its floating-point sums may be reordered, which can change "
                  "their last bits");
}

Fix withFlags(StringRef Flags, StringRef Group) {
  return {
      .Flags = Flags.str(), .Keeps = Safety::Proved, .FlagGroup = Group.str()};
}

Fix compileWith(StringRef Flags, StringRef Group) {
  Fix Result = withFlags(Flags, Group);
  Result.Text = formatv("compile with `{0}`", Flags);
  return Result;
}

Advice forThisCpu(StringRef Flags) {
  return Advice(compileWith(Flags)) +
         assuming("the program will run only on CPUs like this one");
}

Advice withoutErrno() {
  return Advice(compileWith("-fno-math-errno")) + assumingNoErrno();
}

Advice withVectorMath(const RuleContext &C) {
  return Advice(compileWith(C.Dialect.vectorMathFlags())) + assumingNoErrno() +
         rounding();
}

Advice withReassociation(StringRef Level) {
  return Advice(compileWith(
             Level.str() +
             "-fassociative-math -fno-signed-zeros -fno-trapping-math")) +
         rounding(
             "any floating-point sum or product may be reordered, which "
             "undoes compensated summation, and zeros may lose their sign");
}

Advice withOverlapTests(const RuleContext &C) {
  constexpr StringLiteral Flag =
      "--param=vect-max-version-for-alias-checks=100";
  if (!needsManyOverlapTests(C) || areInEffect(C, Flag))
    return {};
  return "; for GCC to test so many arrays for overlap, also " +
         Advice(compileWith(Flag));
}

Advice withReciprocals(const RuleContext &C) {
  return Advice(compileWith(C.Dialect.reciprocalFlag(), "reciprocal")) +
         rounding(C.Dialect.reciprocalRisk());
}

Fix addPragma(const RuleContext &C, StringRef Pragma) {
  Location Start = C.Loop.Where;
  if (C.source())
    Start.Line = C.source()->loop().Keyword.Line;
  Fix Result{.Pragma = Pragma.str(),
             .PragmaLine = C.inSystemHeader() ? 0 : Start.Line};
  // Nothing may come before an OpenMP directive.
  if (C.standsUnder("omp "))
    Result.Text =
        formatv("add `{0}` between the OpenMP directive{1} and its loop",
                Pragma, C.at(C.Loop.Where));
  else
    Result.Text = formatv("add `{0}` before the loop{1}", Pragma,
                          C.inSystemHeader() ? "" : C.at(Start));
  return Result;
}

Advice addSimd(const RuleContext &C, StringRef Clauses) {
  if (C.isShared(C.Loop)) {
    std::string Shares = C.Dialect.isFortran() ? "do" : "for";
    Advice Edit = Fix{
        .Text = formatv(
            "write `{0} simd` for `{0}` in the OpenMP directive{1}{2}", Shares,
            C.at(C.Loop.Where),
            Clauses.empty() ? "" : ", which must have `" + Clauses.str() + "`"),
        .Edits = {{C.Loop.Where.Line, Shares, Shares + " simd"}}};
    bool HasOpenMp =
        C.Ran.Threads > C.Ran.Processes ||
        any_of(C.Loop.Versions, [](const Version &Copy) {
          StringRef Name = Copy.Function;
          return Name.contains("omp_outlined") || Name.contains("_omp_fn");
        });
    return HasOpenMp ? Edit
                     : Edit + "; then " + compileWith(C.Dialect.simdFlag());
  }
  Advice Result;
  // GCC takes no iterators under that directive.
  if (C.Dialect.isGcc() && C.Dialect.isCxx() && C.Text.isRangeFor())
    Result = byHand("write the loop over an index, ", {"index-loop"});
  return Result +
         addPragma(C, C.Dialect.omp(
                          Clauses.empty() ? "simd" : "simd " + Clauses.str())) +
         " and " + compileWith(C.Dialect.simdFlag());
}

Advice restrictAdvice(const RuleContext &C, ArrayRef<std::string> Parameters) {
  return Advice(byHand(formatv("if they never do, declare {0} as `{1}` in the "
                               "function's parameters",
                               listed(Parameters), C.Dialect.restrictKeyword()),
                       {"restrict", join(Parameters, " ")})) +
         assumingNoOverlap();
}

bool hasFloatingSum(const RuleContext &C) {
  return C.Blocked.Reduction ||
         any_of(C.Machine.Recurrences, [](const machine::Recurrence &Chain) {
           return Chain.Floating && Chain.Reduction;
         });
}

Fix withHint(const RuleContext &C, facts::Hint Given) {
  Advice Result = Fix{.Keeps = Safety::Proved, .Hint = Given};
  if (Given.Vectorize == facts::Hint::Vectors::AssumeSafety)
    Result += assumingNoOverlap();
  // In scalar code, another obstacle may have hidden a sum.
  if (C.Code.vectorized()
          ? hasFloatingSum(C) &&
                (Given.forcesVectors() || Given.Width || Given.Interleave)
          : Given.forcesVectors() && (C.addsFloats() || hasFloatingSum(C)))
    Result += reorderingSums();
  return Result.Fixes.front();
}

Advice addHint(const RuleContext &C, facts::Hint Given) {
  std::string Pragma = C.Dialect.loopHint(clausesOf(Given));
  return Pragma.empty() ? Advice()
                        : Advice(addPragma(C, Pragma)) + withHint(C, Given);
}

Fix byHand(std::string Words, ManualChange Change) {
  return {.Text = std::move(Words), .Manual = std::move(Change)};
}

} // namespace loopreport::diagnose
