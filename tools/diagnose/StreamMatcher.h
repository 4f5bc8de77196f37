//===- StreamMatcher.h - Which access makes which stream --------*- C++ -*-===//
//
// Matches the streams of a loop with the accesses that its source writes. In
//
//     y[i] += a[i] * b[i];
//
// the store stands at `+=`, and so is `y[i]`. A plain load stands at `a`. The
// load that is folded into the multiply-add stands at an operator, and is
// `b[i]` because the other two accesses have their streams already.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_STREAMMATCHER_H
#define LOOPREPORT_TOOLS_DIAGNOSE_STREAMMATCHER_H

#include "tools/diagnose/SourceAccesses.h"
#include "tools/report/Loop.h"

namespace loopreport::diagnose {

class RuleContext;

/// An access of the source, and the line of the user's code that it is on.
struct Candidate {
  const SourceAccess *Access = nullptr;
  const SourceAccesses *Among = nullptr;
  llvm::StringRef File;

  const SourceAccess *operator->() const { return Access; }
};
using Candidates = std::vector<Candidate>;

/// What is known of one stream as it is matched.
struct StreamMatch {
  const machine::Stream *Stream = nullptr;
  /// The accesses that it is known to make.
  Candidates Certain = {};
  /// Failing those, the ones that it may make.
  Candidates Possible = {};
  /// How many of its instructions are not among Certain.
  unsigned OpenSites = 0;
  /// Whether it loads only the pointers `a[i]` of the access `a[i][j]`.
  bool LoadsRowPointers = false;
};

/// Calls \p Use with a match for each of \p Streams. Their candidates last only
/// for that call.
void matchStreams(const RuleContext &C, llvm::ArrayRef<machine::Stream> Streams,
                  llvm::function_ref<void(llvm::ArrayRef<StreamMatch>)> Use);

bool areOneStream(const Candidates &Accesses);

/// Keeps the candidates that pass \p Test, unless none does.
template <typename Predicate> void prefer(Candidates &Among, Predicate Test) {
  if (llvm::any_of(Among, Test))
    std::erase_if(Among, std::not_fn(Test));
}

/// `a` for the symbols `ns::a`, `main.a`, `a.1` and `__module_MOD_a`.
llvm::StringRef declaredName(llvm::StringRef Symbol);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_STREAMMATCHER_H
