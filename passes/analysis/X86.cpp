//===- X86.cpp - What x86's own intrinsics do -----------------------------===//
//
// Clang turns most of <immintrin.h> into plain IR. These are the rest.
//
//===----------------------------------------------------------------------===//

#include "passes/analysis/X86.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <array>

using namespace llvm;

namespace loopreport::x86 {
namespace {

struct Operation {
  /// The start of one dot-separated part of the intrinsic's name.
  StringLiteral Mnemonic;
  /// Operations for each lane of the result.
  unsigned Ops;
  bool Float;
};

// A dot product counts a multiply and an add for each pair of inputs.
constexpr std::array<Operation, 25> Operations = {{
    {"vfmadd", 2, true},    {"dpbf16ps", 4, true}, {"dpps", 2, true},
    {"dppd", 2, true},      {"dp.", 2, true},      {"addsub", 1, true},
    {"hadd", 1, true},      {"hsub", 1, true},     {"add.", 1, true},
    {"sub.", 1, true},      {"mul.", 1, true},     {"div.", 1, true},
    {"sqrt", 1, true},      {"rsqrt", 1, true},    {"rcp", 1, true},
    {"vpdpb", 8, false},    {"vpdpw", 4, false},   {"pmadd", 4, false},
    {"vpmadd52", 2, false}, {"psad", 16, false},   {"phadd", 1, false},
    {"phsub", 1, false},    {"pmul", 1, false},    {"pavg", 1, false},
    {"mpsadbw", 8, false},
}};

StringRef nameOf(const IntrinsicInst &Call) {
  return Call.getCalledFunction()->getName();
}

/// Tiles are as large as the call's constant shape says, or else the largest.
uint64_t tileShape(const IntrinsicInst &Call, unsigned Index, uint64_t Most) {
  const auto *Given = nameOf(Call).ends_with(".internal")
                          ? dyn_cast<ConstantInt>(Call.getArgOperand(Index))
                          : nullptr;
  return Given ? Given->getZExtValue() : Most;
}

constexpr uint64_t TileRows = 16;
constexpr uint64_t TileRowBytes = 64;

void addTileProduct(const IntrinsicInst &Call, Work &Work) {
  uint64_t Results =
      tileShape(Call, 0, TileRows) * tileShape(Call, 1, TileRowBytes) / 4;
  uint64_t InputBytes = tileShape(Call, 2, TileRowBytes);
  if (nameOf(Call).contains("16ps"))
    Work.Flops += 2 * Results * (InputBytes / 2);
  else
    Work.IntOps += 2 * Results * InputBytes;
  Work.Lanes = Results;
  Work.Bits = Results * 32;
}

} // namespace

bool addArithmetic(const IntrinsicInst &Call, Work &Work) {
  StringRef Name = nameOf(Call);
  if (Name.starts_with("llvm.x86.tdp") && !Name.contains("8ps")) {
    addTileProduct(Call, Work);
    return true;
  }
  // A complex number takes two lanes, or one, by the version of LLVM.
  if (hasNoArithmetic(Call) || Name.contains(".cph") || Name.contains(".csh"))
    return false;
  const auto *Known = find_if(Operations, [&](const Operation &Op) {
    return Name.contains(("." + Op.Mnemonic).str());
  });
  if (Known == Operations.end() ||
      Known->Float != Call.getType()->isFPOrFPVectorTy())
    return false;
  // Its result serves only addresses or branches.
  if (Work.Bits == 0)
    return true;
  // Operations on the lowest lane alone still take and give whole vectors.
  if (Known->Float && any_of(std::array{".ss", ".sd", ".sh"}, [&](StringRef S) {
        return Name.contains(S) &&
               (Name.ends_with(S) || Name.contains((S + ".").str()));
      })) {
    Work.Bits /= Work.Lanes;
    Work.Lanes = 1;
  }
  (Known->Float ? Work.Flops : Work.IntOps) +=
      uint64_t{Known->Ops} * Work.Lanes;
  return true;
}

bool hasNoArithmetic(const IntrinsicInst &Call) {
  // The start of one of the name's dotted parts.
  static const Regex Plain(
      "\\.(v?(cvt|bcst|u?comi|min|max|perm|test|zero)|[su]itofp|round|rndscale|"
      "range|fixupimm|fpclass|getexp|getmant|cmp|blend|pblend|pcmp|ptest|"
      "movmsk|pmov|pack|pshuf|vpshuf|psign|ps(ll|rl|ra)|pternlog|pmultishift|"
      "phminpos|compress|expand|conflict|broadcast|insert|extrq|vp2intersect|"
      "kadd|ktest|gather|scatter|maskload|maskstore|ldu|aes|sha|vsha|vsm[34]|"
      "vgf2p8|pclmul|crc32|bmi|tbm|addcarry|subborrow|atomic|cast|tile|"
      "(ld|st)(tilecfg|mxcsr)|pause|[lsm]fence|clflush|clwb|cldemote|rd|flags|"
      "emms|serialize|tpause|umwait|umonitor|x(begin|end|abort|test|getbv))");
  return Plain.match(nameOf(Call));
}

std::optional<Access> access(const IntrinsicInst &Call) {
  StringRef Name = nameOf(Call);
  const Use *Pointer = find_if(Call.args(), [](const Use &Arg) {
    return Arg->getType()->isPointerTy();
  });
  if (Pointer == Call.arg_end())
    return std::nullopt;
  if (Name.contains(".tileload") || Name.contains(".tilestore"))
    return Access{*Pointer, tileShape(Call, 0, TileRows) *
                                tileShape(Call, 1, TileRowBytes)};
  Type *Moved = Call.getType();
  if (Name.contains(".maskstore"))
    Moved = Call.getArgOperand(2)->getType();
  else if (Name.contains("scatter") && Call.arg_size() > 3)
    Moved = Call.getArgOperand(3)->getType();
  if (!isa<FixedVectorType>(Moved))
    return std::nullopt;
  return Access{*Pointer,
                Call.getModule()->getDataLayout().getTypeStoreSize(Moved),
                Name.contains("gather") || Name.contains("scatter")};
}

unsigned vectorBits(StringRef Features, StringRef Cpu) {
  // Flang lists only the features that its CPU does not imply.
  SmallVector<StringRef> Implied;
  if (!Features.contains("+sse2") && X86::parseArchX86(Cpu) != X86::CK_None)
    X86::getFeaturesForCPU(Cpu, Implied);
  if (is_contained(Implied, "avx512f"))
    return 512;
  if (Features.contains("+avx512f") && !Features.contains("-evex512"))
    return 512;
  return Features.contains("+avx") || is_contained(Implied, "avx") ||
                 is_contained(Implied, "avx2")
             ? 256
             : 128;
}

} // namespace loopreport::x86
