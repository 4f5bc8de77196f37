//===- Translator.h - Code that records what it does ------------*- C++ -*-===//
//
// The sandbox does not run the program's code for a trace, but a translation of
// it, made a block at a time as the trace reaches it. The translation does the
// same work, and records each block and address on the way:
//
//     the program              its translation
//                              save r8 and r9, which the block leaves alone
//                              r8 = the trace's cursor;  r8[0] = this block
//                              r9 = rdi + 8 * rax;       r8[1] = r9
//     addsd (%rdi,%rax,8), ..  addsd (%rdi,%rax,8), ..
//     inc %rax                 inc %rax
//                              cursor = r8 + 2;  restore r8 and r9
//     jne top                  jne to top's translation, or to a trap
//
// A trap brings the examiner to translate the target, and becomes a jump. Calls
// push the program's own return addresses. Returns and indirect jumps look
// their targets up in a hash table.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_TRANSLATOR_H
#define LOOPREPORT_TOOLS_EXPLAIN_TRANSLATOR_H

#include "tools/explain/Code.h"
#include "tools/explain/Sandbox.h"

namespace loopreport::explain {

class Translator {
public:
  static std::unique_ptr<Translator> create(const Snapshot &Paused,
                                            Sandbox &Copy);
  virtual ~Translator() = default;

  /// Moves \p Thread from the program's code to its translation.
  virtual void start(sandbox::Context &Thread) = 0;
  /// Makes \p Thread ready to go on after a Stop::Trap. Returns false if it has
  /// reached code that cannot be translated.
  virtual bool passTrap(sandbox::Context &Thread) = 0;
  /// The same after a Stop::TraceFull, once the trace has been emptied.
  virtual void passFullTrace(sandbox::Context &Thread) = 0;

  /// A finish line at \p Block, which must have MovableBytes. Nothing if no
  /// page is free near it.
  virtual std::optional<sandbox::FinishLine>
  finishLineAt(const Block &Block) const = 0;

  /// By the indices that the trace holds.
  std::vector<Block> Blocks;
};

/// Whether \p Thread has computed with subnormal numbers since the last call.
bool takeSubnormalFlags(sandbox::Context &Thread);
/// Makes \p Thread treat them as zero.
void flushSubnormals(sandbox::Context &Thread);

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_TRANSLATOR_H
