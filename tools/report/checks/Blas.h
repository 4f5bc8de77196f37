//===- Blas.h - Time in BLAS level 1 and 2 ----------------------*- C++ -*-===//
//
// Routines are told by name: the standard ones, and the kernels of OpenBLAS,
// MKL, BLIS and ATLAS, which is all that their worker threads show.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_CHECKS_BLAS_H
#define LOOPREPORT_TOOLS_REPORT_CHECKS_BLAS_H

#include "tools/report/Frames.h"

#include "llvm/ADT/DenseMap.h"

namespace loopreport::report {

struct BlasRoutine {
  /// As the standard spells it: `daxpy`.
  std::string Name;
  unsigned Level = 0;
};

/// What a function of that name, in a module of that name, is a part of. A
/// plain `saxpy` counts only in a BLAS library, as it may be the user's own.
std::optional<BlasRoutine> blasRoutine(llvm::StringRef Function,
                                       llvm::StringRef Module);

class BlasTally {
public:
  /// The outermost routine on the stack decides, since level 3 is built from
  /// the lower ones.
  void add(CallStack Stack, llvm::ArrayRef<Function> Functions, uint64_t Ns);

  /// Of levels 1 and 2, with their callees.
  std::map<std::string, uint64_t> NsByRoutine;

private:
  /// By the calling frame, null if there is none, and the function entered.
  llvm::DenseMap<std::pair<const FrameInfo *, uint32_t>,
                 std::optional<BlasRoutine>>
      Known;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_CHECKS_BLAS_H
