//===- Tools.cpp - What every step of a sweep uses ------------------------===//

#include "tools/sweep/Tools.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace loopreport::sweep {

std::vector<std::string> splitWords(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> All;
  cl::TokenizeGNUCommandLine(Line, Saver, All);
  return {All.begin(), All.end()};
}

} // namespace loopreport::sweep
