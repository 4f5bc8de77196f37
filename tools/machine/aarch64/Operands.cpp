//===- Operands.cpp - An instruction, as it is printed --------------------===//

#include "tools/machine/aarch64/Operands.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::machine::aarch64 {
namespace {

constexpr unsigned FrameNumber = 29;
constexpr unsigned LinkNumber = 30;
constexpr unsigned VectorRegisters = 32;

int64_t numberIn(StringRef Text) {
  int64_t Signed = 0;
  uint64_t Unsigned = 0;
  if (!Text.getAsInteger(0, Signed))
    return Signed;
  return Text.getAsInteger(0, Unsigned) ? 0 : static_cast<int64_t>(Unsigned);
}

/// `v1.4s`, `v1.s[2]`, `z1.d`, `d1`, or a list of them in braces.
void readVector(Operand &Into, StringRef First, unsigned ScalableBits) {
  StringRef Text = Into.Text;
  StringRef Arrangement = Text.split('.').second;
  unsigned Lanes = 1;
  Arrangement.consumeInteger(10, Lanes);
  Into.Type = Operand::Kind::Vector;
  Into.Scalable = First[0] == 'z';
  Into.PicksLane = Text.ends_with("]");
  Into.LaneBits = bitsOf(Arrangement.empty() ? First[0] : Arrangement[0]);
  Into.Bits =
      Into.Scalable && !Into.PicksLane ? ScalableBits : Lanes * Into.LaneBits;
  if (Into.LaneBits == 128)
    Into.LaneBits = 0;
  Into.Count = 1 + Text.count(',');
  if (StringRef Last = Text.split("- ").second; !Last.empty())
    Into.Count += (registerNamed(Last.take_while(isAlnum)) - Into.Named +
                   VectorRegisters) %
                  VectorRegisters;
}

Operand parse(StringRef Text, unsigned ScalableBits) {
  using enum Operand::Kind;
  Operand Operand;
  Operand.Text = Text;
  StringRef First = Text.ltrim("{ ").take_while(isAlnum);
  Operand.Named = registerNamed(First);
  if (Text.starts_with("[")) {
    Operand.Type = Address;
  } else if (Text.starts_with("#") || isDigit(Text.front())) {
    Operand.Type = Number;
    Operand.Number = numberIn(Text.ltrim('#'));
  } else if (Operand.Named >= FirstPredicate) {
    Operand.Type = Predicate;
  } else if (Operand.Named >= FirstVector) {
    readVector(Operand, First, ScalableBits);
  } else if (Operand.Named || First.ends_with("zr")) {
    Operand.Type = General;
    Operand.Bits = Operand.LaneBits = First[0] == 'w' ? 32 : 64;
  } else {
    Operand.Number = numberIn(Text.split('#').second);
  }
  return Operand;
}

} // namespace

uint8_t bitsOf(char Letter) {
  size_t At = StringRef("bhsdq").find(Letter == 'w' ? 's' : Letter);
  return At == StringRef::npos ? 0 : 8 << At;
}

Reg registerNamed(StringRef Name) {
  std::string Lower = Name.lower();
  if (Lower == "sp" || Lower == "wsp")
    return StackPointer;
  if (Lower == "nzcv")
    return Flags;
  unsigned Number = Lower == "fp" ? FrameNumber : LinkNumber;
  bool Special = Lower == "fp" || Lower == "lr";
  if (!Special &&
      (Name.size() < 2 || !to_integer(Name.drop_front(), Number, 10) ||
       Number >= VectorRegisters))
    return NoReg;
  if (Special || Lower[0] == 'x' || Lower[0] == 'w')
    return Number == FrameNumber  ? FramePointer
           : Number >= LinkNumber ? LastGeneral
                                  : FramePointer + 1 + Number;
  if (Lower[0] == 'p' && Number < 16)
    return FirstPredicate + Number;
  return StringRef("bhsdqvz").contains(Lower[0]) ? FirstVector + Number : NoReg;
}

Operands parseOperands(StringRef Text, unsigned ScalableBits) {
  Operands All;
  int Depth = 0;
  size_t Start = 0;
  for (size_t At = 0; At <= Text.size(); ++At) {
    char Next = At < Text.size() ? Text[At] : ',';
    Depth += (Next == '[' || Next == '{') - (Next == ']' || Next == '}');
    if (Next != ',' || Depth != 0)
      continue;
    if (StringRef One = Text.slice(Start, At).trim(); !One.empty())
      All.push_back(parse(One, ScalableBits));
    Start = At + 1;
  }
  return All;
}

} // namespace loopreport::machine::aarch64
