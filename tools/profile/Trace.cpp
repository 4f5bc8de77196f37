//===- Trace.cpp - What run --explain recorded in one pause ---------------===//

#include "tools/profile/Trace.h"

#include "tools/profile/Bytes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::profile {

bool Trace::parse(StringRef Chunk) {
  if (!consume(Chunk, Header) || Header.Threads == 0 ||
      Chunk.size() != (Header.Instructions * sizeof(TracedInstruction)) +
                          (Header.Accesses * sizeof(TracedAccess)))
    return false;
  Instructions.resize(Header.Instructions);
  Accesses.resize(Header.Accesses);
  for (TracedInstruction &Instruction : Instructions)
    consume(Chunk, Instruction);
  for (TracedAccess &Access : Accesses)
    consume(Chunk, Access);
  return all_of(Accesses, [](const TracedAccess &Access) {
    return Access.Jumps < Access.Count && Access.Lowest < Access.Highest;
  });
}

void Trace::forEachModule(function_ref<void(uint32_t &)> Visit) {
  for (TracedInstruction &Instruction : Instructions)
    Visit(Instruction.At.Module);
  for (TracedAccess &Access : Accesses)
    for (ModuleAddress *Place :
         {&Access.At, &Access.Data, &Access.BlockingStore})
      Visit(Place->Module);
}

} // namespace loopreport::profile
