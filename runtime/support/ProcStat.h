//===- ProcStat.h - What /proc/PID/stat says of a process -------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_PROCSTAT_H
#define LOOPREPORT_RUNTIME_SUPPORT_PROCSTAT_H

#include "runtime/support/System.h"
#include "runtime/support/Text.h"

namespace loopreport::rt {

class ProcStat {
public:
  explicit ProcStat(long Pid) {
    Text<40> Path;
    (Path << "/proc/").number(Pid) << "/stat";
    Size = File(Path.data(), O_RDONLY).read(Line, sizeof(Line) - 1);
  }

  /// False if the process has gone, or is hidden from this user. Every figure
  /// is then 0.
  bool isKnown() const { return Size > 0; }

  long parent() const { return static_cast<long>(field(4)); }
  bool hasTerminal() const { return field(7) != 0; }
  /// In ticks since boot.
  uint64_t startTime() const { return field(22); }

  bool isNamed(const char *Name) const {
    const char *Start = Line;
    while (*Start != 0 && *Start != '(')
      ++Start;
    size_t Length = length(Name);
    return equalBytes(Start + 1, Name, Length) && Start[Length + 1] == ')';
  }

private:
  /// By its number in proc(5). Field 2 is the name in parentheses, and may
  /// itself hold anything.
  uint64_t field(unsigned Number) const {
    const char *C = Line + (isKnown() ? Size : 0);
    while (C != Line && *C != ')')
      --C;
    for (unsigned Field = 2; Field < Number && *C != 0; ++C)
      Field += *C == ' ';
    return parseNumber(C, UINT64_MAX / 16);
  }

  char Line[512] = {};
  long Size;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_PROCSTAT_H
