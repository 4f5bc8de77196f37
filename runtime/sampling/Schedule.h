//===- Schedule.h - How long a thread lives and how it moves ----*- C++ -*-===//
//
// Kept in the profile as it goes, so that it holds if the process is killed.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_SCHEDULE_H
#define LOOPREPORT_RUNTIME_SAMPLING_SCHEDULE_H

#include "runtime/store/Storage.h"

#include <utility>

namespace loopreport::rt {

/// For the threads of one slot. Does nothing if the file had no room for it.
class Schedule {
public:
  void create(uint32_t Thread) {
    Record = storage::add(format::ChunkKind::Schedule,
                          format::ScheduleRecord{Thread, 0, 0, 0, 0});
  }

  void startLife() {
    LastCpu = NoCpu;
    // The last thread may have ended without telling the runtime.
    endLife();
    if (Record)
      Record->LiveSinceNs = storage::elapsedNs() | 1;
  }

  void endLife() {
    if (!Record || Record->LiveSinceNs == 0)
      return;
    uint64_t SinceNs = std::exchange(Record->LiveSinceNs, 0);
    Record->EndedNs += (storage::elapsedNs() | 1) - SinceNs;
  }

  /// Notes which CPU the calling thread is on.
  void look() {
    unsigned Cpu = NoCpu;
    if (!Record || sys(SYS_getcpu, &Cpu, nullptr, nullptr) != 0)
      return;
    Record->Moves += LastCpu != NoCpu && Cpu != LastCpu;
    Record->LastCpu = Cpu + 1;
    LastCpu = Cpu;
  }

  /// Forgets the thread's CPU, so that the next one seen is not a migration.
  void lookAway() { LastCpu = NoCpu; }

  void discardMoves() {
    if (Record)
      Record->Moves = 0;
  }

  /// The wall time of all the slot's threads, when the process is WallNs old.
  uint64_t aliveNs(uint64_t WallNs) const {
    if (!Record)
      return 0;
    uint64_t SinceNs = Record->LiveSinceNs;
    return Record->EndedNs +
           (SinceNs != 0 && SinceNs < WallNs ? WallNs - SinceNs : 0);
  }

private:
  static constexpr unsigned NoCpu = ~0U;

  format::ScheduleRecord *Record;
  unsigned LastCpu;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_SCHEDULE_H
