//===- Obstacles.h - What keeps a loop from being vectorized ----*- C++ -*-===//
//
// By Clang's remarks where the plugin heard them, and otherwise by the machine
// code and any optimization records of GCC's. A finding claims the gain of
// vectorizing only if no obstacle would be left that a flag or a pragma cannot
// remove.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_OBSTACLES_H
#define LOOPREPORT_TOOLS_DIAGNOSE_OBSTACLES_H

#include "tools/diagnose/ReloadedBound.h"
#include "tools/report/Report.h"

namespace loopreport::diagnose {

class RuleContext;

/// From the easiest to remove to the hardest.
enum class CalleeKind : uint8_t {
  /// A square root that is called only to set `errno`.
  ErrnoOnly,
  /// One instruction, if the target has it.
  Instruction,
  /// Complex arithmetic that minds infinities.
  Complex,
  /// Math that has vector forms.
  VectorMath,
  OtherMath,
  Users,
  Pointer,
  Library,
};

struct Callee {
  std::string Name;
  CalleeKind Kind = CalleeKind::Users;
  machine::InstructionLocation At;
  bool OnMainPath = false;
};

/// Without `@plt`, or the `.part.0` of a clone.
std::string calleeName(llvm::StringRef Symbol);
/// Whether a callee may do more than compute a result or copy an array.
bool mayHaveEffects(llvm::StringRef Name);

bool onlySetsErrno(const RuleContext &C, const machine::Call &Call);

/// Each once, less vector math and the parallel runtimes. The one with most
/// time is first, then those on the main path.
std::vector<Callee> calleesOf(const RuleContext &C);

/// Each is absent unless that kept the loop from being vectorized.
struct Obstacles {
  explicit Obstacles(const RuleContext &C);

  std::optional<report::Location> Reduction;
  /// Whether Reduction is a minimum or maximum.
  bool Extremum = false;
  /// Whether it is a sum under a test, which LLVM does not take for one.
  bool Conditional = false;
  std::optional<report::Location> Dependence;
  std::optional<report::Location> Exit;
  const report::Remark *Alias = nullptr;
  /// A remark that none of the others explains.
  const report::Remark *Other = nullptr;
  /// The hardest.
  std::optional<CalleeKind> Call;

  std::optional<ReloadedValues> Reloaded;
  /// The variables of subscripts that might wrap around.
  std::vector<std::string> WrappingIndices;

  bool any() const {
    return Reduction || Dependence || Exit || Alias || Call || Reloaded ||
           !WrappingIndices.empty();
  }
  bool anyHard() const {
    return Dependence || Exit || Call > CalleeKind::VectorMath;
  }
};

/// Whether the compiler made no vector code that this loop could have run.
bool isScalar(const RuleContext &C);

bool isBelowO2(const RuleContext &C);
/// At -O2 GCC vectorizes only loops that need no remainder and no check.
bool needsO3(const RuleContext &C);

/// The paths that the source has. Machine code also branches round a call that
/// only sets errno, and GCC's round a masked store whose mask is empty.
uint64_t pathsOf(const RuleContext &C);
/// GCC does not vectorize a branch around anything that may trap, and no flag
/// is sure to change that.
bool mayKeepBranches(const RuleContext &C);

/// Whether a compiler may well keep it scalar once its obstacles are gone: it
/// cannot bound indirect accesses, and prices those under a test highly.
bool mayNotPay(const RuleContext &C);
/// Whether GCC may need more run-time tests for overlap than it allows itself.
bool needsManyOverlapTests(const RuleContext &C);

/// GCC's reason for not vectorizing it; null without optimization records.
const report::Remark *gccReason(const RuleContext &C);

/// As much of \p Gain as accesses that are not contiguous leave.
double withItsStrides(const RuleContext &C, double Gain);

/// What vectorizing would gain, at the loop's trip count and with its strides.
report::Figure vectorGain(const RuleContext &C);

/// The first recurrence that is no reduction.
const machine::Recurrence *trueRecurrence(const RuleContext &C);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_OBSTACLES_H
