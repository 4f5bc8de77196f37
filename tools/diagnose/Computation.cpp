//===- Computation.cpp - Findings on arithmetic ---------------------------===//

#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;
using loopreport::machine::Change;
using loopreport::machine::InstructionClass;

namespace loopreport::diagnose {
namespace {

Advice chainAdvice(const RuleContext &C, const machine::Estimate &Model) {
  const machine::Recurrence &Chain = *Model.Chain;
  if (Chain.ChasesPointers)
    return "keep the elements in an array, or walk several lists in one loop";
  if (const Stream *Across = interchangeable(C))
    return innermostAdvice(C, *Across->UnitIn);
  Advice Local = localSumAdvice(C);
  if (!Chain.Reduction && !Local.empty())
    return Local;
  if (!Chain.Reduction)
    return sideBySideAdvice(C).orElse(
        ", or ",
        "regroup the expression so that the carried value enters last");
  if (Chain.Floating && Chain.Reduction != '<' && !C.Blocked.Reduction &&
      (!C.Code.vectorized() || C.reducesInOrder()))
    return reductionAdvice(C, Chain.At);
  if (Chain.ThroughMemory)
    return Local.empty()
               ? "the sum goes through memory that another access may touch; "
                 "keep it in a local variable only between such accesses"
               : Local;

  constexpr double MostFactor = 8;
  uint64_t Factor = PowerOf2Ceil(std::ceil(
      std::min(MostFactor, Model.ChainCycles / Model.ThroughputCycles)));
  uint64_t Step = C.iterationsPerTrip().value_or(0);
  Advice Hint = addHint(
      C, {.Interleave = static_cast<uint32_t>(Factor * Step / C.Code.Lanes)});
  if (C.Code.VectorizedBy == facts::Vectorizer::Loop && Step >= C.Code.Lanes &&
      !Hint.empty())
    return Hint + ", for more accumulators";
  return formatv(
      "unroll it with {0} {1}accumulators, and combine them after the loop",
      Factor, C.Code.vectorized() ? "times as many " : "");
}

} // namespace

RuleResult expensiveFp(const RuleContext &C) {
  if (!C.count(InstructionClass::ExpensiveFp))
    return std::nullopt;
  const machine::InstructionLocation &First =
      C.first(InstructionClass::ExpensiveFp);
  Diagnosis Found{First,
                  "it has " + C.instructions(InstructionClass::ExpensiveFp,
                                             "divide or square root",
                                             "divides or square roots"),
                  ""};
  StringRef Mnemonic = First.Mnemonic;
  std::string Divisor;
  if (First.File == C.Loop.Where.File)
    Divisor = C.Text.invariantDivisor(First.Line);
  if (!Divisor.empty() && C.source() && C.source()->mayChange(Divisor))
    Divisor.clear();
  if (Mnemonic.contains("rsqrt") || Mnemonic.contains("rcp")) {
    Found.Message =
        "it has " + C.instructions(InstructionClass::ExpensiveFp, "reciprocal",
                                   "reciprocals or divides");
    Found.Fixes = "that is already the fast approximation; only fewer of them "
                  "would help";
    return Found;
  }
  if (!Divisor.empty())
    Found.Fixes =
        (Advice(byHand(
             formatv("compute `1.0 / {0}` before the loop and multiply by "
                     "it, which may change the last bit",
                     Divisor),
             {"hoist-reciprocal", Divisor})) +
         rounding())
            .orElse("; or ", withReciprocals(C) + ", with which " +
                                 C.Dialect.reciprocalRisk());
  else if (Mnemonic.contains("sqrt"))
    Found.Fixes = "compare squares where only the order matters, and take one "
                  "reciprocal root for all that divide by it";
  else
    Found.Fixes = "divide once where divisors repeat, and multiply by the "
                  "reciprocal; or put quotients over a common denominator; "
                  "either may change the last bits";
  // Elsewhere nothing shows that the advice can remove any of them.
  if (!Divisor.empty())
    Found.Gain = C.gain(Change::HoistedReciprocals);
  return Found;
}

RuleResult lowFma(const RuleContext &C) {
  uint32_t Adds = C.count(InstructionClass::FpAdd);
  uint32_t Multiplies = C.count(InstructionClass::FpMultiply);
  uint32_t Fused = C.count(InstructionClass::Fma);
  if (!C.Ran.HasFma || !Adds || !Multiplies ||
      !C.count(InstructionClass::Fusable) ||
      10 * Fused >= Adds + Multiplies + Fused)
    return std::nullopt;
  Diagnosis Found{
      C.first(InstructionClass::Fusable),
      formatv(
          "{0} of its {1} floating-point adds and multiplies {2} fused; {3} "
          "could be",
          Fused ? "only " + utostr(Fused) : "none", Adds + Multiplies + Fused,
          Fused > 1 ? "are" : "is",
          C.instructions(InstructionClass::Fusable, "add", "adds")),
      "", C.gain(Change::Fused)};
  const std::optional<machine::Estimate> &Model = C.Machine.Model;
  // Every AArch64 CPU has FMA, and no flag enables it.
  bool IsX86 = C.Ran.Kind != Triple::aarch64;
  if (C.Machine.Baseline && IsX86)
    Found.Fixes =
        (forThisCpu("-march=native") + rounding())
            .orElse(", or with `-mfma`",
                    Advice(withFlags("-mfma")) +
                        assuming("the program will run only on CPUs with FMA") +
                        rounding());
  else if (Model && Model->chainBound() && Model->Chain->Reduction)
    // Compilers keep these apart on purpose: an add has the shorter latency.
    return std::nullopt;
  else
    Found.Fixes =
        Advice(compileWith(Fused || !IsX86 ? "-ffp-contract=fast"
                                           : "-mfma -ffp-contract=fast")) +
        rounding();
  Found.Fixes += "; fusing may change the last bits";
  return Found;
}

RuleResult scalarInteger(const RuleContext &C) {
  constexpr double LeastGain = 1.2;
  Figure Gain = C.gain(Change::NoScalarInteger);
  // Where integers are all that a loop computes, they are no overhead.
  bool OtherWork =
      any_of(std::array{InstructionClass::FpAdd, InstructionClass::FpMultiply,
                        InstructionClass::Fma, InstructionClass::ExpensiveFp,
                        InstructionClass::PackedInteger,
                        InstructionClass::DotProduct, InstructionClass::Matrix},
             [&](InstructionClass Class) { return C.count(Class); });
  if (Gain < LeastGain || !C.count(InstructionClass::ScalarInteger) ||
      C.unoptimized() || !OtherWork || C.count(InstructionClass::IntegerDivide))
    return std::nullopt;
  std::string Share =
      formatv("{0} of its {1} instructions are scalar integer work",
              C.count(InstructionClass::ScalarInteger), C.Machine.Instructions);
  return Diagnosis{
      C.first(InstructionClass::ScalarInteger),
      Share + ", starting with " +
          C.statement(C.first(InstructionClass::ScalarInteger), "one"),
      "step indices by a constant instead of computing them, and "
      "move other integer work to a loop of its own",
      Gain};
}

RuleResult fpConversion(const RuleContext &C) {
  if (!C.count(InstructionClass::FpConversion))
    return std::nullopt;
  Diagnosis Found{C.first(InstructionClass::FpConversion),
                  "it has " +
                      C.instructions(InstructionClass::FpConversion,
                                     "conversion between float and double",
                                     "conversions between float and double"),
                  "give its arrays, variables and constants one precision, "
                  "unless the wider one is there for accuracy",
                  C.gain(Change::NoFpConversions)};
  const Location &Where = Found.At;
  Fix Narrowing = rounding("single precision is enough");
  std::vector<std::string> Phrases;
  for (const std::string &Double : C.around(Where).doubles(Where.Line)) {
    Narrowing.Edits.push_back({Where.Line, Double, Double + "f"});
    Phrases.push_back(formatv("`{0}f` for `{0}`", Double));
  }
  // An edit is of the loop's own file.
  if (Where.File != C.Loop.Where.File)
    Narrowing.Edits.clear();
  if (!Phrases.empty())
    Found.Fixes = "if single precision is enough, write " +
                  join(Phrases, ", ") + C.at(Found.At) + Advice(Narrowing) +
                  ", and likewise on any other line";
  return Found;
}

RuleResult dependencyChain(const RuleContext &C) {
  // Below this the model cannot tell which sets the pace.
  constexpr double LeastGain = 1.2;
  const std::optional<machine::Estimate> &Model = C.Machine.Model;
  if (!Model || !Model->chainBound() || C.gain(Change::NoChain) < LeastGain ||
      C.unoptimized() || C.callsEachTrip())
    return std::nullopt;
  const machine::InstructionLocation &At = Model->Chain->At;
  Count PerTrip = C.iterationsPerTrip();
  return Diagnosis{
      At,
      formatv("each {0} waits {1} cycles for the last, through `{2}` in {3}; "
              "the rest would take {4}",
              PerTrip ? "iteration" : "pass through its machine code",
              rounded(Model->ChainCycles / PerTrip.value_or(1)), At.Mnemonic,
              C.statement(At, "the statement"),
              rounded(Model->ThroughputCycles / PerTrip.value_or(1))),
      chainAdvice(C, *Model),
      interchangeable(C) ? *C.gain(Change::NoChain)
                         : withItsStrides(C, *C.gain(Change::NoChain))};
}

} // namespace loopreport::diagnose
