//===- ProfileFuzzer.cpp - Any bytes as a process file --------------------===//
//
// The reader must refuse them, or give a process whose indices are in range.
//
//===----------------------------------------------------------------------===//

#include "tools/profile/ProcessFile.h"

#include <cstdlib>

using namespace loopreport;

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::optional<profile::ProcessFile> File =
      llvm::expectedToStdOptional(profile::parseProcessFile(
          llvm::StringRef(reinterpret_cast<const char *>(Data), Size)));
  if (!File)
    return 0;
  auto Check = [&](uint32_t Module) {
    if (Module >= File->Modules.size())
      std::abort();
  };
  for (const profile::Thread &Thread : File->Contents.Threads) {
    for (const profile::CounterBlock &Block : Thread.Counters)
      Check(Block.Module);
    for (const profile::Stack &Stack : Thread.Stacks)
      for (profile::Frame Frame : Stack.Frames)
        if (Frame.Module)
          Check(*Frame.Module);
  }
  return 0;
}
