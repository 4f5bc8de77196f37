//===- Patterns.cpp - Regular expressions, in Perl's syntax ---------------===//
//
// LLVM's lack \d and \s, and those of libstdc++ overflow the stack on long
// lines.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Patterns.h"

#include <boost/regex.hpp>

using namespace llvm;

namespace loopreport {

Error checkPattern(const std::string &Pattern) {
  try {
    const boost::regex Compiled(Pattern);
    return Error::success();
  } catch (const std::runtime_error &Fault) {
    return createStringError(
        "'" + Pattern + "' is no regular expression: " +
        StringRef(Fault.what()).split(".  The error").first);
  }
}

Expected<std::optional<StringRef>> findPattern(const std::string &Pattern,
                                               StringRef Text, bool TakesLast) {
  std::optional<StringRef> Found;
  try {
    const boost::regex Compiled(Pattern);
    for (boost::cregex_iterator Match(Text.begin(), Text.end(), Compiled,
                                      boost::match_not_dot_newline),
         End;
         Match != End && (TakesLast || !Found); ++Match) {
      auto Group = std::find_if(Match->begin() + 1, Match->end(),
                                [](const auto &Part) { return Part.matched; });
      const auto &Taken = Group == Match->end() ? (*Match)[0] : *Group;
      Found = StringRef(Taken.first, Taken.length());
    }
  } catch (const std::runtime_error &) {
    return createStringError("'" + Pattern + "' takes too long to match");
  }
  return Found;
}

bool holdsPattern(const std::string &Pattern, StringRef Text) {
  return expectedToStdOptional(findPattern(Pattern, Text, false))
      .value_or(std::nullopt)
      .has_value();
}

} // namespace loopreport
