//===- Pool.cpp - Running many commands, unattended -----------------------===//

#include "tools/launch/Pool.h"

#include "runtime/support/Affinity.h"
#include "tools/launch/Watchdog.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>
#include <cstring>
#include <fcntl.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::launch {
namespace {

constexpr int Watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

volatile std::sig_atomic_t Stop;
volatile std::sig_atomic_t Woken;

struct Running {
  size_t Number;
  double MostSeconds;
  pid_t Pid = 0;
  Stopwatch Time = {};

  double secondsLeft() const { return MostSeconds - Time.seconds(); }
};

void onSignal(int Signal) {
  Woken = 1;
  if (Signal != SIGCHLD)
    Stop = Signal;
  // LLVM's idle threads can take a signal that the first one is waiting for.
  if (gettid() != getpid())
    tgkill(getpid(), getpid(), SIGCHLD);
}

/// Returns at once if a signal has come since the last call.
void awaitSignal(double Seconds) {
  sigset_t Held;
  sigset_t Old;
  sigemptyset(&Held);
  for (int Signal : Watched)
    sigaddset(&Held, Signal);
  pthread_sigmask(SIG_BLOCK, &Held, &Old);
  sigset_t Open = Old;
  sigdelset(&Open, SIGCHLD);
  Seconds = std::max(Seconds, 0.0);
  timespec Limit = {static_cast<time_t>(Seconds),
                    static_cast<long>(std::fmod(Seconds, 1) * 1e9)};
  if (!Woken)
    pselect(0, nullptr, nullptr, nullptr, &Limit, &Open);
  Woken = 0;
  pthread_sigmask(SIG_SETMASK, &Old, nullptr);
}

std::vector<char *> pointersTo(std::vector<std::string> &Words) {
  std::vector<char *> All(Words.size() + 1);
  transform(Words, All.begin(), [](std::string &Word) { return Word.data(); });
  return All;
}

rt::CpuSet setOf(ArrayRef<unsigned> Cpus) {
  rt::CpuSet Set;
  for (unsigned Cpu : Cpus)
    Set.add(Cpu);
  return Set;
}

/// What a child needs between clone and exec, when it shares this process's
/// memory and must not allocate.
struct ChildSetup {
  const Job &What;
  const char *Program;
  char **Arguments;
  char **Environment;
  sigset_t SignalMask = {};
  int Failure = 0;
};

bool openAs(int Descriptor, const char *Path, int Flags) {
  close(Descriptor);
  int Opened = open(Path, Flags, 0666);
  return Opened == Descriptor ||
         (Opened >= 0 && dup2(Opened, Descriptor) >= 0 && close(Opened) == 0);
}

int startChild(void *Data) {
  auto &Setup = *static_cast<ChildSetup *>(Data);
  const Job &Job = Setup.What;
  watchThisProcess();
  setsid();
  // A handler would run on this process's variables.
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (std::signal(Signal, SIG_DFL) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  sigprocmask(SIG_SETMASK, &Setup.SignalMask, nullptr);
  constexpr int Adding = O_WRONLY | O_CREAT | O_APPEND;
  const std::string &Output = Job.Output.empty() ? Job.Log : Job.Output;
  if (openAs(STDIN_FILENO, "/dev/null", O_RDONLY) &&
      openAs(STDERR_FILENO, Job.Log.c_str(), Adding | O_TRUNC) &&
      openAs(STDOUT_FILENO, Output.c_str(), Adding) &&
      (Job.Cpus.empty() || setOf(Job.Cpus).setAffinity()) &&
      (Job.Directory.empty() || chdir(Job.Directory.c_str()) == 0))
    execve(Setup.Program, Setup.Arguments, Setup.Environment);
  Setup.Failure = errno;
  _exit(127);
}

/// As posix_spawnp, whose child could not tell the watchdog of itself. Returns
/// an error number, or 0.
int spawn(Job &Job, pid_t &Pid) {
  if (int Failure = startWatchdog())
    return Failure;
  std::vector<std::string> Environment;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!Job.Set.contains(StringRef(*Entry).split('=').first.str()))
      Environment.emplace_back(*Entry);
  for (const auto &[Name, Value] : Job.Set)
    Environment.push_back(Name + "=" + Value);
  std::string Program = Job.Command.front();
  if (!StringRef(Program).contains('/'))
    Program = findProgram(Program);
  std::vector<char *> Arguments = pointersTo(Job.Command);
  std::vector<char *> Entries = pointersTo(Environment);
  ChildSetup Setup = {Job, Program.c_str(), Arguments.data(), Entries.data()};

  alignas(16) static char Stack[64 << 10];
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Setup.SignalMask);
  Pid = clone(startChild, std::end(Stack), CLONE_VM | CLONE_VFORK | SIGCHLD,
              &Setup);
  int Failure = Pid < 0 ? errno : Setup.Failure;
  pthread_sigmask(SIG_SETMASK, &Setup.SignalMask, nullptr);
  if (Failure && Pid > 0) {
    stopWatching(Pid);
    sys::RetryAfterSignal(-1, waitpid, Pid, nullptr, 0);
  }
  return Failure;
}

