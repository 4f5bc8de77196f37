//===- Advice.h - Building a finding's fixes as a sentence ------*- C++ -*-===//
//
// `+` adds words, or a further change, to the last fix. `orElse` starts another
// fix. So this is two fixes, a pragma and a manual change:
//
//     ("to overrule the compiler, " + addHint(C, Hint) + ", and measure")
//         .orElse("; or ", "write it with intrinsics")
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_ADVICE_H
#define LOOPREPORT_TOOLS_DIAGNOSE_ADVICE_H

#include "tools/report/Fix.h"

#include "llvm/Support/FormatVariadic.h"

namespace loopreport::diagnose {

class Advice {
public:
  Advice() = default;
  Advice(report::Fix Only) : Fixes{std::move(Only)} {}
  /// Words alone are a manual change; empty words are no advice.
  Advice(std::string Words);
  Advice(const char *Words) : Advice(std::string(Words)) {}
  Advice(llvm::StringRef Words) : Advice(Words.str()) {}
  Advice(const llvm::formatv_object_base &Words) : Advice(Words.str()) {}

  bool empty() const { return Fixes.empty(); }

  /// Joins the last fix of this and the first of \p More into one.
  Advice &operator+=(Advice More);
  friend Advice operator+(Advice First, Advice Second) {
    return std::move(First += std::move(Second));
  }
  /// \p Conjunction is left out if either side is empty.
  Advice orElse(llvm::StringRef Conjunction, Advice Other) const;

  std::vector<report::Fix> Fixes;
};

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_ADVICE_H
