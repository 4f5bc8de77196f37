//===- Trace.h - What run --explain recorded in one pause -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_PROFILE_TRACE_H
#define LOOPREPORT_TOOLS_PROFILE_TRACE_H

#include "runtime/ExplainFormat.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace loopreport::profile {

/// In a Profile, each ModuleAddress::Module is an index into Profile::Modules,
/// or InNoModule.
struct Trace {
  static constexpr uint32_t InNoModule = UINT32_MAX;

  /// Takes the payload of a chunk, and returns whether it is valid.
  bool parse(llvm::StringRef Chunk);
  void forEachModule(llvm::function_ref<void(uint32_t &)> Visit);

  format::TraceRecord Header = {};
  std::vector<format::TracedInstruction> Instructions;
  std::vector<format::TracedAccess> Accesses;
};

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_TRACE_H
