//===- Position.h - A position in the source --------------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_FACTS_POSITION_H
#define LOOPREPORT_PASSES_FACTS_POSITION_H

#include <compare>
#include <cstdint>
#include <string>

namespace loopreport::facts {

/// Line is 0 if it is unknown, as in code without debug information.
template <typename FileT> struct BasicPosition {
  FileT File = {};
  uint32_t Line = 0;
  uint32_t Column = 0;

  auto operator<=>(const BasicPosition &) const = default;
};

/// Its file is an index into Function::Files.
using Site = BasicPosition<uint32_t>;
/// Its file is a path.
using SourcePosition = BasicPosition<std::string>;

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_POSITION_H
