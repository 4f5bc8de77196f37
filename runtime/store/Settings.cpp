//===- Settings.cpp - What the environment asks of the runtime ------------===//

#include "runtime/store/Settings.h"
#include "runtime/ExplainFormat.h"
#include "runtime/Format.h"
#include "runtime/support/LauncherVariables.h"
#include "runtime/support/Papi.h"
#include "runtime/support/ProcStat.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"
#include "runtime/support/Warning.h"

#include <chrono>
#include <optional>
#include <sys/auxv.h>
#include <unistd.h>

/// Where the kernel put argc, with the arguments and environment after it.
extern "C" void *InitialStack asm("__libc_stack_end");

namespace loopreport::rt {
namespace {

/// The kernel's tick, 100 to 1,000 Hz, caps this rate.
constexpr uint32_t DefaultFrequency = 1000;
constexpr uint32_t MaxFrequency = 1'000'000;
constexpr uint64_t MaxDelaySeconds = 100'000'000;

PathText Directory;
std::optional<uint32_t> Frequency;
format::RankRecord Rank;
Text<2048> Events;
PathText PapiFile;
Text<128> Examiner;
uint64_t DelayNs;

char **environment() {
  if (environ)
    return environ;
  // libc sets `environ` only after a program's .preinit_array has run.
  auto *Stack = static_cast<char **>(InitialStack);
  uintptr_t Count = toWord(Stack[0]);
  bool Early = program_invocation_name[0] == 0 && getauxval(AT_BASE) != 0;
  return Early ? Stack + Count + 2 : nullptr;
}

/// Null if the variable is unset or empty.
const char *variable(const char *Name) {
  size_t Size = length(Name);
  for (char **Entry = environment(); Entry && *Entry; ++Entry)
    if (equalBytes(*Entry, Name, Size) && (*Entry)[Size] == '=')
      return (*Entry)[Size + 1] != 0 ? *Entry + Size + 1 : nullptr;
  return nullptr;
}

std::optional<uint32_t> readFrequency() {
  const char *Setting = variable("LOOPREPORT_FREQUENCY");
  if (!Setting)
    return std::nullopt;
  const char *Rest = Setting;
  uint64_t Value = parseNumber(Rest, MaxFrequency);
  if (*Rest == 0)
    return Value;
  warn("LOOPREPORT_FREQUENCY must be a whole number from 0 to 1000000, not ",
       Setting, 0, "using the default");
  return std::nullopt;
}

uint64_t readDelay() {
  const char *Setting = variable("LOOPREPORT_START");
  if (!Setting)
    return 0;
  const char *Rest = Setting;
  uint64_t Ns = parseNumber(Rest, MaxDelaySeconds) * NsPerSecond;
  if (*Rest == '.') {
    ++Rest;
    for (uint64_t Unit = NsPerSecond / 10; *Rest >= '0' && *Rest <= '9';
         ++Rest) {
      Ns += (*Rest - '0') * Unit;
      Unit /= 10;
    }
  }
  if (*Rest == 0)
    return Ns;
  warn("LOOPREPORT_START must be a number of seconds, such as 2.5, not ",
       Setting, 0, "profiling from the start");
  return 0;
}

/// Creates Directory and its parents. Returns -EEXIST if it was there already.
long makeDirectories() {
  if (Directory.overflowed())
    return -ENAMETOOLONG;
  long Result = sys(SYS_mkdirat, AT_FDCWD, Directory.data(), 0777);
  if (Result != -ENOENT)
    return Result;
  static PathText Parent;
  Parent.truncate(0);
  for (const char *C = Directory.data(); *C != 0; Parent << *C++) {
    if (*C != '/' || Parent.size() == 0)
      continue;
    Result = sys(SYS_mkdirat, AT_FDCWD, Parent.data(), 0777);
    if (Result != 0 && Result != -EEXIST)
      return Result;
  }
  return sys(SYS_mkdirat, AT_FDCWD, Directory.data(), 0777);
}

/// Appends, for example, `app-20250131-235959`, in UTC.
void appendRunName() {
  const char *Program = toPointer<const char>(getauxval(AT_EXECFN));
  for (const char *C = Program; C && *C != 0; ++C)
    if (*C == '/')
      Program = C + 1;
  Directory.name(Program ? Program : "run", 64) << '-';

  constexpr uint64_t SecondsPerDay = 86400;
  uint64_t Seconds = readClock(CLOCK_REALTIME) / NsPerSecond;
  std::chrono::year_month_day Date{
      std::chrono::sys_days{std::chrono::days{Seconds / SecondsPerDay}}};
  Directory.number(static_cast<int>(Date.year()))
          .number(static_cast<unsigned>(Date.month()), 10, 2)
          .number(static_cast<unsigned>(Date.day()), 10, 2)
      << '-';
  Directory.number(Seconds % SecondsPerDay / 3600, 10, 2)
      .number(Seconds / 60 % 60, 10, 2)
      .number(Seconds % 60, 10, 2);
}

long createDirectory() {
  const char *Output = variable("LOOPREPORT_OUTPUT");
  if (!Output || Output[0] != '/') {
    static char Current[4096];
    long Result = sys(SYS_getcwd, Current, sizeof(Current));
    if (Result < 0 || Current[0] != '/') {
      Directory << (Output ? Output : format::DefaultParentDirectory);
      return Result < 0 ? Result : -ENOENT;
    }
    Directory << Current << (Current[1] != 0 ? "/" : "");
  }

  uint64_t Job = Output ? 0 : LauncherVariables(variable).jobKey();
  if (Output || Job != 0) {
    if (Output)
      Directory << Output;
    else
      (Directory << format::DefaultParentDirectory << "/job-").number(Job, 16);
    long Result = makeDirectories();
    return Result == -EEXIST ? 0 : Result;
  }

  Directory << format::DefaultParentDirectory << '/';
  appendRunName();
  size_t Stem = Directory.size();
  long Result = makeDirectories();
  for (uint64_t Attempt = 2; Result == -EEXIST; ++Attempt) {
    Directory.truncate(Stem);
    (Directory << '-').number(Attempt);
    Result = makeDirectories();
  }
  return Result;
}

} // namespace

bool loadSettings() {
  if (long Error = createDirectory()) {
    warnOnce("cannot create ", Directory.data(), Error,
             "not profiling (set LOOPREPORT_OUTPUT to a writable directory)");
    return false;
  }
  Frequency = readFrequency();
  Rank = LauncherVariables(variable).membership().Place;
  if (const char *Names = variable("LOOPREPORT_COUNTERS"))
    Events << Names;
  if (const char *Path = variable(papi::PathVariable))
    PapiFile << Path;
  if (const char *Name = variable(format::ExaminerVariable))
    Examiner << Name;
  DelayNs = readDelay();
  return true;
}

const char *profileDirectory() { return Directory.data(); }

uint32_t samplingFrequency() { return Frequency.value_or(DefaultFrequency); }

bool isFrequencyChosen() { return Frequency > 0U; }

format::RankRecord jobRank() { return Rank; }

const char *eventNames() { return Events.data(); }

const char *papiPath() { return PapiFile.data(); }

const char *examinerName() { return Examiner.data(); }

uint64_t startDelayNs() { return DelayNs; }

uint64_t birthTicks(long Pid) { return ProcStat(Pid).startTime(); }

} // namespace loopreport::rt
