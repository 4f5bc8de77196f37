//===- Compilers.cpp - Which compilers can load the plugin ----------------===//

#include "tools/support/Compilers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace loopreport {

ArrayRef<unsigned> pluginMajors() {
  static constexpr unsigned All[] = {LOOPREPORT_PLUGINS};
  return All;
}

std::string preferredClang(StringRef Driver) {
  return (Driver + "-" + Twine(pluginMajors().front())).str();
}

std::optional<unsigned> majorIn(StringRef Text, StringRef Driver) {
  StringRef Version = Text.split((Driver + " version ").str()).second;
  unsigned Major = 0;
  return Version.consumeInteger(10, Major) ? std::nullopt
                                           : std::optional(Major);
}

bool namesSuitedClang(StringRef Text) {
  return is_contained(pluginMajors(), majorIn(Text, "clang"));
}

} // namespace loopreport
