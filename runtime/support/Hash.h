//===- Hash.h - Slots in hash tables ----------------------------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_HASH_H
#define LOOPREPORT_RUNTIME_SUPPORT_HASH_H

#include <cstdint>

namespace loopreport::rt {

/// A number of \p Bits bits, from 1 to 64. Evenly spaced keys, such as the
/// addresses of a stream, get numbers that are far apart.
constexpr uint64_t fibonacciHash(uint64_t Key, unsigned Bits) {
  return (Key * 0x9e3779b97f4a7c15) >> (64 - Bits);
}

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_HASH_H
