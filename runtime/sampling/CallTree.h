//===- CallTree.h - One thread's samples, merged by call stack --*- C++ -*-===//
//
// The tree lives in the process's file. It grows with the number of different
// stacks, not with the number of samples.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_CALLTREE_H
#define LOOPREPORT_RUNTIME_SAMPLING_CALLTREE_H

#include "runtime/Format.h"
#include "runtime/unwind/Unwinder.h"

#include <bit>

namespace loopreport::rt {

/// All zeros is the empty tree.
class CallTree {
public:
  /// Each chunk holds twice the nodes of the last: a million in all, or 40 MiB.
  static constexpr uint32_t FirstChunkNodes = 64;
  static constexpr unsigned MaxChunks = 14;

  static constexpr unsigned chunkOf(uint32_t Node) {
    return std::bit_width(((Node - 1) / FirstChunkNodes) + 1) - 1;
  }
  static constexpr uint32_t firstNodeOf(unsigned Chunk) {
    return (FirstChunkNodes << Chunk) - FirstChunkNodes + 1;
  }

  /// Returns the innermost frame's node, or 0 if the stack is new and there is
  /// no room for it.
  uint32_t add(uint32_t Thread, const CallStack &Stack, uint64_t CpuNs);

  /// Forgets the samples, and keeps the nodes.
  void discard();

private:
  format::SampleNode &node(uint32_t Number);
  uint32_t append(uint32_t Thread, uint32_t Parent, Frame New);
  uint32_t child(uint32_t Thread, uint32_t Parent, Frame Wanted);

  format::SamplesRecord *Chunks[MaxChunks];
  uint32_t Count;
  uint32_t FirstRoot;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_CALLTREE_H
