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

} // namespace loopreport::tune
