//===- Handover.h - The ledger's way from compiler to linker ----*- C++ -*-===//
//
// With -flto the code is final only in the link. So the compiler adds to
// its bitcode:
//
//     define void @f() !loopreport.sheet !1     ; goes wherever the body goes
//       br label %next, !loopreport.node !{i32 7}
//     !loopreport.compilations = !{!2}          ; linking appends to it
//     define linkonce_odr void @loopreport.unfinished()
//
// The plugin in the linker takes these out. Without it, generating code for
// that function prints a warning. The labels cannot travel themselves, since in
// such a link they would crash LLVM's DWARF writer.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LTO_HANDOVER_H
#define LOOPREPORT_PASSES_LTO_HANDOVER_H

#include "passes/describe/Naming.h"
#include "passes/ledger/Ledger.h"

namespace loopreport {

/// Whether Clang is compiling \p M with -flto.
bool isForLinkTime(const llvm::Module &M);

/// Writes \p TheLedger, which must have no pins, into \p M.
void handOver(llvm::Module &M, Ledger &TheLedger, bool Counting);

struct Handover {
  Ledger TheLedger;
  /// Whether any of the code was compiled to be counted.
  bool Counting = false;
  ResolvedFiles Files;
};

/// Takes out of \p M what any compilations handed over.
std::optional<Handover> takeOver(llvm::Module &M);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LTO_HANDOVER_H
