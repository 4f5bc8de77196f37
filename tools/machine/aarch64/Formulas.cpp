//===- Formulas.cpp - The integers that AArch64 computes ------------------===//

#include "tools/machine/aarch64/Formulas.h"

#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::machine::aarch64 {
namespace {

using enum Formula::Kind;
using Kind = Operand::Kind;

int64_t power(int64_t Exponent) {
  return static_cast<int64_t>(uint64_t{1} << (Exponent & 63));
}

/// Adds Times of Operands[At], and of the shift or extension that may follow
/// it.
void addTerm(Formula &To, const Operands &Operands, size_t At, int64_t Times) {
  StringRef How =
      At + 1 < Operands.size() && Operands[At + 1].Type == Kind::Word
          ? Operands[At + 1].Text
          : "";
  if (startsAsOneOf(How, "lsr asr ror"))
    To.Type = Unknown;
  if (!How.empty())
    Times *= power(Operands[At + 1].Number);
  To.Constant +=
      static_cast<int64_t>(static_cast<uint64_t>(Operands[At].Number) * Times);
  if (Operands[At].Named)
    To.Terms[To.Terms[0].Register != NoReg] = {Operands[At].Named, Times,
                                               How.starts_with("sxt")};
}

/// `cntw x0, all, mul #2` and its kin.
Formula ofLanes(StringRef Mnemonic, const Operands &Operands,
                unsigned ScalableBits) {
  Reg Reg = Operands[0].Named;
  if (Operands.size() > 1 && Operands[1].Text != "all")
    return {Unknown, Reg};
  int64_t Lanes = ScalableBits / bitsOf(Mnemonic.back()) *
                  (Operands.size() > 2 ? Operands[2].Number : 1);
  if (Mnemonic.starts_with("cnt"))
    return {Sum, Reg, {}, Lanes};
  return {
      Sum, Reg, {{{Reg}, {}}}, Mnemonic.starts_with("inc") ? Lanes : -Lanes};
}

} // namespace

Formula formulaOf(const Instruction &I, StringRef Mnemonic,
                  const Operands &Operands, unsigned ScalableBits) {
  if (Operands.empty() || Operands[0].Type != Kind::General ||
      I.Goes != Flow::Next)
    return {};
  Formula Formula{Sum, Operands[0].Named};
  if (I.Memory && I.Does != Operation::Move)
    return {};
  if (I.Memory) {
    Formula.Terms[0] = {I.loads() ? InMemory : Operands[0].Named, 1,
                        Mnemonic.starts_with("ldrs")};
    Formula.Into = I.loads() ? Formula.Into : InMemory;
    return Formula;
  }
  if (isOneOf(Mnemonic,
              "cntb cnth cntw cntd incb inch incw incd decb dech decw decd"))
    return ofLanes(Mnemonic, Operands, ScalableBits);
  if (Operands.size() < 2)
    return {Unknown, Formula.Into};

  const Operand &Last = Operands.back();
  bool ByConstant = Last.Type == Kind::Number;
  if (Mnemonic == "cmp") {
    Formula.Into = Flags;
    addTerm(Formula, Operands, 0, 1);
    addTerm(Formula, Operands, 1, -1);
  } else if (isOneOf(Mnemonic,
                     "mov adr adrp sxtw sxth sxtb uxth uxtb neg negs mvn")) {
    addTerm(Formula, Operands, 1, startsAsOneOf(Mnemonic, "neg mvn") ? -1 : 1);
    Formula.Constant -= Mnemonic == "mvn";
  } else if (isOneOf(Mnemonic, "add adds sub subs") ||
             (Mnemonic == "orr" && ByConstant && isOrForAdd(Last.Number))) {
    addTerm(Formula, Operands, 1, 1);
    addTerm(Formula, Operands, 2, Mnemonic.starts_with("sub") ? -1 : 1);
  } else if (isOneOf(Mnemonic, "addvl addpl rdvl")) {
    Formula.Terms[0] = {Operands.size() > 2 ? Operands[1].Named : NoReg};
    Formula.Constant =
        Last.Number * (ScalableBits / (Mnemonic == "addpl" ? 64 : 8));
  } else if (isOneOf(Mnemonic, "lsl ubfiz sbfiz") && ByConstant) {
    Formula.Terms[0] = {Operands[1].Named, power(Operands[2].Number)};
  } else if (isOneOf(Mnemonic, "lsr asr") && ByConstant) {
    return {ShiftRight, Formula.Into, {{{Operands[1].Named}, {}}}, Last.Number};
  } else if (Mnemonic == "eor" && Operands.size() == 3) {
    return {
        Flip, Formula.Into, {{{Operands[1].Named}, {Last.Named}}}, Last.Number};
  } else if (isOneOf(Mnemonic, "lsl mul smull umull madd smaddl umaddl")) {
    return {
        Product, Formula.Into, {{{Operands[1].Named}, {Operands[2].Named}}}};
  } else {
    Formula.Type = Unknown;
  }
  return Formula;
}

} // namespace loopreport::machine::aarch64
