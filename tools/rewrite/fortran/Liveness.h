//===- Liveness.h - Which values of scalars are read ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_LIVENESS_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_LIVENESS_H

#include "tools/rewrite/Nest.h"
#include "tools/rewrite/fortran/Source.h"

namespace loopreport::rewrite::fortran {

/// A statement of \p Procedure that may read the value which the nest at \p
/// Outermost leaves in its local variable \p Name; null if there is none.
///
/// Any use of the name counts, wherever it stands, unless it is in a loop over
/// that variable or, with \p TrustsAssignments, follows an assignment to it on
/// every path from the nest.
const SourceStatement *findLaterUse(SourceStatements Procedure,
                                    const SourceStatement &Outermost,
                                    llvm::StringRef Name,
                                    bool TrustsAssignments);

/// Finds the scalars that some code may read before it assigns them.
class AssignmentTracker {
public:
  /// To be called for each statement, in order.
  void follow(const SourceStatement &Code, llvm::ArrayRef<Access> Uses = {});
  /// Control may come to the next statement from anywhere.
  void forget();
  bool mayReadOldValue(size_t Scalar) const { return Exposed.contains(Scalar); }

private:
  struct Construct {
    const SourceStatement *End;
    std::set<size_t> AssignedBefore;
    std::optional<std::set<size_t>> AssignedInBranches = {};
    bool HasElse = false;
  };

  std::vector<Construct> Open;
  /// On every path to this statement.
  std::set<size_t> Assigned;
  std::set<size_t> Exposed;
};

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_LIVENESS_H
