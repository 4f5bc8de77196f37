//===- Basics.h - Figures that may be unknown, and places -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_BASICS_H
#define LOOPREPORT_TOOLS_REPORT_BASICS_H

#include <cstdint>
#include <optional>
#include <string>

namespace loopreport::report {

using Count = std::optional<uint64_t>;
using Figure = std::optional<double>;

/// Line is 0, and the names are empty, without debug information.
struct Location {
  std::string File;
  /// The shortest end of File that tells it from the report's other files.
  std::string ShortFile;
  uint32_t Line = 0;
  uint32_t Column = 0;

  /// `file.c:12`
  std::string label() const { return ShortFile + ":" + std::to_string(Line); }
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_BASICS_H
