//===- SharedCopy.h - One copy of a module for many profiles ----*- C++ -*-===//
//
// Profiles under one `loopreport-data` share a module by hard links, so each is
// still whole when it is copied alone or when others are deleted.
//
// A build ID does not tell a program from its stripped or patched self, and
// comparing the bytes would cost as much as copying them. So a copy is stamped
// with a hash of its original's inode and time of change, in the nanoseconds of
// its own time of modification. Any write to either file breaks the match.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_STORE_SHAREDCOPY_H
#define LOOPREPORT_RUNTIME_STORE_SHAREDCOPY_H

#include "runtime/support/System.h"
#include "runtime/support/Text.h"

namespace loopreport::rt {

/// The stamp of copies of the file whose status is Original.
long stampOf(const struct stat &Original);

/// Sets the copy's time of modification to now, with Stamp as its nanoseconds.
void setStamp(const File &Copy, long Stamp);

/// Links Target to another profile's copy of that module, if one has Stamp,
/// Size bytes, and the owners and mode of Draft. Scratch is overwritten.
bool linkToTwin(const PathText &Target, const File &Draft, uint64_t Size,
                long Stamp, PathText &Scratch);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_STORE_SHAREDCOPY_H
