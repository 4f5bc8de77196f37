//===- AArch64.cpp - What NEON's and SVE's intrinsics do ------------------===//
//
// Clang turns most of <arm_neon.h> into plain IR, and little of <arm_sve.h>.
//
//===----------------------------------------------------------------------===//

#include "passes/analysis/AArch64.h"

#include "passes/facts/Facts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace loopreport::aarch64 {
namespace {

struct Operation {
  /// Mnemonics that do the same work, separated by spaces.
  StringLiteral Mnemonics;
  /// Operations for each lane of the instruction's last vector operand.
  unsigned Ops;
};

constexpr Operation Operations[] = {
    {"smmla ummla usmmla bfmmla", 4},
    {"fmla fmls fmad fmsb fnmla fnmls fnmad fnmsb bfdot fcmla vcmla mla mls "
     "mad msb sdot udot usdot sudot frecps frsqrts fmadd fmsub fnmadd fnmsub",
     2},
    {"fadd fsub fsubr fmul fmulx fdiv fdivr fsqrt fabd faddp faddv fadda "
     "frecpe frsqrte fmlal fmlal2 fmlsl fmlsl2 bfmlalb bfmlalt add sub subr "
     "mul sdiv udiv addp smull umull sqadd uqadd sqsub uqsub sabd uabd saddlp "
     "uaddlp saddv uaddv saddlv uaddlv sqdmulh sqrdmulh shadd uhadd srhadd "
     "urhadd smulh umulh",
     1}};

const Operation *operationOf(StringRef Mnemonic) {
  const auto *Known = find_if(Operations, [&](const Operation &Candidate) {
    return is_contained(split(Candidate.Mnemonics, ' '), Mnemonic);
  });
  return Known == std::end(Operations) ? nullptr : Known;
}

/// Whether \p Mnemonic only moves, compares, converts or works on bits.
bool isPlainOnArm(StringRef Mnemonic) {
  static const Regex Plain(
      "^(ld|st|prf|f?mov|dup|ins|index|sel|zip|uzp|trn|tb[lx]|ext|rev|rbit|"
      "splice|compact|c?last|[sup]unpk|[su]xt|[su]q?xt|[su]q?r?sh[lr]|r?shrn|"
      "v?s[lr]i|ls[lr]|asr|and|or|eor|bic|bsl|not|mvn|cl[sz]|cnt|f?abs|f?neg|"
      "[fsu]m(in|ax)|f?cm(p|eq|g|h|l[eost])|fac|csel|cset|frint|[bv]?f?cvt|"
      "[su]cvtf|convert|ptrue|ptest|pfirst|pnext|brk|while|aes|sha[0-9]|sm[34]|"
      "pmull|crc32|hint|nop|yield|[di][ms]b|clrex|mrs|rndr|[gs]et$)");
  return Plain.match(Mnemonic);
}

/// The lanes in `v1.4s` or `$1.16b`; 0 for any other operand.
unsigned arrangedLanes(const AsmOperand &Operand) {
  unsigned Lanes = 0;
  StringRef Arrangement = Operand.Text.split('.').second;
  return Arrangement.consumeInteger(10, Lanes) ? 0 : Lanes;
}

/// `fmla` of `llvm.aarch64.sve.fmla.u.nxv4f32`.
StringRef mnemonicOf(const IntrinsicInst &Call) {
  SmallVector<StringRef, 6> Parts;
  Call.getCalledFunction()->getName().split(Parts, '.');
  return Parts.size() > 3 ? Parts[3] : "";
}

bool isData(const Value *Operand) {
  return Operand->getType()->isVectorTy() &&
         !Operand->getType()->isIntOrIntVectorTy(1);
}

} // namespace

bool addArithmetic(const IntrinsicInst &Call, Work &Work) {
  const Operation *Known = operationOf(mnemonicOf(Call));
  auto Operands = reverse(Call.args());
  auto Last = find_if(Operands, isData);
  if (!Known || Work.Bits == 0)
    return Known && Call.doesNotAccessMemory();
  if (Last == Operands.end()) {
    Work.Flops += Call.getType()->isFloatingPointTy() ? Known->Ops : 0;
    return true;
  }
  auto *Vector = cast<VectorType>((*Last)->getType());
  (Vector->isFPOrFPVectorTy() ? Work.Flops : Work.IntOps) +=
      uint64_t{Known->Ops} * Vector->getElementCount().getKnownMinValue();
  return true;
}

bool hasNoArithmetic(const IntrinsicInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  Name.consume_front("llvm.aarch64.");
  return isPlainOnArm(Name.split('.').first) ||
         (!Name.starts_with("sme.") && isPlainOnArm(mnemonicOf(Call)));
}

bool addAssembly(const AsmInstruction &Parsed, Work &Work) {
  if (any_of(Parsed.Operands,
             [](const AsmOperand &Operand) { return Operand.Text == "sp"; }))
    return false;
  StringRef Mnemonic = Parsed.Mnemonic;
  if (isPlainOnArm(Mnemonic)) {
    Work.BytesUnknown |=
        Mnemonic.starts_with("ld") || Mnemonic.starts_with("st");
    return true;
  }
  // The widening multiply-adds take half of the lanes that they name.
  const Operation *Known = operationOf(Mnemonic);
  if (!Known || Parsed.Operands.size() < 2 || Mnemonic.contains("mlal") ||
      Mnemonic.contains("mlsl"))
    return false;
  unsigned Lanes = arrangedLanes(Parsed.Operands[1]);
  // The lanes of a scalable vector, `z1.s`, depend on the CPU.
  if (Lanes == 0 && Parsed.Operands[1].Text.contains('.'))
    return false;
  if (Mnemonic.starts_with("f") || Mnemonic.starts_with("bf"))
    Work.Flops += uint64_t{Known->Ops} * std::max(Lanes, 1U);
  else
    Work.IntOps += uint64_t{Known->Ops} * Lanes;
  if (Lanes > 1) {
    Work.Lanes = std::max(Work.Lanes, Lanes);
    Work.Bits += facts::LeastVectorBits;
  }
  return true;
}

std::optional<Access> access(const IntrinsicInst &Call) {
  StringRef Name = mnemonicOf(Call);
  const Use *Pointer = find_if(Call.args(), [](const Use &Arg) {
    return Arg->getType()->isPointerTy();
  });
  SmallVector<Type *, 4> Moved;
  if (Name.starts_with("st"))
    for (const Use *Argument = Call.arg_begin(); Argument < Pointer; ++Argument)
      Moved.append(isData(*Argument), (*Argument)->getType());
  else if (Name.starts_with("ld") && Call.getType()->isStructTy())
    append_range(Moved, Call.getType()->subtypes());
  else if (Name.starts_with("ld"))
    Moved = {Call.getType()};
  if (Pointer == Call.arg_end() || Moved.empty() || !Moved[0]->isVectorTy())
    return std::nullopt;
  // These move one element for each register.
  bool Single = Name.ends_with("lane") || Name.ends_with("r");
  uint64_t Bytes =
      Call.getModule()
          ->getDataLayout()
          .getTypeStoreSize(Single ? Moved[0]->getScalarType() : Moved[0])
          .getKnownMinValue();
  return Access{*Pointer, Moved.size() * Bytes,
                any_of(make_range(Pointer, Call.arg_end()), isData)};
}

unsigned vectorBits(StringRef Features) {
  return Features.contains("+sve") ? 0 : facts::LeastVectorBits;
}

} // namespace loopreport::aarch64
