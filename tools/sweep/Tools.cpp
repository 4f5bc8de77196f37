//===- Tools.cpp - What every step of a sweep uses ------------------------===//

#include "tools/sweep/Tools.h"

#include "tools/support/Strings.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace loopreport::sweep {

Error writeFile(const Twine &Path, StringRef Bytes) {
  std::error_code Code;
  raw_fd_ostream Out(Path.str(), Code);
  if (!Code) {
    Out << Bytes;
    Out.close();
    Code = Out.error();
    Out.clear_error();
  }
  return Code
             ? createStringError("cannot write " + Path + ": " + Code.message())
             : Error::success();
}

std::vector<std::string> splitWords(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> All;
  cl::TokenizeGNUCommandLine(Line, Saver, All);
  return {All.begin(), All.end()};
}

std::string causeIn(const Twine &Log) {
  constexpr size_t Longest = 300;
  auto Read = MemoryBuffer::getFile(Log);
  if (!Read)
    return "";
  StringRef Line;
  for (StringRef Next : split((*Read)->getBuffer().rtrim(), '\n')) {
    Line = Next;
    if (Line.contains_insensitive("error:") ||
        Line.contains("undefined reference"))
      break;
  }
  return elideEnd(printable(Line.trim().take_front(2 * Longest)), Longest);
}

} // namespace loopreport::sweep
