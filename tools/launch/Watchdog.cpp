//===- Watchdog.cpp - Ending commands when this process dies --------------===//

#include "tools/launch/Watchdog.h"

#include "runtime/support/ProcStat.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <set>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::launch {
namespace {

/// As many commands as Linux can have CPUs. A free entry is 0.
using CommandList = std::array<std::atomic<pid_t>, 8192>;

CommandList *WatchedCommands;
pid_t WatchdogPid;
/// The end of the pipe that closes with this process.
int Lifeline = -1;

void replaceEntry(pid_t Old, pid_t New) {
  if (WatchedCommands)
    for (std::atomic<pid_t> &Entry : *WatchedCommands)
      if (pid_t Wanted = Old; Entry.compare_exchange_strong(Wanted, New))
        return;
}

[[noreturn]] void runWatchdog(int ReadEnd) {
  // What is sent to loopreport's process group or name must miss the watchdog.
  setsid();
  prctl(PR_SET_NAME, "watchdog");
  // It keeps no pipe open and no file locked.
  close(Lifeline);
  for (const std::string &Name : namesIn("/proc/self/fd"))
    if (int Descriptor = 0;
        to_integer(Name, Descriptor, 10) && Descriptor != ReadEnd)
      close(Descriptor);
  char Nothing = 0;
  sys::RetryAfterSignal(-1, read, ReadEnd, &Nothing, 1);
  for (pid_t Command : *WatchedCommands)
    if (Command)
      killProcessTree(Command);
  _exit(0);
}

} // namespace

int startWatchdog() {
  if (WatchdogPid > 0)
    return 0;
  if (!WatchedCommands) {
    void *Shared = mmap(nullptr, sizeof(CommandList), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (Shared == MAP_FAILED)
      return errno;
    WatchedCommands = new (Shared) CommandList();
  }
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return errno;
  Lifeline = Pipe[1];
  sigset_t All;
  sigset_t Old;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Old);
  WatchdogPid = fork();
  if (WatchdogPid == 0)
    runWatchdog(Pipe[0]);
  int Failure = WatchdogPid < 0 ? errno : 0;
  pthread_sigmask(SIG_SETMASK, &Old, nullptr);
  close(Pipe[0]);
  if (Failure)
    close(Lifeline);
  else // Until it has its own session, a signal to the group would kill it.
    while (getsid(WatchdogPid) == getsid(0) &&
           waitpid(WatchdogPid, nullptr, WNOHANG) == 0)
      usleep(100);
  return Failure;
}

void stopWatchdog() {
  if (WatchdogPid <= 0)
    return;
  close(Lifeline);
  sys::RetryAfterSignal(-1, waitpid, std::exchange(WatchdogPid, 0), nullptr, 0);
}

void watchThisProcess() { replaceEntry(0, getpid()); }

void stopWatching(pid_t Command) { replaceEntry(Command, 0); }

void killProcessTree(pid_t Command) {
  // A stopped process starts no others, and stays the parent of its children.
  std::set<pid_t> Tree = {Command};
  kill(Command, SIGSTOP);
  for (size_t Known = 0; std::exchange(Known, Tree.size()) != Tree.size();)
    for (const std::string &Name : namesIn("/proc"))
      if (pid_t Process = 0; to_integer(Name, Process, 10) &&
                             !Tree.contains(Process) &&
                             (Tree.contains(getsid(Process)) ||
                              Tree.contains(rt::ProcStat(Process).parent())) &&
                             kill(Process, SIGSTOP) == 0)
        Tree.insert(Process);
  kill(-Command, SIGKILL);
  for (pid_t Process : Tree)
    kill(Process, SIGKILL);
}

} // namespace loopreport::launch
