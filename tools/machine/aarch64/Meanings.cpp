//===- Meanings.cpp - What an AArch64 instruction does --------------------===//

#include "tools/machine/aarch64/Meanings.h"

#include "tools/machine/Families.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::machine::aarch64 {
namespace {

using enum Operation;
using Kind = Operand::Kind;

constexpr StringLiteral Atomics =
    "cas swp ldadd ldclr ldeor ldset ldsmax ldsmin "
    "ldumax ldumin stadd stclr steor stset";

constexpr Family Generals[] = {
    {Nop, "nop bti pac aut xpac hint"},
    {Pause, "yield isb wfe"},
    {CompareAndSwap, "cas stxr stlxr stxp stlxp"},
    {Other, Atomics},
    {Other, "prf mrs msr dmb dsb svc ptrue pfalse"},
    {Move, "mov adr ld st sxt uxt cntb cnth cntw cntd rdvl"},
    {Compare, "cmp cmn tst ccmp ccmn while ptest"},
    {Select, "csel csinc csinv csneg cset cinc cinv cneg"},
    {IntegerAdd, "add sub adc sbc neg inc dec"},
    {IntegerMultiply, "mul mneg madd msub smul umul smadd umadd smsub umsub"},
    {IntegerDivide, "sdiv udiv"},
    {Logic, "and orr orn eor eon bic mvn"}};

constexpr Family Vectors[] = {
    {Matrix, "fmopa fmops bfmopa smopa umopa"},
    {Move, "ld st mov fmov mvni"},
    {Shuffle,
     "dup ins umov smov ext zip uzp trn tbl tbx rev splice compact last "
     "clast xtn sqxtn uqxtn sqxtun sxtl uxtl sunpk uunpk"},
    {Select, "bsl bit bif sel fcsel"},
    {Logic, "and orr orn eor bic mvn not fneg fabs"},
    {Compare, "fcmp fccmp"},
    {DotProduct, "sdot udot usdot sudot bfdot smmla ummla usmmla bfmmla"},
    {Fma,
     "fmla fmls fmad fmsb fmsub fnmad fnms fnml fcmla frecps frsqrts bfmlal"},
    {FpAdd, "fadd fsub fabd fcadd"},
    {FpMultiply, "fmul fnmul"},
    {FpDivide, "fdiv"},
    {FpSquareRoot, "fsqrt"},
    {FpReciprocal, "frecpe frsqrte"},
    {MinMax, "fmax fmin smax smin umax umin"},
    {FpOther, "f scvtf ucvtf bfcvt"},
    {IntegerAdd, "add sub sadd uadd ssub usub sadalp uadalp sqadd uqadd sqsub "
                 "uqsub inc dec"},
    {IntegerMultiply,
     "mul mla mls mad msb smul umul smlal umlal smlsl umlsl sqdm sqrdm pmul"},
    {IntegerDivide, "sdiv udiv"}};

bool isVector(const Operand &Operand) { return Operand.Type == Kind::Vector; }

/// What one register of a load or store moves.
uint16_t bytesMoved(StringRef Mnemonic, const Operand &Data) {
  uint8_t Element = bitsOf(Mnemonic.back());
  if (Data.Type == Kind::General)
    return (StringRef("bhw").contains(Mnemonic.back()) ? Element : Data.Bits) /
           8;
  if (!Data.Scalable)
    return (isDigit(Mnemonic[2]) && Mnemonic.ends_with("r") ? Data.LaneBits
                                                            : Data.Bits) /
           8;
  if (Mnemonic.starts_with("ld1r"))
    return Mnemonic.starts_with("ld1rq") ? 16 : Element / 8;
  return Element && Data.LaneBits ? Data.Bits / Data.LaneBits * Element / 8
                                  : Data.Bits / 8;
}

void readMemory(Instruction &I, StringRef Mnemonic, const Operands &Parsed,
                unsigned ScalableBits) {
  const auto *At = find_if(Parsed, [](const Operand &Operand) {
    return Operand.Type == Kind::Address;
  });
  bool IsLiteral =
      Mnemonic.starts_with("ldr") && Parsed.back().Type == Kind::Number;
  if (At == Parsed.end() && !IsLiteral)
    return;
  MemoryOperand &Memory = I.Memory.emplace();
  bool IsAtomic = startsAsOneOf(Mnemonic, Atomics);
  Memory.Loads = IsAtomic || Mnemonic.starts_with("ld");
  Memory.Stores = IsAtomic || Mnemonic.starts_with("st");
  // An exclusive store first names a register for its outcome.
  const Operand &Data = Parsed[I.Does == CompareAndSwap && !IsAtomic];
  bool IsPair = isOneOf(Mnemonic, "ldp stp ldnp stnp ldpsw");
  if (Data.Type == Kind::Predicate)
    Memory.Bytes = ScalableBits / 64;
  else if (Memory.Loads || Memory.Stores)
    Memory.Bytes = bytesMoved(Mnemonic, Data) * (IsPair ? 2 : Data.Count);
  if (IsPair && Data.Type == Kind::General)
    I.Paired = Parsed[1].Named;
  if (At == Parsed.end()) {
    Memory.Offset = Parsed.back().Number;
    return;
  }

  Operands Parts = parseOperands(At->Text.trim("[]!"), ScalableBits);
  Memory.Base = Parts[0].Named;
  for (const Operand &Operand : drop_begin(Parts))
    if (Operand.Type == Kind::Number)
      Memory.Offset = Operand.Number;
    else if (Operand.Text == "mul vl")
      Memory.Offset *= Memory.Bytes / Data.Count;
    else if (Operand.Type == Kind::Word)
      Memory.Scale = 1 << Operand.Number;
    else
      Memory.Index = Operand.Named;
  if (Memory.Base >= FirstVector)
    std::swap(Memory.Base, Memory.Index);
  if (Memory.Index >= FirstVector && I.Does == Move) {
    I.Does = Memory.Loads ? Gather : Scatter;
    Memory.Bytes = bitsOf(Mnemonic.back()) / 8;
  }

  if (At->Text.ends_with("!"))
    I.BaseStep = {NoReg, Memory.Offset};
  else if (At + 1 != Parsed.end())
    I.BaseStep = {At[1].Named, At[1].Number};
  if (Memory.Base == StackPointer && I.BaseStep)
    I.StackMove = std::exchange(I.BaseStep, std::nullopt)->Constant;
}

Operation vectorOperation(StringRef Mnemonic, const Operands &Operands) {
  Operation Operation = lookUp(Vectors, Mnemonic, IntegerOther);
  if (isOneOf(Mnemonic, "fcvt fcvtl fcvtl2 fcvtn fcvtn2") &&
      none_of(Operands,
              [](const Operand &Operand) { return Operand.LaneBits == 16; }))
    return FpConversion;
  if (Operation != Move)
    return Operation;
  if (Operands.size() == 2 && Operands[1].Type == Kind::Number &&
      Mnemonic.starts_with("mov") && !Operands[1].Number)
    return Zero;
  if (Mnemonic == "mov" && Operands.size() == 3 &&
      Operands[1].Type == Kind::Predicate)
    return Select;
  bool Spreads = Mnemonic == "mov" && Operands[0].Scalable &&
                 !Operands[1].Scalable && Operands[1].Type != Kind::Number;
  return Spreads || any_of(Operands, std::mem_fn(&Operand::PicksLane)) ? Shuffle
                                                                       : Move;
}

void readVector(Instruction &I, StringRef Mnemonic, const Operands &Operands,
                unsigned ScalableBits) {
  I.Vector = true;
  I.Does = vectorOperation(Mnemonic, Operands);
  for (const Operand &Operand : make_filter_range(Operands, isVector)) {
    I.Packed |= Operand.isPacked() || (Operand.PicksLane && I.Does == Shuffle);
    I.Bits = std::max(I.Bits, Operand.Bits);
    // A dot product goes by its inputs.
    I.LaneBits = I.Does == DotProduct ? Operand.LaneBits
                                      : std::max(I.LaneBits, Operand.LaneBits);
    if (Operand.Scalable && ScalableBits > 128)
      I.NeedsBits = ScalableBits;
  }
  // It adds its lanes one by one.
  if (Mnemonic == "fadda") {
    I.Packed = false;
    I.Bits = I.LaneBits;
  }
  I.Floating = startsAsOneOf(Mnemonic, "f bf scvtf ucvtf") ||
               (I.Does == Move && !I.Packed && I.LaneBits >= 32);
  if (I.Does == Logic && !I.Floating)
    I.LaneBits = 0;
}

} // namespace

