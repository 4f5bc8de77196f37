//===- CoreKinds.h - The kinds of core of a hybrid CPU ----------*- C++ -*-===//
//
// Intel's P-cores and E-cores, and Arm's big and little cores, each have a PMU
// of their own. An event belongs to one PMU, and stands still while its thread
// is on a core of another. Only a core PMU lists its CPUs in a file `cpus`.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_COREKINDS_H
#define LOOPREPORT_RUNTIME_SUPPORT_COREKINDS_H

#include "runtime/support/System.h"
#include "runtime/support/Text.h"

namespace loopreport::rt {

struct CoreKinds {
  unsigned OnMachine = 0;
  /// Those that the calling thread may run on.
  unsigned Allowed = 0;
};

/// Whether the calling thread may run on a CPU of a list such as "0-7,16".
inline bool mayRunOn(const char *List) {
  constexpr uint64_t MostCpus = 8192;
  uint64_t Mask[MostCpus / 64];
  long Size = sys(SYS_sched_getaffinity, 0, sizeof(Mask), Mask);
  if (Size < 0)
    return true;
  do {
    uint64_t First = parseNumber(List, MostCpus);
    uint64_t Last = *List == '-' ? parseNumber(++List, MostCpus) : First;
    for (uint64_t Cpu = First; Cpu <= Last && Cpu < 8UL * Size; ++Cpu)
      if (Mask[Cpu / 64] >> (Cpu % 64) & 1)
        return true;
  } while (*List++ == ',');
  return false;
}

inline CoreKinds
findCoreKinds(const char *PmuFolder = "/sys/bus/event_source/devices") {
  CoreKinds Found;
  File Folder(PmuFolder, O_RDONLY | O_DIRECTORY);
  Folder.forEachName([&](const char *Pmu) {
    char List[4096];
    File PmuFiles(Pmu, O_PATH | O_DIRECTORY, 0, Folder.fd());
    long Size =
        File("cpus", O_RDONLY, 0, PmuFiles.fd()).read(List, sizeof(List) - 1);
    if (Size <= 0 || List[0] == '\n')
      return;
    List[Size] = 0;
    ++Found.OnMachine;
    Found.Allowed += mayRunOn(List);
  });
  return Found;
}

/// Whether some of the events, a list of PAPI's names, count on only some CPUs.
inline bool countOnSomeCpusOnly(const char *Names) {
  static constexpr char Modifier[] = ":cpu=";
  for (; *Names != 0; ++Names)
    if (equalBytes(Names, Modifier, sizeof(Modifier) - 1))
      return true;
  return findCoreKinds().OnMachine > 1;
}

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_COREKINDS_H
