//===- Trial.cpp - Changes that were tried, and what they gained ----------===//

#include "tools/tune/Trial.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::tune {

std::string Change::pragma() const {
  return Loop ? "#pragma clang loop " + clausesOf(Hint) : "";
}

std::string Change::text() const {
  return Loop ? pragma()
              : StringRef(Compiler + " " + join(Flags, " ")).trim().str();
}

StringRef name(Verdict Of) {
  constexpr StringLiteral Names[] = {"faster",   "same",   "slower",
                                     "rejected", "failed", "skipped"};
  return Names[static_cast<size_t>(Of)];
}

} // namespace loopreport::tune
