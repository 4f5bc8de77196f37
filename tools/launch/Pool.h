//===- Pool.h - Running many commands, unattended ---------------*- C++ -*-===//
//
// Each job gets its own session, no input, a log and a time limit. While a Pool
// exists, a signal that would end this process ends its jobs instead, and a
// watchdog ends them if this process dies.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_POOL_H
#define LOOPREPORT_TOOLS_LAUNCH_POOL_H

#include "tools/launch/Process.h"

#include <chrono>
#include <csignal>

namespace loopreport::launch {

struct Job {
  std::vector<std::string> Command;
  Variables Set = {};
  /// The file for standard error. Standard output is appended to Output, or
  /// goes to Log too if Output is empty.
  std::string Log;
  std::string Output = "";
  double MostSeconds = 0;
  /// If empty, the directory and the CPUs are those of this process.
  std::string Directory = "";
  std::vector<unsigned> Cpus = {};
};

/// The job was killed at its time limit.
class TimeoutError : public llvm::ErrorInfo<TimeoutError, llvm::StringError> {
public:
  using ErrorInfo::ErrorInfo;

  static char ID;
};

/// Measures the wall time since it was made.
class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - Start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
};

/// Only one Pool may exist at a time.
class Pool {
public:
  Pool();
  Pool(const Pool &) = delete;
  Pool &operator=(const Pool &) = delete;
  ~Pool();

  /// The signal that asked this process to stop, or 0. After it no job starts,
  /// and Done is not called.
  static int interruption();

  /// Returns the job's wall time. The error has no subject, as in "exited with
  /// status 1". An interruption counts as the job's failure.
  llvm::Expected<double> run(const Job &Job);
  /// The same, and the error ends with the cause in the job's log.
  llvm::Expected<double> runChecked(const Job &Job);
  /// Runs the jobs numbered below Count, Width at a time.
  void run(size_t Count, size_t Width, llvm::function_ref<Job(size_t)> Make,
           llvm::function_ref<void(size_t, llvm::Expected<double>)> Done);

  /// Ends early if it is interrupted.
  void sleep(double Seconds);

private:
  std::map<int, struct sigaction> Before;
};

/// The first line of a log that reports an error, or else its last line.
std::string causeIn(const llvm::Twine &Log);
/// Adds that line to Failure: "exited with status 1: a.c:3: error: ...".
llvm::Error withCause(llvm::Error Failure, const llvm::Twine &Log);

std::string hostName();

/// The CPUs that this process may run on, in order; at least one.
std::vector<unsigned> allowedCpus();
/// Pins the calling thread to Cpus.
void moveTo(llvm::ArrayRef<unsigned> Cpus);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_POOL_H
