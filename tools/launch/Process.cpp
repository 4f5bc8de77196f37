//===- Process.cpp - Running a command to its end -------------------------===//
//
// LLVM's ExecuteAndWait neither passes signals on nor tells which one killed
// the command.
//
//===----------------------------------------------------------------------===//

#include "tools/launch/Process.h"

#include "passes/facts/Compatibility.h"
#include "tools/launch/Watchdog.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::launch {
namespace {

constexpr int PassedOn[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

/// Holds back those signals and SIGCHLD for the length of a scope.
class HeldSignals {
public:
  HeldSignals() {
    sigemptyset(&Held);
    sigaddset(&Held, SIGCHLD);
    for (int Signal : PassedOn)
      sigaddset(&Held, Signal);
    sigprocmask(SIG_BLOCK, &Held, &OldMask);
    // While SIGCHLD is ignored, the kernel discards exit statuses.
    OldChildHandler = std::signal(SIGCHLD, SIG_DFL);
  }
  HeldSignals(const HeldSignals &) = delete;
  HeldSignals &operator=(const HeldSignals &) = delete;
  ~HeldSignals() {
    // One that came with the command's end was meant for the command.
    for (timespec NoWait = {}; sigtimedwait(&Held, nullptr, &NoWait) > 0;) {
    }
    restore();
  }

  void restore() const {
    std::signal(SIGCHLD, OldChildHandler);
    sigprocmask(SIG_SETMASK, &OldMask, nullptr);
  }

  siginfo_t next() const {
    siginfo_t Info = {};
    sys::RetryAfterSignal(-1, sigwaitinfo, &Held, &Info);
    return Info;
  }

private:
  sigset_t Held;
  sigset_t OldMask;
  sighandler_t OldChildHandler;
};

/// The terminal sends its keys to the command as well, but tells only a
/// session's leader that it has hung up.
bool needsPassingOn(const siginfo_t &Info, pid_t Child) {
  if (Info.si_code == SI_KERNEL)
    return Info.si_signo == SIGHUP && getsid(0) == getpid();
  return Info.si_signo != SIGCHLD && Info.si_pid != Child;
}

Expected<Ending> waitFor(pid_t Child, const HeldSignals &Signals) {
  int Status = 0;
  bool Interrupted = false;
  for (pid_t Ended; (Ended = waitpid(Child, &Status, WNOHANG)) != Child;) {
    if (Ended < 0)
      return createStringError("lost track of the command: " + sys::StrError());
    siginfo_t Info = Signals.next();
    if (needsPassingOn(Info, Child))
      kill(Child, Info.si_signo);
    Interrupted |=
        is_contained({SIGINT, SIGTERM, SIGHUP, SIGQUIT}, Info.si_signo);
  }
  if (WIFSIGNALED(Status))
    return Ending{128 + WTERMSIG(Status), WTERMSIG(Status), Interrupted};
  return Ending{WEXITSTATUS(Status), 0, Interrupted};
}

/// Returns the error number if it fails.
int become(std::vector<std::string> Command, const Variables &Set,
           const std::string &Directory) {
  if (!Directory.empty()) {
    if (chdir(Directory.c_str()) != 0)
      return errno;
    setenv("PWD", Directory.c_str(), /*replace=*/1);
  }
  for (const auto &[Name, Value] : Set)
    setenv(Name.c_str(), Value.c_str(), /*replace=*/1);
  std::vector<char *> Words(Command.size() + 1);
  transform(Command, Words.begin(),
            [](std::string &Word) { return Word.data(); });
  execvp(Words.front(), Words.data());
  return errno;
}

std::string explain(const std::string &Word, std::error_code Code) {
  bool IsPath = StringRef(Word).contains('/');
  if (Code == std::errc::no_such_file_or_directory) {
    if (!findProgram(Word).empty())
      return "the interpreter or dynamic loader that it names is missing";
    if (!IsPath)
      return sys::fs::is_regular_file(Word)
                 ? "no such command in PATH; did you mean ./" + Word + "?"
                 : "no such command in PATH";
  }
  if (IsPath && sys::fs::is_directory(Word))
    return "it is a directory";
  if (IsPath && sys::fs::exists(Word) && !sys::fs::can_execute(Word))
    return "it is not executable; see chmod +x";
  return Code.message();
}

Error cannotStart(const std::string &Word, int Number) {
  std::error_code Code(Number, std::generic_category());
  return make_error<StartError>(
      "cannot run '" + Word + "': " + explain(Word, Code), Code);
}

} // namespace

char StartError::ID;

int StartError::status() const {
  return convertToErrorCode() == std::errc::no_such_file_or_directory ? 127
                                                                      : 126;
}

std::string findProgram(StringRef Word) {
  if (Word.empty())
    return "";
  ErrorOr<std::string> Path = sys::findProgramByName(Word);
  return Path && sys::fs::is_regular_file(*Path) ? *Path : "";
}

Error replaceWith(ArrayRef<std::string> Command, const Variables &Set,
                  const std::string &Directory) {
  return cannotStart(Command.front(), become(Command, Set, Directory));
}

Expected<Ending> execute(ArrayRef<std::string> Command, const Variables &Set,
                         const std::string &Directory) {
  assert(!Command.empty() && "a command names a program");
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return cannotStart(Command.front(), errno);
  auto ClosePipe = compat::atExit([&] { close(Pipe[0]); });

  HeldSignals Signals;
  pid_t Child = fork();
  if (Child == 0) {
    watchThisProcess();
    Signals.restore();
    int Failure = become(Command, Set, Directory);
    _exit(write(Pipe[1], &Failure, sizeof(Failure)) < 0 ? 126 : 127);
  }
  int Number = Child < 0 ? errno : 0;
  close(Pipe[1]);
  if (Child < 0)
    return cannotStart(Command.front(), Number);

  Expected<Ending> Ended = waitFor(Child, Signals);
  stopWatching(Child);
  if (Ended && read(Pipe[0], &Number, sizeof(Number)) > 0)
    return cannotStart(Command.front(), Number);
  return Ended;
}

} // namespace loopreport::launch
