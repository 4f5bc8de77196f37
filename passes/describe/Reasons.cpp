//===- Reasons.cpp - Why a loop was or was not vectorized -----------------===//

#include "passes/describe/Reasons.h"

using namespace llvm;

namespace loopreport {
namespace {

using facts::VersionKind;

/// The name and text of the reason for a version that the vectorizer passed by.
std::pair<StringRef, StringRef> ownReason(const facts::Version &Version,
                                          const VersionNotes *Notes) {
  if (Version.Kind == VersionKind::LibraryCall)
    return {"LibraryCall",
            "it was turned into a call to memset, memcpy or memmove"};
  if (Version.Kind == VersionKind::Deleted || !Notes)
    return {"Deleted", "it was removed, or replaced by a formula"};
  if (!Notes->Paths && Version.Kind == VersionKind::Scalar)
    return {"NotNaturalLoop", "its control flow is not that of a simple loop"};
  if (!Notes->Paths)
    return {"FullyUnrolled", "it was fully unrolled before the vectorizer ran"};
  if (!Notes->Innermost)
    return {"NotInnermost", "it contains other loops, and only innermost loops "
                            "are vectorized"};
  return {"VectorizerOff",
          "the loop vectorizer was off: it needs -O2 or higher, "
          "and no -fno-vectorize"};
}

} // namespace

std::vector<CompilerRemark> reasonsFor(const facts::Version &Version,
                                       const VersionNotes *Notes,
                                       Position Where) {
  if (Version.VectorizedBy == facts::Vectorizer::Intrinsics)
    return {};
  if (Version.VectorizedBy == facts::Vectorizer::SLP)
    return {{"VectorizedBySLP",
             "vectorized within each iteration, by the SLP vectorizer", Where}};
  std::vector<CompilerRemark> Remarks;
  if (Notes)
    copy_if(
        Notes->Remarks, std::back_inserter(Remarks),
        [](const CompilerRemark &R) {
          return !StringRef(R.Message).starts_with("loop not vectorized (") &&
                 R.Message != "loop not vectorized" &&
                 R.Name != "InvalidCost" &&
                 !StringRef(R.Message).ends_with("that explicitly request it");
        });
  if (!Remarks.empty())
    return Remarks;
  auto [Name, Why] = ownReason(Version, Notes);
  return {{Name.str(), ("loop not vectorized: " + Why).str(), Where}};
}

} // namespace loopreport