bool hasEnded(pid_t Pid) {
  siginfo_t Info = {};
  return waitid(P_PID, Pid, &Info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         Info.si_pid != 0;
}

/// Kills the job's remaining processes, and then reaps it. In that order its
/// process ID cannot have gone to another group.
Expected<double> finish(const Running &Job) {
  double Seconds = Job.Time.seconds();
  bool TimedOut = !hasEnded(Job.Pid);
  // Some commands, such as timeout and mpirun, make groups of their own.
  if (TimedOut)
    killProcessTree(Job.Pid);
  else
    kill(-Job.Pid, SIGKILL);
  stopWatching(Job.Pid);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Job.Pid, &Status, 0);
  if (TimedOut)
    return make_error<TimeoutError>(
        formatv("took over {0} s", llvm::format("%g", Job.MostSeconds)),
        make_error_code(std::errc::timed_out));
  if (WIFSIGNALED(Status))
    return createStringError("was killed by signal %d (%s)", WTERMSIG(Status),
                             strsignal(WTERMSIG(Status)));
  if (WEXITSTATUS(Status) != 0)
    return createStringError("exited with status %d", WEXITSTATUS(Status));
  return Seconds;
}

/// Never empty.
std::vector<unsigned> onlineCpus() {
  std::vector<unsigned> All;
  std::string List = contentsOf("/sys/devices/system/cpu/online");
  // It reads like `0-3,8`.
  for (StringRef Range : split(StringRef(List).trim(), ',')) {
    unsigned First = 0;
    unsigned Last = 0;
    if (to_integer(Range.split('-').first, First, 10) &&
        to_integer(Range.substr(Range.find('-') + 1), Last, 10))
      append_range(All, seq_inclusive(First, Last));
  }
  if (All.empty())
    All.push_back(std::max(sched_getcpu(), 0));
  return All;
}

} // namespace

char TimeoutError::ID;

Pool::Pool() {
  struct sigaction Action = {};
  Action.sa_handler = onSignal;
  Action.sa_flags = SA_RESTART | SA_NOCLDSTOP;
  for (int Signal : Watched) {
    sigaction(Signal, nullptr, &Before[Signal]);
    // A signal stays ignored, as under nohup, and tune outlives SIGPIPE.
    sighandler_t Handler = Before[Signal].sa_handler;
    if (Signal == SIGCHLD ||
        (Signal == SIGPIPE ? Handler == SIG_DFL : Handler != SIG_IGN))
      sigaction(Signal, &Action, nullptr);
  }
  // If this fails, each job tries again and reports it.
  startWatchdog();
}

Pool::~Pool() {
  stopWatchdog();
  for (const auto &[Signal, Action] : Before)
    sigaction(Signal, &Action, nullptr);
}

int Pool::interruption() { return Stop; }

void Pool::run(size_t Count, size_t Width, function_ref<Job(size_t)> Make,
               function_ref<void(size_t, Expected<double>)> Done) {
  std::vector<Running> Live;
  for (size_t Next = 0; !Stop && (Next < Count || !Live.empty());) {
    auto Over = find_if(Live, [](const Running &Job) {
      return hasEnded(Job.Pid) || Job.secondsLeft() <= 0;
    });
    if (Over != Live.end()) {
      Running Ended = *Over;
      Live.erase(Over);
      // Slurm and kill -1 signal a command and this process together.
      if (Expected<double> Seconds = finish(Ended); Stop)
        consumeError(Seconds.takeError());
      else
        Done(Ended.Number, std::move(Seconds));
    } else if (Next < Count && Live.size() < Width) {
      Job Job = Make(Next);
      Running Started = {Next++, Job.MostSeconds};
      if (int Failure = spawn(Job, Started.Pid))
        Done(Started.Number,
             createStringError("could not start " + Job.Command.front() + ": " +
                               sys::StrError(Failure)));
      else
        Live.push_back(Started);
    } else {
      double Soonest = INFINITY;
      for (const Running &Job : Live)
        Soonest = std::min(Soonest, Job.secondsLeft());
      awaitSignal(Soonest);
    }
  }
  for (const Running &Job : Live)
    consumeError(finish(Job).takeError());
}

Expected<double> Pool::run(const Job &Job) {
  std::optional<Expected<double>> Result;
  run(
      1, 1, [&](size_t) { return Job; },
      [&](size_t, Expected<double> Seconds) { Result = std::move(Seconds); });
  return Result ? std::move(*Result) : createStringError("was interrupted");
}

Expected<double> Pool::runChecked(const Job &Job) {
  Expected<double> Seconds = run(Job);
  return Seconds ? std::move(Seconds) : withCause(Seconds.takeError(), Job.Log);
}

void Pool::sleep(double Seconds) {
  for (Stopwatch Slept; !Stop && Slept.seconds() < Seconds;)
    awaitSignal(Seconds - Slept.seconds());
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
        Line.contains("undefined reference") ||
        Line.contains("multiple definition"))
      break;
  }
  return elideEnd(printable(Line.trim().take_front(2 * Longest)), Longest);
}

Error withCause(Error Failure, const Twine &Log) {
  std::string Cause = causeIn(Log);
  return withContext("", std::move(Failure), Cause.empty() ? "" : ": " + Cause);
}

std::string hostName() {
  std::array<char, 256> Name = {};
  gethostname(Name.data(), Name.size() - 1);
  return Name.data();
}

void moveTo(ArrayRef<unsigned> Cpus) { setOf(Cpus).setAffinity(); }

std::vector<unsigned> allowedCpus() {
  rt::CpuSet Set;
  // A sandbox may refuse the call. Every CPU that is online then stands in.
  if (!Set.readAffinity())
    return onlineCpus();
  std::vector<unsigned> All;
  for (unsigned Cpu = 0; Cpu < rt::MaxCpus; ++Cpu)
    if (Set.contains(Cpu))
      All.push_back(Cpu);
  return All;
}

} // namespace loopreport::launch
