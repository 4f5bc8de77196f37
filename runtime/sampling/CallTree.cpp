//===- CallTree.cpp - One thread's samples, merged by call stack ----------===//

#include "runtime/sampling/CallTree.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Warning.h"

using namespace loopreport::format;

namespace loopreport::rt {

SampleNode &CallTree::node(uint32_t Number) {
  unsigned Chunk = chunkOf(Number);
  auto *Nodes = reinterpret_cast<SampleNode *>(Chunks[Chunk] + 1);
  return Nodes[Number - firstNodeOf(Chunk)];
}

/// Returns the new node's number, or 0.
uint32_t CallTree::append(uint32_t Thread, uint32_t Parent, Frame New) {
  unsigned Chunk = chunkOf(Count + 1);
  if (Chunk >= MaxChunks) {
    warnOnce("a thread has too many different call stacks", "", 0,
             "time in new ones will be shown as unsampled");
    return 0;
  }
  SamplesRecord *&Record = Chunks[Chunk];
  if (!Record) {
    Record = static_cast<SamplesRecord *>(
        storage::allocate(sizeof(SamplesRecord) +
                          (FirstChunkNodes * sizeof(SampleNode) << Chunk)));
    if (!Record)
      return 0;
    Record->Thread = Thread;
    storage::publish(Record, ChunkKind::Samples);
  }
  SampleNode &Node = node(++Count);
  Node.Address = New.Address;
  Node.Module = New.Module;
  Node.Parent = Parent;
  std::atomic_ref(Record->Count).fetch_add(1, std::memory_order_release);
  return Count;
}

/// Finds or adds a node, and moves it to the front of its siblings.
uint32_t CallTree::child(uint32_t Thread, uint32_t Parent, Frame Wanted) {
  uint32_t &First = Parent != 0 ? node(Parent).FirstChild : FirstRoot;
  uint32_t *Link = &First;
  while (*Link != 0 && (node(*Link).Address != Wanted.Address ||
                        node(*Link).Module != Wanted.Module))
    Link = &node(*Link).NextSibling;

  uint32_t Number = *Link;
  if (Number != 0)
    *Link = node(Number).NextSibling;
  else
    Number = append(Thread, Parent, Wanted);
  if (Number != 0) {
    node(Number).NextSibling = First;
    First = Number;
  }
  return Number;
}

uint32_t CallTree::add(uint32_t Thread, const CallStack &Stack,
                       uint64_t CpuNs) {
  uint32_t Number = 0;
  if (Stack.Truncated) {
    Number = child(Thread, 0, {0, UnknownCallers});
    if (Number == 0)
      return 0;
  }
  for (size_t I = Stack.Frames.size(); I-- != 0;) {
    Number = child(Thread, Number, Stack.Frames[I]);
    if (Number == 0)
      return 0;
  }
  SampleNode &Node = node(Number);
  ++Node.Samples;
  Node.CpuNs += CpuNs;
  return Number;
}

void CallTree::discard() {
  for (uint32_t Number = 1; Number <= Count; ++Number)
    node(Number).Samples = node(Number).CpuNs = 0;
}

} // namespace loopreport::rt
