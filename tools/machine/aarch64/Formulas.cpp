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

/// Adds Times of Of[At], and of the shift or extension that may follow it.
void addTerm(Formula &To, const Operands &Of, size_t At, int64_t Times) {
  StringRef How =
      At + 1 < Of.size() && Of[At + 1].Is == Kind::Word ? Of[At + 1].Text : "";
  if (startsAsOneOf(How, "lsr asr ror"))
    To.Is = Unknown;
  if (!How.empty())
    Times *= power(Of[At + 1].Number);
  To.Constant +=
      static_cast<int64_t>(static_cast<uint64_t>(Of[At].Number) * Times);
  if (Of[At].Named)
    To.Terms[To.Terms[0].Of != NoReg] = {Of[At].Named, Times,
                                         How.starts_with("sxt")};
}

/// `cntw x0, all, mul #2` and its kin.
Formula ofLanes(StringRef Mnemonic, const Operands &Of, unsigned ScalableBits) {
  Reg Into = Of[0].Named;
  if (Of.size() > 1 && Of[1].Text != "all")
    return {Unknown, Into};
  int64_t Lanes = ScalableBits / bitsOf(Mnemonic.back()) *
                  (Of.size() > 2 ? Of[2].Number : 1);
  if (Mnemonic.starts_with("cnt"))
    return {Sum, Into, {}, Lanes};
  return {
      Sum, Into, {{{Into}, {}}}, Mnemonic.starts_with("inc") ? Lanes : -Lanes};
}

} // namespace

Formula formulaOf(const Instruction &I, StringRef Mnemonic, const Operands &Of,
                  unsigned ScalableBits) {
  if (Of.empty() || Of[0].Is != Kind::General || I.Goes != Flow::Next)
    return {};
  Formula Made{Sum, Of[0].Named};
  if (I.Memory && I.Does != Operation::Move)
    return {};
  if (I.Memory) {
    Made.Terms[0] = {I.loads() ? InMemory : Of[0].Named, 1,
                     Mnemonic.starts_with("ldrs")};
    Made.Into = I.loads() ? Made.Into : InMemory;
    return Made;
  }
  if (isOneOf(Mnemonic,
              "cntb cnth cntw cntd incb inch incw incd decb dech decw decd"))
    return ofLanes(Mnemonic, Of, ScalableBits);
  if (Of.size() < 2)
    return {Unknown, Made.Into};

  const Operand &Last = Of.back();
  bool ByConstant = Last.Is == Kind::Number;
  if (Mnemonic == "cmp") {
    Made.Into = Flags;
    addTerm(Made, Of, 0, 1);
    addTerm(Made, Of, 1, -1);
  } else if (isOneOf(Mnemonic,
                     "mov adr adrp sxtw sxth sxtb uxth uxtb neg negs mvn")) {
    addTerm(Made, Of, 1, startsAsOneOf(Mnemonic, "neg mvn") ? -1 : 1);
    Made.Constant -= Mnemonic == "mvn";
  } else if (isOneOf(Mnemonic, "add adds sub subs") ||
             (Mnemonic == "orr" && ByConstant && isOrForAdd(Last.Number))) {
    addTerm(Made, Of, 1, 1);
    addTerm(Made, Of, 2, Mnemonic.starts_with("sub") ? -1 : 1);
  } else if (isOneOf(Mnemonic, "addvl addpl rdvl")) {
    Made.Terms[0] = {Of.size() > 2 ? Of[1].Named : NoReg};
    Made.Constant =
        Last.Number * (ScalableBits / (Mnemonic == "addpl" ? 64 : 8));
  } else if (isOneOf(Mnemonic, "lsl ubfiz sbfiz") && ByConstant) {
    Made.Terms[0] = {Of[1].Named, power(Of[2].Number)};
  } else if (isOneOf(Mnemonic, "lsr asr") && ByConstant) {
    return {ShiftRight, Made.Into, {{{Of[1].Named}, {}}}, Last.Number};
  } else if (Mnemonic == "eor" && Of.size() == 3) {
    return {Flip, Made.Into, {{{Of[1].Named}, {Last.Named}}}, Last.Number};
  } else if (isOneOf(Mnemonic, "lsl mul smull umull madd smaddl umaddl")) {
    return {Product, Made.Into, {{{Of[1].Named}, {Of[2].Named}}}};
  } else {
    Made.Is = Unknown;
  }
  return Made;
}

} // namespace loopreport::machine::aarch64
