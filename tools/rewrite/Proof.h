//===- Proof.h - Showing that a changed nest computes the same --*- C++ -*-===//
//
// No transformation is trusted to be legal. Each changes a nest's tree, and the
// Prover then checks the whole result with isl.
//
// For all values of the parameters, the changed tree must
//
//   - run each statement for the same counters as the original does, once;
//   - keep the order of any two accesses to one element, of which one writes;
//   - hold an element in a buffer only while nothing else uses it.
//
// That takes different arrays not to overlap, and flat subscripts to stay in
// their rows. Guard.h tests those at run time.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_PROOF_H
#define LOOPREPORT_TOOLS_REWRITE_PROOF_H

#include "tools/rewrite/Nest.h"

#include <memory>

namespace loopreport::rewrite {

class Model;

class Prover {
public:
  /// Without \p ChecksOrder it accepts any order, which only tests want.
  Prover(const Nest &Original, bool ChecksOrder);
  ~Prover();

  /// Why \p Changed may compute something else; empty if it cannot.
  std::string objectionTo(const Nest &Changed);
  /// Whether the iterations of each outermost loop may run in any order.
  bool isParallel(const Nest &Changed);
  /// Whether \p Claim is at least 0 wherever all of \p Known are.
  bool implies(llvm::ArrayRef<Polynomial> Known, const Polynomial &Claim);
  Model &model();

private:
  class Checker;
  std::unique_ptr<Checker> Self;
};

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_PROOF_H
