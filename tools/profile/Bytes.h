//===- Bytes.h - Records from the bytes of a file ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_PROFILE_BYTES_H
#define LOOPREPORT_TOOLS_PROFILE_BYTES_H

#include "llvm/ADT/StringRef.h"

#include <cstring>

namespace loopreport::profile {

/// Takes a T from the front of Bytes, if there is one.
template <typename T> bool consume(llvm::StringRef &Bytes, T &Out) {
  if (Bytes.size() < sizeof(T))
    return false;
  std::memcpy(&Out, Bytes.begin(), sizeof(T));
  Bytes = Bytes.drop_front(sizeof(T));
  return true;
}

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_BYTES_H
