//===- Advice.cpp - Building a finding's fixes as a sentence --------------===//

#include "tools/diagnose/Advice.h"

using namespace llvm;
using loopreport::report::Fix;

namespace loopreport::diagnose {

Advice::Advice(std::string Words) {
  if (!Words.empty())
    Fixes.push_back({.Text = std::move(Words)});
}

/// Makes \p Into do what \p Added does too.
static void merge(Fix &Into, Fix Added) {
  Into.Text += Added.Text;
  if (!Added.Flags.empty()) {
    Into.FlagGroup = Into.Flags.empty() ? Added.FlagGroup : Into.FlagGroup;
    Into.Flags += (Into.Flags.empty() ? "" : " ") + Added.Flags;
  }
  if (!Added.Pragma.empty()) {
    Into.Pragma = std::move(Added.Pragma);
    Into.PragmaLine = Added.PragmaLine;
  }
  append_range(Into.Edits, Added.Edits);
  if (!Into.Manual)
    Into.Manual = std::move(Added.Manual);
  if (!Into.Hint)
    Into.Hint = Added.Hint;
  Into.Keeps = std::max(Into.Keeps, Added.Keeps);
  for (std::string &Assumption : Added.Assumes)
    if (!is_contained(Into.Assumes, Assumption))
      Into.Assumes.push_back(std::move(Assumption));
}

Advice &Advice::operator+=(Advice More) {
  auto Next = More.Fixes.begin();
  if (!empty() && !More.empty())
    merge(Fixes.back(), std::move(*Next++));
  std::move(Next, More.Fixes.end(), std::back_inserter(Fixes));
  return *this;
}

Advice Advice::orElse(StringRef Conjunction, Advice Other) const {
  if (!empty() && !Other.empty())
    Other.Fixes.front().Text.insert(0, Conjunction);
  Other.Fixes.insert(Other.Fixes.begin(), Fixes.begin(), Fixes.end());
  return Other;
}

} // namespace loopreport::diagnose
