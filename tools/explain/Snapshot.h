//===- Snapshot.h - A paused process ----------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_SNAPSHOT_H
#define LOOPREPORT_TOOLS_EXPLAIN_SNAPSHOT_H

#include "runtime/ExplainFormat.h"
#include "runtime/sandbox/Protocol.h"
#include "runtime/support/System.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace loopreport::explain {

struct Mapping : sandbox::Mapping {
  /// False for guard pages and for the memory of devices, which reading could
  /// disturb.
  bool Copied = false;
  /// Whether it is the profile's own file, which holds the plugin's counters.
  bool HoldsCounters = false;
};

class Snapshot {
public:
  /// \p Memory is a descriptor of the process's memory, which this takes over.
  Snapshot(long Pid, long Memory);

  /// Reads the mappings, and the registers of \p Paused, whose first thread is
  /// the lead.
  llvm::Error load(llvm::ArrayRef<format::ExaminerRequest> Paused);

  /// Returns the part of \p Into that could be read.
  llvm::ArrayRef<uint8_t> read(uint64_t Address,
                               llvm::MutableArrayRef<uint8_t> Into) const;
  /// Null if there is none.
  const Mapping *mappingAt(uint64_t Address) const;
  /// A page that is not mapped, as near to \p Address as there is one.
  uint64_t freePageNear(uint64_t Address) const;

  rt::File Memory;
  rt::File PageMap;
  /// In order of address.
  std::vector<Mapping> Mappings;
  std::vector<sandbox::Context> Threads;
  std::array<timespec, sandbox::ClockCount> Clocks = {};

private:
  llvm::Error readMappings();

  std::string Folder;
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_SNAPSHOT_H
