//===- RuleContext.h - One loop, as the rules see it ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_RULECONTEXT_H
#define LOOPREPORT_TOOLS_DIAGNOSE_RULECONTEXT_H

#include "tools/diagnose/Diagnose.h"
#include "tools/diagnose/Dialect.h"
#include "tools/diagnose/Excerpt.h"
#include "tools/diagnose/Obstacles.h"
#include "tools/diagnose/dependence/Legality.h"

namespace loopreport::diagnose {

/// An entry with fewer iterations is short, however the loop was compiled.
inline constexpr double FewestIterations = 8;
/// Whether an entry is too short for code that takes \p PerTrip at a time.
bool areFew(double Iterations, uint64_t PerTrip);

/// What the rule contexts of a report share, for the findings and for `tune`.
struct ReportContext {
  ReportContext(const report::Report &Whole, report::Sources &Text,
                const Settings &With);

  const report::Report &Whole;
  report::Sources &Text;
  const Settings With;
  /// By the index of a loop, the hottest first.
  std::vector<std::vector<const report::Loop *>> Children;
  llvm::StringMap<llvm::StringRef> ShortFiles;
  /// The functions in which a run-time check found arrays to overlap.
  llvm::StringSet<> Overlapping;
  mutable dependence::Program Program;
};

struct Causes;

class RuleContext {
  Excerpt readAround(const report::Location &Where) const;

  /// Several findings often quote one line.
  mutable std::map<std::pair<uint32_t, std::string>, Excerpt> Nearby;
  mutable std::optional<std::optional<dependence::LoopAnalysis>> Source;
  mutable std::shared_ptr<const Causes> Divided;

public:
  /// \p Loop is the one at \p Index, one copy of it, or with no index a
  /// function's body. It must have code. A thread other than the one that uses
  /// \p In's Program needs its \p Own.
  RuleContext(const ReportContext &In, std::optional<uint32_t> Index,
              const report::Loop &Loop, dependence::Program *Own = nullptr);

  const ReportContext &In;
  dependence::Program &Program;
  const report::Run &Ran;
  const report::Loop &Loop;
  const report::Shape &Code;
  /// Blank if the instructions were not found.
  const machine::Figures &Machine;
  llvm::ArrayRef<const report::Loop *> Children;
  const CompilerDialect Dialect;
  /// Empty for a loop of a system header, and for a function's body.
  const Excerpt Text;
  const Obstacles Blocked;
  /// Reordering.cpp's answers, by the position of the outer loop if it has one.
  mutable std::map<std::pair<uint32_t, uint32_t>,
                   std::optional<dependence::Ruling>>
      Rulings;

  /// Null if the loop's source cannot be read.
  const dependence::LoopAnalysis *source() const;
  /// See Causes.h; null unless the loop was traced.
  const Causes *causes() const;

  uint32_t count(machine::InstructionClass Class) const {
    return Machine.count(Class);
  }
  /// There must be one.
  const machine::InstructionLocation &
  first(machine::InstructionClass Class) const {
    return Machine.Mix.at(Class).First;
  }
  bool gathersOrScatters() const {
    return count(machine::InstructionClass::Gather) ||
           count(machine::InstructionClass::Scatter);
  }
  bool addsFloats() const {
    return count(machine::InstructionClass::FpAdd) ||
           count(machine::InstructionClass::Fma);
  }
  /// The model's speed-up, less what overlapping entries gain already.
  report::Figure gain(machine::Change Change) const;
  const report::Remark *
  remark(std::initializer_list<llvm::StringRef> Names) const;

  /// The loop around \p Inner; null if it has none.
  const report::Loop *parentOf(const report::Loop &Inner) const {
    return Inner.Parent ? &In.Whole.Loops[*Inner.Parent] : nullptr;
  }

  /// Those of the main version.
  report::Count iterationsPerTrip() const {
    return Loop.Versions.empty() ? std::nullopt
                                 : Loop.Versions.front().IterationsPerTrip;
  }
  /// Whether the mean entry is known to be short, or to fill less than two
  /// trips of \p PerTrip iterations.
  bool hasShortEntries(uint64_t PerTrip) const;

  bool inSystemHeader() const;
  /// Whether it is the loop in which GCC adds up the lanes of `omp simd`.
  bool isCompilersOwn() const;
  bool unoptimized() const { return Loop.OptLevel == "O0"; }
  bool builtForThisCpu() const;
  bool callsEachTrip() const;
  /// The first statement of its text that leaves it, if that was compiled.
  const Token *firstJump() const {
    return Text.firstJump(/*WithAsserts=*/!Machine.Checks.empty());
  }
  /// Whether nearly all its time is in what it calls.
  bool mostlyCalls() const;
  /// Whether it packs the terms of a floating-point reduction, as GCC does, and
  /// then adds them one by one.
  bool reducesInOrder() const;
  bool writtenAsVectors() const;
  /// Whether a pragma over the loop has that word.
  bool standsUnder(llvm::StringRef Directive) const;
  /// Whether \p Candidate stands under an OpenMP `for` or `do`.
  bool isShared(const report::Loop &Candidate) const;
  /// Self time less calls; absent if it was not timed.
  report::Figure ownSeconds() const;

  /// \p At if it is in the user's code, or else the loop or its user's line.
  report::Location place(const report::Location &At) const;
  /// " at line 12", " at other.h:12", or nothing if it is unknown.
  std::string at(const report::Location &At) const;
  /// "`sum += a[i]` at line 12", or the same with \p Otherwise for the quote.
  std::string statement(const report::Location &Where,
                        llvm::StringRef Otherwise) const;
  std::string access(const report::Location &Where,
                     llvm::StringRef Otherwise) const;
  std::string access(const report::Stream &Stream) const;
  /// Only its text; empty if that is unclear.
  std::string accessOf(const report::Stream &Stream) const;
  /// "the loop over `j` at line 11"
  std::string loopAt(const report::Location &Where) const;
  /// "2 gathers (first `vgatherdps` at line 12)"
  std::string instructions(machine::InstructionClass Class, llvm::StringRef One,
                           llvm::StringRef Many) const;

  /// The lines around \p Where.
  const Excerpt &around(const report::Location &Where) const;
};

/// "`a`, `b` and `c`", with at most four.
std::string listed(llvm::ArrayRef<std::string> Names);
/// 0.25, 3, 12.5, 140
std::string rounded(double Value);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_RULECONTEXT_H
