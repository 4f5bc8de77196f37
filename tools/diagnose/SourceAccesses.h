//===- SourceAccesses.h - The accesses that source lines write --*- C++ -*-===//
//
// Lists the expressions of an Excerpt that may load or store, and how each
// moves as a loop runs. It reads tokens alone, so it also serves the loops that
// dependence/ cannot interpret, such as those with intrinsics.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_SOURCEACCESSES_H
#define LOOPREPORT_TOOLS_DIAGNOSE_SOURCEACCESSES_H

#include "tools/diagnose/Excerpt.h"

namespace loopreport::diagnose {

/// How a value or an address changes from one iteration to the next. A sum has
/// the later of its terms' motions.
enum class Motion : uint8_t {
  None,
  /// `a[i + 1]`
  Unit,
  /// By a fixed step that the tokens do not show: `a[i].x`, `field(i, j)`.
  Even,
  /// `a[i * n]`
  Scaled,
  /// `a[i][j]` in the loop over `i`.
  Rows,
  Unknown,
  /// `a[index[i]]`
  Indirect,
};

struct SourceAccess {
  /// What names it: `x[ib].qs`.
  Span Tokens;
  /// The tokens at which a compiler may put its instruction. They include the
  /// call of an intrinsic that takes its address.
  Span Extent;
  /// What all accesses of one stream share: `a[i]` for `a[i + 1].x`.
  std::string Stream;
  /// What stands before its subscripts: `p->a` for `p->a[i][j]`.
  std::string Array;
  const Excerpt::Statement *Statement = nullptr;
  bool Reads = true;
  bool Writes = false;
  /// Whether it is written as a call, and so may be no access at all.
  bool IsCall = false;
  Motion Moves = Motion::Unknown;
};

class SourceAccesses {
public:
  /// \p Text must outlive it. Motions are known only if \p IsLoop, which says
  /// that \p Text starts with the header of the loop in question.
  SourceAccesses(const Excerpt &Text, bool IsLoop);

  /// Whether the text starts with a loop's header, and so has all its accesses.
  bool isLoop() const { return IsLoop; }

  /// The innermost access that the token at that position is part of.
  const SourceAccess *at(uint32_t Line, uint32_t Column) const;
  /// The accesses that an instruction with that position may make: those of its
  /// statement, and those that the statement's variables were loaded by.
  std::vector<const SourceAccess *> feeding(uint32_t Line,
                                            uint32_t Column) const;
  /// The accesses whose values are in \p Expression, directly or by a variable.
  std::vector<const SourceAccess *> feeding(Span Expression) const;
  /// Whether \p Access gives the next value of its own pointer, as in a list.
  bool isLink(const SourceAccess &Access) const;

private:
  /// A place where the loop gives a variable a value.
  struct Change {
    llvm::StringRef Name;
    /// "=", "+=" and so on; ":" in a range-based `for`, and "do" in Fortran.
    llvm::StringRef Operator;
    Span Value;
    bool InHeader = false;
  };

  void addChanges(const Excerpt::Statement &Statement, bool IsHeader);
  void addAccesses(const Excerpt::Statement &Statement);
  void addPointer(Span Pointer, Span Call, const Excerpt::Statement &Statement,
                  bool Writes);
  SourceAccess &add(Span Tokens, const Excerpt::Statement &Statement);
  bool isVariableAt(const Token &Word) const;
  bool sameName(llvm::StringRef Left, llvm::StringRef Right) const;
  Motion ofVariable(llvm::StringRef Name, unsigned Depth) const;
  Motion ofValue(Span Expression, unsigned Depth) const;
  Motion ofAddress(Span Access, unsigned Depth) const;
  void addFeeding(Span Expression, std::vector<const Change *> &Followed,
                  std::vector<const SourceAccess *> &Found) const;

  const Excerpt &Text;
  bool Fortran;
  bool IsLoop;
  std::vector<Change> Changes;
  std::vector<SourceAccess> Accesses;
};

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_SOURCEACCESSES_H