void readMeaning(Instruction &I, StringRef Mnemonic, const Operands &Operands,
                 unsigned ScalableBits) {
  if (any_of(Operands, isVector)) {
    readVector(I, Mnemonic, Operands, ScalableBits);
  } else {
    I.Does =
        I.Goes == Flow::Next ? lookUp(Generals, Mnemonic, IntegerOther) : Other;
    I.Bits = I.LaneBits =
        !Operands.empty() && Operands[0].Bits ? Operands[0].Bits : 64;
  }
  if (Operands.empty())
    return;
  readMemory(I, Mnemonic, Operands, ScalableBits);
  if (I.Memory && I.Memory->Bytes && !I.Vector)
    I.Bits = I.LaneBits = std::min(64, 8 * I.Memory->Bytes);

  if (isOneOf(Mnemonic,
              "fmadd fmsub fnmadd fnmsub fmad fmsb fnmad fnmsb mad msb "
              "madd msub smaddl umaddl smsubl umsubl"))
    I.Addend = Operands.back().Named;
  else if (I.Does == Fma || I.Does == DotProduct)
    I.Addend = Operands.front().Named;
}

std::string standInName(Operation Operation, unsigned LaneBits, unsigned Bits,
                        bool Stores) {
  bool Double = LaneBits == 64;
  bool Scalable = Bits > 128;
  StringRef Size = Double ? "D" : "S";
  auto Floating = [&](StringRef Stem, StringRef OfScalar,
                      StringRef OfScalable) {
    if (Bits <= LaneBits)
      return (Stem + Size + OfScalar).str();
    return Scalable ? (Stem + OfScalable + Size).str()
                    : (Stem + (Double ? "v2f64" : "v4f32")).str();
  };
  switch (Operation) {
  case Move:
    if (Scalable)
      return Stores ? "ST1W_IMM" : "LD1W_IMM";
    return (Twine(Stores ? "STR" : "LDR") + (Bits > LaneBits ? "Q" : Size) +
            "ui")
        .str();
  case FpAdd:
  case FpOther:
  case FpConversion:
  case Compare:
  case MinMax:
    return Floating("FADD", "rr", "_ZZZ_");
  case FpMultiply:
  case FpReciprocal:
    return Floating("FMUL", "rr", "_ZZZ_");
  case Fma:
    return Floating(Bits <= LaneBits ? "FMADD" : "FMLA", "rrr", "_ZPmZZ_");
  case FpDivide:
    return Floating("FDIV", "rr", "_ZPmZ_");
  case FpSquareRoot:
    return Floating("FSQRT", "r", "_ZPmZ_");
  case IntegerAdd:
  case IntegerOther:
  case Logic:
  case Select:
    return Scalable ? "ADD_ZZZ_S" : "ADDv4i32";
  case IntegerMultiply:
    return Scalable ? "MUL_ZPmZ_S" : "MULv4i32";
  case DotProduct:
    return Scalable ? "SDOT_ZZZ_S" : "SDOTv16i8";
  default:
    return "";
  }
}

} // namespace loopreport::machine::aarch64
