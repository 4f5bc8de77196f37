//===- Sandbox.h - The process that runs a copy of the program --*- C++ -*-===//
//
// runtime/sandbox/Protocol.h describes the other side.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_SANDBOX_H
#define LOOPREPORT_TOOLS_EXPLAIN_SANDBOX_H

#include "runtime/support/LocalSocket.h"
#include "tools/explain/Snapshot.h"

#include <memory>

namespace loopreport::explain {

/// The memory that the examiner may take: a quarter of what is available, from
/// 64 MiB to 1 GiB.
uint64_t spareBytes();

inline uint64_t nowNs() { return rt::readClock(CLOCK_MONOTONIC); }

class Sandbox {
public:
  /// Starts \p Program on a copy of \p Paused. With \p HugePages, the copy has
  /// them for every large mapping, whether the program does or not.
  static llvm::Expected<std::unique_ptr<Sandbox>>
  start(const std::string &Program, const Snapshot &Paused,
        bool HugePages = false);
  Sandbox(const Sandbox &) = delete;
  Sandbox &operator=(const Sandbox &) = delete;
  ~Sandbox();

  sandbox::Shared &shared() { return *Shared; }
  /// Where a part of shared() lies in the sandbox.
  uint64_t addressOf(const void *Part) const {
    return sandbox::SharedAddress + (rt::toWord(Part) - rt::toWord(Shared));
  }

  /// Returns false if the sandbox has died, or is long past its deadline.
  bool run(sandbox::Command Command);

private:
  Sandbox(long Socket, sandbox::Shared *Shared)
      : Socket(Socket), Shared(Shared) {}
  bool awaitReply();

  rt::LocalSocket Socket;
  sandbox::Shared *Shared;
  pid_t Pid = 0;
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_SANDBOX_H
