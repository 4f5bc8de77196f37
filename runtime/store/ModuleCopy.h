//===- ModuleCopy.h - The profile's own copy of each module -----*- C++ -*-===//
//
// One process claims each copy, and the others never wait for it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_STORE_MODULECOPY_H
#define LOOPREPORT_RUNTIME_STORE_MODULECOPY_H

#include "runtime/Format.h"
#include "runtime/store/Image.h"
#include "runtime/support/Text.h"

namespace loopreport::rt {

/// Finds the image's file, and names its copy in the zeroed Record. Returns
/// when the file was last written, since the Unix epoch; 0 if that is unknown.
uint64_t identifyModule(const Image &Loaded, format::ModuleRecord &Record,
                        PathText &Path);

/// Does nothing if the profile has the copy or is getting it; warns on failure.
void copyModule(const Image &Loaded, const char *Name, const char *Path);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_STORE_MODULECOPY_H
