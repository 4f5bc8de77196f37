//===- FlagsInEffect.cpp - The flags of a loop ----------------------------===//

#include "tools/diagnose/FlagsInEffect.h"

#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

bool turnsOn(StringRef Given, StringRef Flag) {
  if (Given == Flag || (Given == "-fveclib" && Flag.starts_with("-fveclib=")))
    return true;
  if (Given == "-Ofast")
    return turnsOn("-ffast-math", Flag);
  if (Given == "-ffast-math")
    return isOneOf(Flag, "-fno-math-errno -ffinite-math-only "
                         "-fcx-limited-range") ||
           turnsOn("-funsafe-math-optimizations", Flag);
  if (Given == "-funsafe-math-optimizations")
    return isOneOf(Flag, "-fassociative-math -freciprocal-math "
                         "-fno-signed-zeros -fno-trapping-math");
  return Given == "-fopenmp" && Flag == "-fopenmp-simd";
}

/// `-fmath-errno` for `-fno-math-errno`, and the reverse.
std::string oppositeOf(StringRef Flag) {
  return Flag.consume_front("-fno-") ? "-f" + Flag.str()
                                     : "-fno-" + Flag.substr(2).str();
}

bool isInEffect(const RuleContext &C, StringRef Flag) {
  if (Flag == "-O3")
    return C.Loop.OptLevel == "O3" || C.Loop.OptLevel == "Ofast";
  bool On = C.Dialect.isFortran() && Flag == "-fno-math-errno";
  for (StringRef Given : split(C.Loop.Flags, ' '))
    if (turnsOn(Given, Flag))
      On = true;
    else if (Given.starts_with("-f") && turnsOn(oppositeOf(Given), Flag))
      On = false;
  return On;
}

std::string flagsStillOff(const RuleContext &C, StringRef Flags) {
  SmallVector<StringRef> Off;
  Flags.split(Off, ' ', -1, /*KeepEmpty=*/false);
  erase_if(Off, [&](StringRef Flag) { return isInEffect(C, Flag); });
  return join(Off, " ");
}

/// Shortens each "compile with `FLAGS`", or takes it out with its "and".
std::string withoutFlagsInEffect(const RuleContext &C, StringRef Words) {
  constexpr StringLiteral Opening = "compile with `";
  size_t Start = Words.find(Opening);
  if (Start == StringRef::npos)
    return Words.str();
  StringRef Before = Words.take_front(Start);
  auto [Flags, After] = Words.drop_front(Start + Opening.size()).split('`');
  std::string Clause = flagsStillOff(C, Flags);
  if (!Clause.empty())
    Clause = Opening.str() + Clause + "`";
  else if (Before.consume_back(" and ") || Before.consume_back("; then "))
    Before.consume_back(",");
  else if (!After.consume_front(", and "))
    Clause = "keep the flags as they are";
  return Before.str() + Clause + withoutFlagsInEffect(C, After);
}

} // namespace

bool areInEffect(const RuleContext &C, StringRef Flags) {
  return flagsStillOff(C, Flags).empty();
}

void dropFlagsInEffect(const RuleContext &C, Diagnosis &Found) {
  auto IsTaken = [&](const Fix &Offered) {
    return Offered.kind() == FixKind::Flags && !Offered.Hint &&
           areInEffect(C, Offered.Flags);
  };
  std::vector<Fix> &Fixes = Found.Fixes.Fixes;
  bool LosesFirst = !Fixes.empty() && IsTaken(Fixes.front());
  erase_if(Fixes, IsTaken);
  erase_if(Found.Trials, IsTaken);
  if (LosesFirst) {
    Found.Gain.reset();
    if (Fixes.empty())
      Found.Fixes = "the flags for this are on already, so only a change to "
                    "the loop can remove it";
    StringRef Words = StringRef(Fixes.front().Text).ltrim(";, ");
    for (StringRef Conjunction : {"or, ", "or ", "then ", "otherwise "})
      Words.consume_front(Conjunction);
    Fixes.front().Text = Words.str();
  }
  for (Fix &Offered : concat<Fix>(Fixes, Found.Trials)) {
    Offered.Text = withoutFlagsInEffect(C, Offered.Text);
    Offered.Flags = flagsStillOff(C, Offered.Flags);
  }
}

} // namespace loopreport::diagnose
