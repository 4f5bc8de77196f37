//===- Legality.h - Which reorderings keep a loop's results -----*- C++ -*-===//
//
// A reordering is legal only if every statement was read and no dependence
// forbids it. Arrays with different names are taken to be distinct, unless the
// function or its visible callers make them overlap.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_LEGALITY_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_LEGALITY_H

#include "tools/diagnose/dependence/Program.h"
#include "tools/diagnose/dependence/Subscripts.h"

namespace loopreport::dependence {

using NameList = std::vector<std::string>;

struct Ruling {
  /// Why the reordering is illegal, as a clause; empty if nothing forbids it.
  std::string Objection;
  /// Whether the objection is only that the source could not be read.
  bool Unread = false;
  /// Elements such as `y[i]`, and globals, that every iteration adds to. If
  /// there are any, it is legal only once they are local variables.
  NameList SumsInMemory = {};
  /// The variables of OpenMP's clauses. Reductions are keyed by their operator.
  std::map<std::string, NameList> Reductions = {};
  NameList Private = {};
  NameList LastPrivate = {};

  /// For an interchange, the scalars that must become arrays.
  NameList Expanded = {};
  /// Whether statements between the loops must move to loops of their own.
  bool Distributes = false;
  /// Whether an `if` stands between the loops.
  bool Tested = false;
  /// Whether an inner bound depends on an outer counter.
  bool Triangular = false;
  bool ReordersSum = false;

  bool isLegal() const { return Objection.empty() && SumsInMemory.empty(); }
};

/// One loop of the source.
class LoopAnalysis {
public:
  /// Absent if the source at \p Where cannot be read.
  static std::optional<LoopAnalysis> at(Program &Sources,
                                        const report::Location &Where);

  /// Running several iterations at once in the lanes of a vector: under a
  /// pragma such as `ivdep`, or under `omp simd` with the Ruling's clauses.
  Ruling vectorize(bool WithClauses = false) const;
  /// Running the iterations in any order, on several threads.
  Ruling parallelize() const;
  /// Exchanging it, in any order, with the loops down to the one at \p Inner;
  /// or tiling them.
  Ruling interchange(const report::Location &Inner) const;

  /// The loop around it, if more of its accesses are contiguous in that one.
  std::optional<report::Location> betterInnermost() const;

  /// Whether it walks some array one number at a time.
  bool hasUnitStride() const;

  /// The array that each iteration fills anew and that alone ties the
  /// iterations together, calls apart; empty if there is none.
  std::string sharedScratch() const;
  /// Whether an iteration may read what an earlier one wrote to an array.
  bool feedsLaterIterations() const;
  /// Whether the element \p Spelling, which it adds to, may be kept in a local.
  bool mayKeepInLocal(llvm::StringRef Spelling) const;
  /// Whether all its arrays are one, or a caller passes one array for two.
  bool worksInPlace() const;
  /// Whether the body may change what the loop's test reads.
  bool changesItsBound() const;
  /// Whether the body, or what it calls, may change that variable.
  bool mayChange(llvm::StringRef Name) const;
  /// Whether it only reads arrays, and has a bound besides its other exits.
  bool isBoundedSearch() const;

  /// Whether each variable that it carries between iterations is a reduction or
  /// a counter.
  bool carriesOnlyReductions() const;

  // Invariance.cpp
  /// Whether the expression's value changes from one iteration to the next.
  bool varies(const Polynomial &Expression) const;
  /// Whether the loop's visible statements leave alone what \p Read reads.
  bool isInvariant(const Access &Read) const;
  /// Whether a call has no effects, and the same result in every iteration.
  bool isInvariant(const Invocation &Call) const;
  /// Whether it calls code that may write what the source does not show.
  bool mayWriteUnseen() const;

  LoopId id() const { return Id; }
  const Loop &loop() const { return Body.Loops[Id]; }
  const Effects &effects() const { return Body; }

private:
  LoopAnalysis(const Effects &Body, Program &Sources, LoopId Id);

  /// Whether both may touch one element, which one of them writes.
  bool conflict(const Access &First, const Access &Second,
                const Directions &Wanted) const;
  const Overlap *overlapOf(const Access &First, const Access &Second) const;
  std::string describe(const Access &First, const Access &Second) const;
  bool isOverwritten(const Access &Read) const;
  bool keepsString(const Invocation &Call, VariableId String) const;
  bool isScalar(const Access &Use) const;
  bool isPrivate(const Access &Use, LoopId Within) const;
  bool isCarried(VariableId Scalar, LoopId Within) const;
  bool isReadAfterwards(VariableId Scalar) const;
  llvm::StringRef reductionOf(VariableId Scalar, LoopId Within) const;
  bool isSeparateSum(const Access &Sum) const;
  Ruling checkBarriers(LoopId Innermost) const;
  Ruling checkIndependence(bool StepsAllowed) const;
  void checkScalars(Ruling &Result, bool StepsAllowed) const;
  void checkArrays(Ruling &Result) const;
  Ruling interchange(llvm::ArrayRef<LoopId> Band) const;
  void checkBandBounds(llvm::ArrayRef<LoopId> Band, Ruling &Result) const;
  void checkBandScalars(llvm::ArrayRef<LoopId> Band, Ruling &Result) const;
  void checkBandPair(llvm::ArrayRef<LoopId> Band, const Access &First,
                     const Access &Second, Ruling &Result) const;

  const Effects &Body;
  /// Asked for overlaps only where they matter, since it must read the callers.
  Program &Sources;
  LoopId Id;
  /// The loop's accesses to arrays and structures, without repeats.
  std::vector<const Access *> Elements;
  /// The scalars that it writes.
  std::set<VariableId> Scalars;
  /// The variables that it uses both whole and in parts.
  std::set<VariableId> Aggregates;
};

/// The loops of \p Body within \p Outer that start at \p Where, or else those
/// with a statement there.
std::vector<LoopId> findLoops(const Effects &Body, LoopId Outer,
                              const report::Location &Where);

/// Whether a function reaches that parameter's memory by no other name.
bool mayRestrict(Program &Sources, const Effects &Body,
                 llvm::StringRef Parameter);

/// Whether a function of the C library only reads the strings that it is given.
bool readsStrings(llvm::StringRef Name);

/// "`a[i]` at line 12"
std::string quoteAt(Span Tokens);

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_LEGALITY_H
