//===- Model.h - A nest in the terms of isl ---------------------*- C++ -*-===//
//
// Every run of a statement gets a time, from the numbers of the nodes and the
// values of the counters around it:
//
//     for i:            S0[i]    -> [0, i, 0]
//       S0              S1[i, j] -> [0, i, 1, j, 0]
//       for j: S1
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_MODEL_H
#define LOOPREPORT_TOOLS_REWRITE_MODEL_H

#include "tools/rewrite/Nest.h"

#include <isl/cpp.h>

namespace loopreport::rewrite {

/// A statement or a copy, with all that is around it, in isl's notation.
struct Leaf {
  const Node *At = nullptr;
  std::vector<std::string> Counters;
  std::vector<std::string> Constraints = {"0 = 0"};
  std::vector<std::string> Time;
  /// For each buffer in scope, how much of Time tells its lifetimes apart.
  std::map<size_t, size_t> Lifetimes;
};

std::string tupleOf(llvm::ArrayRef<std::string> Values);

/// It must outlive all of isl's objects that it makes.
class Model {
public:
  explicit Model(const Nest &Original);
  Model(const Model &) = delete;
  ~Model();

  /// Gives the next question a few seconds.
  void startClock();

  /// A product of parameters is a parameter of its own. That forgets some
  /// facts, so it can only fail a proof. The counters are those of \p Loops.
  std::string spell(const Polynomial &Value, const Nest *Loops);
  /// That each of \p Conditions is at least 0.
  std::string allOf(const Nest &Loops, llvm::ArrayRef<Polynomial> Conditions);
  std::vector<std::string> subscriptsOf(const Nest &Loops, const Access &Use);

  std::vector<Leaf> leavesOf(const Nest &Loops);
  /// Adds the counter and the bounds of \p Loop to \p Here.
  void enter(const Nest &Loops, const Node &Loop, Leaf &Here);

  isl::set parameters(const std::string &Constraints);
  isl::set domainOf(const Leaf &Code, const std::string &Also);
  /// From the counters around \p Code to \p Target.
  isl::map mapOf(const Leaf &Code, const std::string &Target);
  isl::map elementsOf(const Nest &Loops, const Leaf &Code, const Access &Use);
  /// The sizes at which every statement of the original runs.
  isl::set whereAllRun();
  bool implies(llvm::ArrayRef<Polynomial> Known, const Polynomial &Claim);

  isl::ctx Isl = isl_ctx_alloc();
  const Nest &Original;
  /// The symbols that each of isl's parameters is the product of.
  std::map<std::string, Polynomial::Monomial> Parameters;
  /// Of the original.
  std::vector<Leaf> Leaves;

private:
  /// Declares the parameters that \p Body names.
  std::string declared(const std::string &Body) const;
  void collect(const Nest &Loops, const Nodes &Trees, const Leaf &Around,
               size_t First, std::vector<Leaf> &Found);
};

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_MODEL_H
