//===- OutOfMemory.cpp - Ending when memory runs out ----------------------===//

#include "tools/support/OutOfMemory.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

#include <atomic>
#include <exception>
#include <new>
#include <unistd.h>

using namespace llvm;

namespace loopreport {
namespace {

std::terminate_handler DefaultTerminateHandler;

/// It allocates nothing, and only the first thread to come here speaks.
[[noreturn]] void exitSaying(StringRef Line) {
  static std::atomic_flag IsExiting;
  if (IsExiting.test_and_set())
    while (true)
      pause();
  std::ignore = write(STDERR_FILENO, Line.data(), Line.size());
  // Removes the draft of an output file.
  sys::RunInterruptHandlers();
  _exit(2);
}

[[noreturn]] void exitOutOfMemory() {
  exitSaying("loopreport: out of memory; free some, or raise the limit of "
             "`ulimit -v` or of the batch job\n");
}

void onTerminate() {
  try {
    if (std::current_exception())
      throw;
  } catch (const std::bad_alloc &) {
    exitOutOfMemory();
  } catch (const std::system_error &Failure) {
    exitIfOutOfMemory(Failure.code());
    if (Failure.code() == std::errc::resource_unavailable_try_again)
      exitSaying("loopreport: out of memory or of processes, so a thread "
                 "cannot start; raise the limit of `ulimit -v` or "
                 "`ulimit -u`\n");
  } catch (...) {
    DefaultTerminateHandler();
  }
  DefaultTerminateHandler();
}

} // namespace

void installOutOfMemoryHandlers() {
  std::set_new_handler(exitOutOfMemory);
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exitOutOfMemory(); });
  DefaultTerminateHandler = std::set_terminate(onTerminate);
}

void exitIfOutOfMemory(std::error_code Code) {
  if (Code == std::errc::not_enough_memory)
    exitOutOfMemory();
}

} // namespace loopreport
