//===- ProfileFuzzer.cpp - Any bytes as a file of a profile ---------------===//
//
// The readers must refuse them, or give a process whose indices are in range,
// or a record that can be written and read again.
//
//===----------------------------------------------------------------------===//

#include "tools/profile/ProcessFile.h"
#include "tools/profile/RunRecord.h"

#include <cstdlib>

using namespace loopreport;

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  if (Bytes.starts_with("argument=")) {
    auto Record = llvm::expectedToStdOptional(profile::parseRunRecord(Bytes));
    if (Record &&
        llvm::errorToBool(
            profile::parseRunRecord(profile::encode(*Record)).takeError()))
      std::abort();
    return 0;
  }
  auto File = llvm::expectedToStdOptional(profile::parseProcessFile(Bytes));
  if (!File)
    return 0;
  auto Check = [&](uint32_t Module) {
    if (Module >= File->Modules.size())
      std::abort();
  };
  for (const profile::Thread &Thread : File->Contents.Threads) {
    for (const profile::CounterBlock &Block : Thread.Counters)
      Check(Block.Module);
    for (const profile::Frame &Frame : Thread.Frames)
      if (Frame.Module)
        Check(*Frame.Module);
  }
  return 0;
}
