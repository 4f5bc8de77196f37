//===- Basics.h - Figures that may be unknown, and places -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_BASICS_H
#define LOOPREPORT_TOOLS_REPORT_BASICS_H

#include "passes/facts/Position.h"

#include <cstdint>
#include <optional>
#include <string>

namespace loopreport::report {

using Count = std::optional<uint64_t>;
using Figure = std::optional<double>;

/// A position as a report shows it. The names are empty where Line is 0.
struct Location : facts::SourcePosition {
  Location() = default;
  /// Leaves ShortFile empty.
  Location(const facts::SourcePosition &Where) : BasicPosition(Where) {}
  Location(std::string File, std::string ShortFile, uint32_t Line = 0,
           uint32_t Column = 0)
      : BasicPosition{std::move(File), Line, Column},
        ShortFile(std::move(ShortFile)) {}

  /// The shortest end of File that tells it from the report's other files.
  std::string ShortFile;

  /// `file.c:12`
  std::string label() const { return ShortFile + ":" + std::to_string(Line); }
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_BASICS_H
