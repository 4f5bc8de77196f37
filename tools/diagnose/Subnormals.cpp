//===- Subnormals.cpp - Arithmetic on subnormal numbers -------------------===//
//
// What they cost depends on the CPU and on the instruction. Some CPUs take a
// microcode assist of over 100 cycles for a multiply. Others add a cycle to its
// latency, which slows only a loop that waits for a chain of multiplies.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Causes.h"
#include "tools/diagnose/Hotspots.h"
#include "tools/diagnose/Rules.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

using machine::InstructionClass;

/// The model's cycles for a trip with subnormal numbers, over those without.
double modelledSlowdown(const RuleContext &C, const machine::Estimate &Model,
                        const SubnormalSlowdowns &Cost) {
  // Only an assist slows multiplies that do not wait for each other.
  constexpr double LeastAssistSlowdown = 4;
  constexpr double MultiplyCycles = 0.5;
  double Divides = C.count(InstructionClass::ExpensiveFp);
  double Multiplies = C.count(InstructionClass::FpMultiply);
  double Fused = C.count(InstructionClass::Fma);
  double All = Divides + Multiplies + Fused + C.count(InstructionClass::FpAdd);
  double Cycles = Model.Cycles;
  // Half of them are taken to meet a subnormal number.
  if (Cost.MultiplyThroughput > LeastAssistSlowdown)
    Cycles += std::ceil((Divides + Multiplies + Fused) / 2) * MultiplyCycles *
              (Cost.MultiplyThroughput - 1);
  if (StringRef(Model.ResourceUse).starts_with("divides"))
    Cycles = std::max(Cycles, Model.ThroughputCycles * Cost.DivideThroughput);
  if (Model.Chain && Model.Chain->Floating && All > 0) {
    // A chain is taken to have the loop's mix, unless it waits for a divide.
    double Slowdown = StringRef(Model.Chain->At.Mnemonic).contains("div")
                          ? Cost.DivideLatency
                          : 1 + (Multiplies / All * (Cost.MultiplyLatency - 1));
    Cycles = std::max(Cycles, Model.ChainCycles * Slowdown);
  }
  return Cycles / Model.Cycles;
}

/// The share of the loop's own time that subnormal numbers cost; absent without
/// evidence. \p Share of that time was spent with them.
Figure subnormalShareLost(const RuleContext &C, double Share) {
  const machine::Estimate *Model = C.Code.model();
  if (!Model || !(Model->Cycles > 0) || !C.Ran.SubnormalCost)
    return std::nullopt;
  double Lost =
      Share * (1 - 1 / modelledSlowdown(C, *Model, *C.Ran.SubnormalCost));
  // Counts show how much time the model leaves unexplained.
  if (C.Loop.ModelledSeconds)
    Lost = std::min(Lost, 1 - (*C.Loop.ModelledSeconds / *C.ownSeconds()));
  return Lost;
}

Advice flushAdvice(const RuleContext &C) {
  std::string Call =
      C.Dialect.isFortran() ? "call ieee_set_underflow_mode(gradual=.false.)"
      : C.Ran.Kind == Triple::aarch64
          ? "fenv_t env; fegetenv(&env); env.__fpcr |= 1 << 24; fesetenv(&env);"
          : "_mm_setcsr(_mm_getcsr() | 0x8040);";
  StringRef From = C.Dialect.isFortran()           ? "ieee_arithmetic"
                   : C.Ran.Kind == Triple::aarch64 ? "<fenv.h>"
                                                   : "<xmmintrin.h>";
  return (Advice(byHand(formatv("flush them to zero: put `{0}`, from `{1}`, at "
                                "the start of the program and of each thread",
                                Call, From),
                        {"flush-to-zero", Call, 0, /*InLoop=*/false})) +
          assuming("no result depends on numbers below about 1e-38 in single "
                   "precision, or 1e-308 in double"))
      .orElse("; or ",
              "scale the values up, or set those that have become tiny to 0");
}

} // namespace

RuleResult subnormals(const RuleContext &C) {
  constexpr double LeastShare = 0.1;
  constexpr double LeastShareLost = 0.15;
  double Seconds = C.Loop.Subnormal.value_or(0);
  Figure Replayed = C.Loop.Traced
                        ? C.Loop.Traced->gain(format::Experiment::NoSubnormals)
                        : std::nullopt;
  bool Sampled = takesShare(C, Seconds, LeastShare);
  // Samples do not see a subnormal number that is only in memory.
  if (!Sampled && !(Replayed >= LeastMeasuredGain && C.Loop.Timing))
    return std::nullopt;
  double Own =
      Replayed ? C.Loop.Timing->Self : std::max(*C.ownSeconds(), Seconds);
  Figure Lost =
      Replayed ? 1 - (1 / *Replayed) : subnormalShareLost(C, Seconds / Own);
  if (!(Lost >= LeastShareLost))
    return std::nullopt;

  Location Where = C.Loop.Where;
  for (InstructionClass Class :
       {InstructionClass::Fma, InstructionClass::FpMultiply,
        InstructionClass::ExpensiveFp})
    if (C.count(Class))
      Where = C.first(Class);
  Diagnosis Found{
      Where,
      formatv("{0}it computes with subnormal numbers, as in {1}",
              Sampled ? "in " + percentOfLoop(C, Seconds) + " of its time "
                      : "",
              C.statement(Where, "the arithmetic")),
      flushAdvice(C)};
  Found.Modelled = !Replayed;
  if (Replayed)
    Found.Message +=
        formatv("; replayed with them flushed to zero, it ran {0:F1}x as fast",
                *Replayed);
  else if (const std::optional<SubnormalSlowdowns> &Cost = C.Ran.SubnormalCost)
    Found.Message += formatv(
        "; on this CPU they slow a multiply by up to {0}x and a divide by up "
        "to {1}x",
        rounded(std::max(Cost->MultiplyLatency, Cost->MultiplyThroughput)),
        rounded(std::max(Cost->DivideLatency, Cost->DivideThroughput)));
  Found.ShareLost = shareLost(C, *Lost * Own);
  Found.Replaces = {"stalled"};
  Found.Dominates = Found.ShareLost >= DominantShare;
  return Found;
}

} // namespace loopreport::diagnose
