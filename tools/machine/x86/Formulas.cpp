//===- Formulas.cpp - The integers that x86 computes ----------------------===//

#include "tools/machine/x86/Formulas.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace loopreport::machine::x86 {
namespace {

Formula sum(Reg Reg, Source A, int64_t TimesA, Source B = {},
            int64_t TimesB = 1) {
  auto Constant = static_cast<uint64_t>(A.Constant) * TimesA +
                  static_cast<uint64_t>(B.Constant) * TimesB;
  return {Formula::Kind::Sum,
          Reg,
          {{{A.From, TimesA}, {B.From, TimesB}}},
          static_cast<int64_t>(Constant)};
}

} // namespace

Arithmetic arithmeticOf(StringRef Mnemonic) {
  using enum Arithmetic;
  if (is_contained(
          {"mov", "movabs", "movzx", "movsx", "movsxd", "cdqe", "cwde"},
          Mnemonic))
    return Copy;
  return StringSwitch<Arithmetic>(Mnemonic)
      .Case("add", Add)
      .Case("sub", Subtract)
      .Case("inc", Increment)
      .Case("dec", Decrement)
      .Case("neg", Negate)
      .Case("not", Not)
      .Case("xor", Xor)
      .Case("or", Or)
      .Case("imul", Multiply)
      .Case("shl", ShiftLeft)
      .Case("shlx", ShiftLeft)
      .Case("shr", ShiftRight)
      .Case("sar", ShiftRight)
      .Default(None);
}

Formula formulaOf(Arithmetic Does, Reg Reg, ArrayRef<Source> Sources) {
  Formula Unknown{Formula::Kind::Unknown, Reg};
  if (Sources.empty())
    return Unknown;
  Source A = Sources.front();
  Source B = Sources.size() > 1 ? Sources[1] : Source{NoReg, 1};
  Formula Product{Formula::Kind::Product, Reg, {{{A.From}, {B.From}}}};
  switch (Does) {
  case Arithmetic::None:
    return Unknown;
  case Arithmetic::Copy:
    return sum(Reg, Sources.back(), 1);
  case Arithmetic::Add:
  case Arithmetic::Increment:
    return sum(Reg, A, 1, B, 1);
  case Arithmetic::Subtract:
  case Arithmetic::Decrement:
    return sum(Reg, A, 1, B, -1);
  case Arithmetic::Negate:
    return sum(Reg, A, -1);
  case Arithmetic::Not:
    return sum(Reg, A, -1, {NoReg, -1});
  case Arithmetic::Xor:
    return {Formula::Kind::Flip, Reg, {{{A.From}, {B.From}}}, B.Constant};
  case Arithmetic::Or:
    return !B.From && isOrForAdd(B.Constant) ? sum(Reg, A, 1, B, 1) : Unknown;
  case Arithmetic::Multiply:
    return B.From ? Product : sum(Reg, A, B.Constant);
  case Arithmetic::ShiftLeft:
    return B.From ? Product
                  : sum(Reg, A,
                        static_cast<int64_t>(uint64_t{1} << (B.Constant & 63)));
  case Arithmetic::ShiftRight:
    return B.From ? Unknown
                  : Formula{Formula::Kind::ShiftRight,
                            Reg,
                            {{{A.From}, {}}},
                            B.Constant & 63};
  }
  return Unknown;
}

} // namespace loopreport::machine::x86
