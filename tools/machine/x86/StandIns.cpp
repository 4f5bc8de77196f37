//===- StandIns.cpp - Typical x86 instructions ----------------------------===//

#include "tools/machine/x86/StandIns.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace loopreport::machine::x86 {

std::string standInName(Operation Does, unsigned LaneBits, unsigned Bits,
                        bool Stores) {
  StringRef Width = Bits > 256 ? "Z" : "Y";
  if (Bits <= 128)
    Width = "";
  std::string Type = Bits > LaneBits ? "P" : "S";
  Type += LaneBits == 64 ? "D" : "S";
  auto Floating = [&](StringRef Stem, StringRef Operands) {
    return (Stem + Type + Width + Operands).str();
  };
  switch (Does) {
  case Operation::Move:
    return Floating(Bits > LaneBits ? "VMOVU" : "VMOV", Stores ? "mr" : "rm");
  case Operation::FpAdd:
  case Operation::FpOther:
  case Operation::FpConversion:
  case Operation::Compare:
  case Operation::MinMax:
    return Floating("VADD", "rr");
  case Operation::FpMultiply:
  case Operation::FpReciprocal:
    return Floating("VMUL", "rr");
  case Operation::Fma:
    return Floating("VFMADD231", "r");
  case Operation::FpDivide:
    return Floating("VDIV", "rr");
  case Operation::FpSquareRoot:
    return Floating("VSQRT", "r");
  case Operation::IntegerAdd:
  case Operation::IntegerOther:
  case Operation::Logic:
  case Operation::Select:
    return ("VPADDD" + Width + "rr").str();
  case Operation::IntegerMultiply:
    return ("VPMULLD" + Width + "rr").str();
  case Operation::DotProduct:
    return ("VPMADDWD" + Width + "rr").str();
  default:
    return "";
  }
}

} // namespace loopreport::machine::x86
