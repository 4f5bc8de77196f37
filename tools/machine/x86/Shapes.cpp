//===- Shapes.cpp - An instruction's kinds of operand ---------------------===//

#include "tools/machine/x86/Shapes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::machine::x86 {
namespace {

std::string kindOf(StringRef Operand) {
  bool IsRegister = Operand.ltrim('*').starts_with("%");
  Operand = Operand.ltrim("*%");
  if (Operand.starts_with("st("))
    return "ST";
  if (Operand.find_first_of("([:") != StringRef::npos)
    return "MEM";
  if (!IsRegister && !isAlpha(Operand.front()))
    return "IMM";
  StringRef Bank = Operand.take_while(isAlpha);
  if (Bank == "k")
    return "MASK";
  return Bank.ends_with("mm") || Bank == "st" ? Bank.upper() : "GPR";
}

} // namespace

std::string shapeOf(StringRef Printed, bool HasTarget) {
  SmallVector<StringRef, 2> Words;
  do {
    StringRef Word;
    std::tie(Word, Printed) = Printed.split(' ');
    if (!Word.starts_with("{"))
      Words.push_back(Word);
  } while (!Printed.empty() &&
           (Words.empty() || Words.back() == "lock" ||
            Words.back() == "notrack" || Words.back().starts_with("rep")));
  std::string Shape = join(Words, "_");
  if (HasTarget)
    return Shape + "_LABEL";
  // The commas within an address have no space after them.
  for (StringRef Operand : split(Printed.split(" #").first, ", "))
    if (!Operand.empty() && !Operand.starts_with("{"))
      Shape += "_" + kindOf(Operand);
  return Shape;
}

} // namespace loopreport::machine::x86
