//===- Journal.h - Locking a tree, and undoing a killed tune ----*- C++ -*-===//
//
// While tune runs, trials stand in the place of the user's program. So that the
// next tune can put it back if this one is killed, ./loopreport-data/tune/ has:
//
//   lock      locked for as long as tune runs
//   journal   its temporary folder, and the paths of the build's products
//   N         the untouched build of product N
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_JOURNAL_H
#define LOOPREPORT_TOOLS_TUNE_JOURNAL_H

#include "tools/launch/Progress.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace loopreport::tune {

class Journal {
public:
  Journal() = default;
  Journal(const Journal &) = delete;
  Journal &operator=(const Journal &) = delete;
  /// Removes the journal, unless a trial may still be in place.
  ~Journal();

  /// Fails if another tune runs in the working directory or above it. Otherwise
  /// it undoes what a killed one left, and says so.
  llvm::Error open(const std::string &TemporaryFolder,
                   launch::Progress &Screen);

  /// Keeps copies of the untouched products, before a trial replaces them.
  llvm::Error saveProducts(llvm::ArrayRef<std::string> Paths);
  /// Says that no trial is in place any more.
  void productsAreUntouched() { TrialMayBeInPlace = false; }

private:
  llvm::Error write(llvm::ArrayRef<std::string> Products) const;

  /// Negative if there is no journal.
  int Lock = -1;
  std::string TemporaryFolder;
  bool TrialMayBeInPlace = false;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_JOURNAL_H
