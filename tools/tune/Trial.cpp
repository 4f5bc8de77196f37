//===- Trial.cpp - Changes that were tried, and what they gained ----------===//

#include "tools/tune/Trial.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::tune {

std::string Change::pragma() const {
  return isPragma() ? "#pragma clang loop " + clausesOf(Hint) : "";
}

std::string Change::text() const {
  if (isEdit())
    return Description;
  return isPragma() ? pragma()
                    : StringRef(Compiler + " " + join(Flags, " ")).trim().str();
}

} // namespace loopreport::tune
