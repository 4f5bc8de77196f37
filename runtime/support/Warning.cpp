//===- Warning.cpp - The runtime's one line on stderr ---------------------===//

#include "runtime/support/Warning.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"

#include <cstring>
#include <unistd.h>

namespace loopreport::rt {
namespace {

struct stat Stderr;
/// In memory that forked children share, if there is any.
std::atomic<bool> WarnedHere;
std::atomic<bool> *Warned = &WarnedHere;
Text<4608> Line;

bool stderrIsUnchanged() {
  static struct stat Now;
  return sys(SYS_fstat, STDERR_FILENO, &Now) == 0 &&
         Now.st_dev == Stderr.st_dev && Now.st_ino == Stderr.st_ino;
}

} // namespace

void prepareWarnings() {
  sys(SYS_fstat, STDERR_FILENO, &Stderr);
  if (auto *Shared = mapZeroed<std::atomic<bool>>(MAP_SHARED))
    Warned = Shared;
}

void warn(const char *Problem, const char *Subject, long Error,
          const char *Consequence) {
  if (!stderrIsUnchanged())
    return;
  Line.truncate(0);
  Line << "loopreport: " << Problem;
  for (const char *C = Subject; *C != 0; ++C)
    Line << (static_cast<unsigned char>(*C) < ' ' ? '?' : *C);
  if (Error != 0)
    if (const char *Reason = strerrordesc_np(static_cast<int>(-Error)))
      Line << ": " << Reason;
  Line << "; " << Consequence << '\n';

  long Result = sys(SYS_write, STDERR_FILENO, Line.data(), Line.size());
  // Take back a signal that this write raised.
  if (Result == -EPIPE)
    takePending(SIGPIPE);
  if (Result == -EFBIG)
    takePending(SIGXFSZ);
}

void warnOnce(const char *Problem, const char *Subject, long Error,
              const char *Consequence) {
  // A child whose stderr goes elsewhere leaves the line to another process.
  if (stderrIsUnchanged() && !Warned->exchange(true))
    warn(Problem, Subject, Error, Consequence);
}

} // namespace loopreport::rt
