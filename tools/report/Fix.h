//===- Fix.h - One way to mend a finding ------------------------*- C++ -*-===//
//
// A fix is data that programs apply, beside words that only people read:
//
//     Pragma  #pragma omp simd reduction(+:Dot)        Line 16
//     Flags   -fopenmp-simd
//     Keeps   Rounding
//     Text    add `#pragma omp simd reduction(+:Dot)` before the loop at ...
//
// diagnose/Fixes.h makes both from the same values, so they cannot disagree.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_FIX_H
#define LOOPREPORT_TOOLS_REPORT_FIX_H

#include "passes/facts/Requests.h"

#include <optional>

namespace loopreport::report {

/// When the program's result stays the same, from the safest on.
enum class Safety : uint8_t {
  /// For every input.
  Proved,
  /// For every input, because a run-time test falls back on the original code.
  Guarded,
  /// But for the order or precision of floating-point operations.
  Rounding,
  /// Only if Fix::Assumes holds.
  Assumed
};

enum class FixKind : uint8_t { Flags, Pragma, Edit, Manual };

/// Replaces the first Old on a line of the loop's file.
struct Edit {
  uint32_t Line = 0;
  std::string Old;
  std::string New;
};

/// A change that takes a person's hand.
struct ManualChange {
  /// Such as "interchange"; docs/findings.md lists them.
  std::string Action;
  /// The variable, function or clause that it is about, if any.
  std::string Subject = {};
  uint32_t Line = 0;
  /// False if the loop's own text stays as it is.
  bool InLoop = true;
};

struct Fix {
  /// The texts of a finding's fixes make up its advice, so a later one starts
  /// with its conjunction. Empty for a fix that only `tune` tries.
  std::string Text = {};

  std::string Flags = {};
  /// A line to put before PragmaLine, which is 0 in a system header.
  std::string Pragma = {};
  uint32_t PragmaLine = 0;
  std::vector<Edit> Edits = {};
  std::optional<ManualChange> Manual = {};

  /// Absent if it is not known.
  std::optional<Safety> Keeps = {};
  std::vector<std::string> Assumes = {};

  /// What the plugin can apply to the same effect, with no edit.
  std::optional<facts::Hint> Hint = {};
  /// Of the flags of one group, `tune` keeps only the best. It does not try
  /// flags that have none.
  std::string FlagGroup = {};
  /// Whether the finding's estimate is for this fix alone.
  bool Suffices = true;

  /// Whether it changes the loop's text, and not only flags or other code.
  bool touchesLoop() const {
    return Manual && !Manual->InLoop ? !Pragma.empty() || !Edits.empty()
                                     : kind() != FixKind::Flags;
  }

  FixKind kind() const {
    if (Manual || (Flags.empty() && Pragma.empty() && Edits.empty()))
      return FixKind::Manual;
    return !Edits.empty()    ? FixKind::Edit
           : !Pragma.empty() ? FixKind::Pragma
                             : FixKind::Flags;
  }
};

inline llvm::StringRef name(Safety Level) {
  constexpr llvm::StringLiteral Names[] = {"proved", "guarded", "rounding",
                                           "assumed"};
  return Names[static_cast<size_t>(Level)];
}

inline llvm::StringRef name(FixKind Kind) {
  constexpr llvm::StringLiteral Names[] = {"flags", "pragma", "edit", "manual"};
  return Names[static_cast<size_t>(Kind)];
}

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_FIX_H
