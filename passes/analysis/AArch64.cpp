//===- AArch64.cpp - What NEON's and SVE's intrinsics do ------------------===//
//
// Clang turns most of <arm_neon.h> into plain IR, and little of <arm_sve.h>.
//
//===----------------------------------------------------------------------===//

#include "passes/analysis/AArch64.h"

#include "passes/facts/Facts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace loopreport::aarch64 {
namespace {

struct Operation {
  /// Separated by spaces.
  StringLiteral Mnemonics;
  /// For each lane of its last vector operand.
  unsigned Ops;
};

constexpr Operation Operations[] = {
    {"smmla ummla usmmla bfmmla", 4},
    {"fmla fmls fmad fmsb fnmla fnmls fnmad fnmsb bfdot fcmla vcmla mla mls "
     "mad "
     "msb sdot udot usdot sudot",
     2},
    {"fadd fsub fsubr fmul fmulx fdiv fdivr fsqrt fabd faddp faddv fadda "
     "frecpe "
     "frsqrte fmlal fmlal2 fmlsl fmlsl2 add sub subr mul sdiv udiv addp smull "
     "umull sqadd uqadd sqsub uqsub sabd uabd saddlp uaddlp saddv uaddv saddlv "
     "uaddlv sqdmulh sqrdmulh",
     1}};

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

void addArithmetic(const IntrinsicInst &Call, Work &Done) {
  const auto *Known = find_if(Operations, [&](const Operation &Each) {
    return is_contained(split(Each.Mnemonics, ' '), mnemonicOf(Call));
  });
  auto Operands = reverse(Call.args());
  auto Last = find_if(Operands, isData);
  if (Known == std::end(Operations) || Last == Operands.end())
    return;
  auto *Of = cast<VectorType>((*Last)->getType());
  (Of->isFPOrFPVectorTy() ? Done.Flops : Done.IntOps) +=
      uint64_t{Known->Ops} * Of->getElementCount().getKnownMinValue();
}

std::optional<Access> access(const IntrinsicInst &Call) {
  StringRef Name = mnemonicOf(Call);
  const Use *Pointer = find_if(Call.args(), [](const Use &Arg) {
    return Arg->getType()->isPointerTy();
  });
  SmallVector<Type *, 4> Moved;
  if (Name.starts_with("st"))
    for (const Use *Each = Call.arg_begin(); Each < Pointer; ++Each)
      Moved.append(isData(*Each), (*Each)->getType());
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
