//===- Vectors.cpp - Findings on vector code that could do more -----------===//

#include "tools/diagnose/Rules.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::facts::VersionKind;
using loopreport::machine::Change;
using loopreport::machine::InstructionClass;

namespace loopreport::diagnose {
namespace {

Advice widthAdvice(const RuleContext &C) {
  uint32_t Bits = C.Ran.VectorBits;
  // A library such as Eigen chooses its intrinsics by the build's target.
  if (C.writtenAsVectors() && !(C.inSystemHeader() && !C.builtForThisCpu()))
    return formatv("write it with {0}-bit intrinsics", Bits);
  if (C.Code.VectorizedBy == facts::Vectorizer::SLP)
    return "only neighbouring statements were packed; keep each member in an "
           "array of its own, so that whole iterations can be";
  // Many CPUs with 512-bit vectors are tuned to 256 by default.
  constexpr uint32_t UsualBits = 256;
  std::string Prefer = C.Dialect.vectorWidthFlag(Bits);
  if (!C.builtForThisCpu())
    return forThisCpu(C.Dialect.nativeFlag().str() +
                      (Bits > UsualBits && C.Ran.Kind != Triple::aarch64
                           ? " " + Prefer
                           : ""));
  uint32_t Lanes = C.Code.Lanes * Bits / C.Machine.WidestBits;
  Advice Hint = addHint(C, {.Width = Lanes});
  if (C.Machine.WidestBits < UsualBits && (Hint.empty() || !C.Loop.Described)) {
    Advice Pragma = simdAdvice(C, "simdlen(" + utostr(Lanes) + ")");
    return Pragma.empty()
               ? "the compiler chose that width, as for a short loop or a near "
                 "dependence; only longer entries or a longer distance would "
                 "widen it"
               : "the compiler chose that width, as for a short loop; if it is "
                 "long, " +
                     Pragma + ", and measure";
  }
  if (Hint.empty() || !C.Loop.Described ||
      (Bits > UsualBits && C.Machine.WidestBits == UsualBits))
    return Advice(compileWith(Prefer)) + ", and measure: " +
           (C.Ran.Kind == Triple::aarch64
                ? Advice("the program is then right only on CPUs with vectors "
                         "of that length") +
                      assuming("the program will run only on CPUs with vectors "
                               "of that length")
                : "wider vectors can lower the clock");
  return Hint + ", and measure";
}

Advice overlapAdvice(const RuleContext &C) {
  if (mayOverruleOverlapCheck(C))
    return independenceAdvice(C);
  return "give calls that pass one array twice a loop over one pointer; where "
         "the arrays overlap in part, the loop must keep its order";
}

/// The scalar code that stands beside some vector code, and its share of the
/// iterations of both.
struct Bypass {
  const Version *Vector = nullptr;
  const Version *Scalar = nullptr;
  double Share = 0;
};

Bypass findBypass(const RuleContext &C) {
  Bypass Found;
  bool Counted = C.Loop.Work.Iterations > 0U;
  if (!Counted && !(C.Loop.Timing && C.Loop.Timing->supportsRates()))
    return Found;
  double All = 0;
  double Scalar = 0;
  for (const Version &Version : C.Loop.Versions) {
    if (!Version.Code)
      continue;
    // Without counts, take it that a lane is as fast as a scalar iteration.
    double Iterations = Counted
                            ? Version.Work.Iterations.value_or(0)
                            : Version.Self.value_or(0) * Version.Code->Lanes;
    All += Iterations;
    bool LeftOver = !C.Loop.Described && Version.Kind == VersionKind::Peeled;
    if (Version.Code->vectorized() && !LeftOver) {
      if (!Found.Vector || Version.Code->Lanes > Found.Vector->Code->Lanes)
        Found.Vector = &Version;
    } else if (LeftOver || Version.Kind == VersionKind::Remainder ||
               Version.Kind == VersionKind::Fallback) {
      Scalar += Iterations;
      Found.Scalar = Found.Scalar ? Found.Scalar : &Version;
    }
  }
  Found.Share = All > 0 && Found.Vector ? Scalar / All : 0;
  return Found;
}

} // namespace

RuleResult gatherScatter(const RuleContext &C) {
  if (!C.gathersOrScatters())
    return std::nullopt;
  std::vector<std::string> Parts;
  if (C.count(InstructionClass::Gather))
    Parts.push_back(
        C.instructions(InstructionClass::Gather, "gather", "gathers"));
  if (C.count(InstructionClass::Scatter))
    Parts.push_back(
        C.instructions(InstructionClass::Scatter, "scatter", "scatters"));
  const Stream *Across = interchangeable(C);
  return Diagnosis{
      C.first(C.count(InstructionClass::Gather) ? InstructionClass::Gather
                                                : InstructionClass::Scatter),
      "it has " + join(Parts, " and ") + ", moving one element at a time",
      Across ? columnAdvice(C, *Across)
             : "store the data in the order in which the loop visits it, so "
               "that plain vector loads and stores will do",
      C.gain(Change::NoGathers)};
}

RuleResult singlePort(const RuleContext &C) {
  if (!C.count(InstructionClass::SinglePort))
    return std::nullopt;
  Diagnosis Found{
      C.first(InstructionClass::SinglePort),
      "it has " +
          C.instructions(InstructionClass::SinglePort, "shuffle", "shuffles") +
          " that only one port" +
          (C.Machine.Model ? " of " + C.Machine.Model->Cpu : "") + " can run",
      "keep each member or component in an array of its own, of one element "
      "size, and walk it forwards",
      C.gain(Change::NoSinglePort)};
  if (C.reducesInOrder())
    Found.Fixes = "they take vectors apart to add in order; " +
                  reductionAdvice(C, C.Machine.Model->Chain->At);
  else if (C.writtenAsVectors())
    Found.Fixes =
        "store the data in the order that the lanes need, broadcast from "
        "memory, and sum across lanes only after the loop";
  else if (!C.Code.strided().empty())
    Found.Fixes = "they put vectors together from strided or indirect "
                  "accesses, so make those contiguous";
  return Found;
}

RuleResult masked(const RuleContext &C) {
  if (!C.count(InstructionClass::Masked) || !C.Code.vectorized())
    return std::nullopt;
  return Diagnosis{
      C.first(InstructionClass::Masked),
      "it has " +
          C.instructions(InstructionClass::Masked, "masked instruction",
                         "masked instructions") +
          "; lanes that are masked off cost as much as the others",
      std::string(
          "if the test follows the counter, split the loop where it changes") +
          (maySpeculate(C) ? "; if it guards a store to memory that no other "
                             "thread uses, choose the value and always store it"
                           : "") +
          (mayRegroup(C) ? "; if few elements pass, collect those first" : "")};
}

RuleResult narrowVectors(const RuleContext &C) {
  uint32_t Bits = C.Machine.WidestBits;
  if (!C.Code.vectorized() || !Bits || Bits >= C.Ran.VectorBits ||
      C.count(InstructionClass::Matrix))
    return std::nullopt;
  // An epilogue is narrow on purpose; what is wrong then is the trip count.
  if (any_of(C.Loop.Versions, [&](const Version &Version) {
        return Version.Code && Version.Code->Lanes > C.Code.Lanes &&
               Version.Function == C.Loop.Versions.front().Function;
      }))
    return std::nullopt;
  Diagnosis Found{
      C.Loop.Where,
      formatv("its widest vectors have {0} bits, and the CPU's have "
              "{1}",
              Bits, C.Ran.VectorBits),
      widthAdvice(C)};
  constexpr uint32_t MostLanes = 64;
  if (!C.builtForThisCpu())
    Found.alsoTry(forThisCpu(C.Dialect.nativeFlag()), TargetGroup);
  else if (C.Code.VectorizedBy == facts::Vectorizer::Loop &&
           C.Code.Lanes < MostLanes)
    Found.alsoTry(withHint(C, {.Width = 2 * C.Code.Lanes}));
  if (Figure Gain = vectorGain(C))
    Found.Gain = std::min(*Gain, static_cast<double>(C.Ran.VectorBits) / Bits);
  // Wider loads and stores gain only on contiguous data in L1.
  if (Found.Gain &&
      (C.Code.strides().strided() ||
       (!(C.Loop.Traced && C.Loop.Traced->Totals.level() == 0U) &&
        is_contained({"loads", "stores"}, C.Machine.Model->limit()))))
    Found.Gain.reset();
  return Found;
}

RuleResult remainderBound(const RuleContext &C) {
  auto [Vector, Scalar, Share] = findBypass(C);
  if (Share <= 0.5)
    return std::nullopt;
  Diagnosis Found{
      C.Loop.Where,
      formatv("it is vectorized, yet {0}{1:F0}% of its iterations ran "
              "in scalar code",
              C.Loop.Work.Iterations ? "" : "about ", 100 * Share),
      ""};
  if (Figure Slow = Scalar->Code->ModelledCycles,
      Fast = Vector->Code->ModelledCycles;
      Slow && Fast > 0.0)
    Found.Gain = std::max(1.0, *Slow / *Fast);

  Figure Trips = C.Loop.IterationsPerEntry;
  for (uint32_t Width : {2, 4, 8})
    if (C.Loop.bypassesVectorCode() && Trips >= Width && Trips < 4 * Width)
      Found.alsoTry(withHint(C, {.Width = Width, .Interleave = 1}));
  uint64_t Step = Vector->IterationsPerTrip.value_or(Vector->Code->Lanes);
  if (Trips && (*Trips < Step || !Scalar->isFallback())) {
    Found.Message += formatv(": an entry has {0}, and a vector step takes {1}",
                             rounded(*Trips), Step);
    uint32_t Width = std::min<uint64_t>(
        bit_floor(static_cast<uint64_t>(*Trips)), Vector->Code->Lanes);
    if (Width > 1)
      Found.Fixes = addHint(C, {.Width = Width, .Interleave = 1});
    Found.Fixes = Found.Fixes.orElse(", or ", longerEntriesAdvice(C));
    if (Found.Gain)
      Found.Gain = std::clamp(Width / 2.0, 1.0, *Found.Gain);
  } else if (Scalar->Kind == VersionKind::Peeled) {
    Found.Message += ": its entries are short";
    Found.Fixes = Advice("make the count a compile-time constant")
                      .orElse(", or ", longerEntriesAdvice(C));
  } else if (Scalar->Code->strides().Unknown) {
    Found.Message += ": the vector code is only for a stride of 1";
    const Stream *Across = interchangeable(C);
    Found.Fixes = Across ? columnAdvice(C, *Across)
                         : "store the data so that this loop steps by one "
                           "element";
  } else if (Trips) {
    Found.Message += ": its run-time check found that the arrays overlap";
    Found.Fixes = overlapAdvice(C);
    if (!mayOverruleOverlapCheck(C))
      Found.Gain.reset();
  } else {
    Found.Message += ": its entries are short, or its arrays overlap";
    Found.Fixes = ("if they are short, " + longerEntriesAdvice(C))
                      .orElse("; if not, ", overlapAdvice(C));
  }
  return Found;
}

} // namespace loopreport::diagnose
