//===- Affinity.h - Sets of CPUs, on machines of any size -------*- C++ -*-===//
//
// A cpu_set_t holds 1,024 CPUs, and sched_getaffinity refuses it if the kernel
// can have more.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_AFFINITY_H
#define LOOPREPORT_RUNTIME_SUPPORT_AFFINITY_H

#include <cstdint>
#include <sched.h>

namespace loopreport::rt {

/// Four times as many as Linux can be built for.
inline constexpr unsigned MaxCpus = 32768;

class CpuSet {
public:
  /// Leaves out a CPU that cannot exist.
  void add(uint64_t Cpu) {
    if (Cpu < MaxCpus)
      Words[Cpu / 64] |= uint64_t{1} << Cpu % 64;
  }
  bool contains(unsigned Cpu) const {
    return (Words[Cpu / 64] >> Cpu % 64 & 1) != 0;
  }

  /// These two are about the calling thread, and set errno if they fail.
  bool readAffinity() {
    return sched_getaffinity(0, sizeof(Words),
                             reinterpret_cast<cpu_set_t *>(Words)) == 0;
  }
  bool setAffinity() const {
    return sched_setaffinity(0, sizeof(Words),
                             reinterpret_cast<const cpu_set_t *>(Words)) == 0;
  }

private:
  uint64_t Words[MaxCpus / 64] = {};
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_AFFINITY_H
