//===- Description.cpp - What a process is and where it runs --------------===//

#include "runtime/Description.h"
#include "runtime/CoreClock.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"

#include <algorithm>

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

constexpr size_t MaxCommandSize = 16384;

/// A forked child starts from its parent's measurement.
uint64_t ClockHz;
CpuRecord *StoredCpu;

bool addText(ChunkKind Kind, const char *Text) {
  return storage::add(Kind, Text, length(Text));
}

bool addCommand() {
  static char Command[MaxCommandSize];
  long Size =
      File("/proc/self/cmdline", O_RDONLY).read(Command, MaxCommandSize);
  return storage::add(ChunkKind::Command, Command, std::max(Size, 0L));
}

bool addCpu() {
  const machine::Cpu &Cpu = storage::cpu();
  if (ClockHz == 0)
    ClockHz = measureCoreClock();
  CpuRecord Record = {{}, Cpu.Signature, Cpu.HasFma ? FmaFeature : 0, ClockHz};
  copyBytes(Record.Vendor, Cpu.Vendor, sizeof(Record.Vendor));
  StoredCpu = storage::add(ChunkKind::Cpu, Record);
  return StoredCpu && addText(ChunkKind::CpuName, Cpu.Name);
}

} // namespace

bool describeProcess() {
  return addText(ChunkKind::Host, storage::hostName()) && addCommand() &&
         addCpu() &&
         (jobRank().Size == 0 || storage::add(ChunkKind::Rank, jobRank())) &&
         (*eventNames() == 0 || addText(ChunkKind::Events, eventNames()));
}

void updateCoreClock() {
  if (StoredCpu)
    raiseTo(StoredCpu->ClockHz, measureCoreClock());
}

} // namespace loopreport::rt
