//===- Names.cpp - The names that users type ------------------------------===//

#include "tools/config/Names.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::config {

StringRef nearest(StringRef Typed, ArrayRef<StringRef> Names) {
  constexpr size_t LongestCompared = 64;
  Typed = Typed.take_front(LongestCompared);
  return *std::ranges::min_element(Names, {}, [&](StringRef Name) {
    return Typed.edit_distance_insensitive(Name);
  });
}

bool isName(StringRef Text) {
  return !Text.empty() && !isDigit(Text.front()) &&
         all_of(Text, [](char Char) { return isAlnum(Char) || Char == '_'; });
}

} // namespace loopreport::config
