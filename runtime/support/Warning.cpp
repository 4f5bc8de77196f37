//===- Warning.cpp - The runtime's one line on stderr ---------------------===//

#include "runtime/support/Warning.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"

#include <cstring>
#include <unistd.h>

namespace loopreport::rt {
namespace {

struct stat Stderr;
std::atomic<bool> Warned;
Text<4608> Line;

bool stderrIsUnchanged() {
  static struct stat Now;
  return sys(SYS_fstat, STDERR_FILENO, &Now) == 0 &&
         Now.st_dev == Stderr.st_dev && Now.st_ino == Stderr.st_ino;
}

/// Takes back a signal that our own write raised.
void discardPending(int Signal) {
  uint64_t Set = uint64_t{1} << (Signal - 1);
  timespec NoWait = {};
  sys(SYS_rt_sigtimedwait, &Set, nullptr, &NoWait, sizeof(Set));
}

} // namespace

void rememberStderr() { sys(SYS_fstat, STDERR_FILENO, &Stderr); }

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
  if (Result == -EPIPE)
    discardPending(SIGPIPE);
  if (Result == -EFBIG)
    discardPending(SIGXFSZ);
}

void warnOnce(const char *Problem, const char *Subject, long Error,
              const char *Consequence) {
  if (!Warned.exchange(true))
    warn(Problem, Subject, Error, Consequence);
}

} // namespace loopreport::rt
