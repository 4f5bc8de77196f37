//===- Linkage.h - What differs between the two libraries -------*- C++ -*-===//
//
// SharedLinkage.cpp and StaticLinkage.cpp each implement this.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_LINKAGE_H
#define LOOPREPORT_RUNTIME_SUPPORT_LINKAGE_H

#include "runtime/support/Papi.h"

#include <pthread.h>

namespace loopreport::rt {

using CreateFunction = int(pthread_t *, const pthread_attr_t *,
                           void *(*)(void *), void *);

/// The pthread_create that ours stands in front of.
CreateFunction *nextThreadCreator();

/// Has the modules that are loaded now create their threads through Ours, if
/// the order of loading has not seen to that.
void redirectThreadCreation(CreateFunction *Ours);

/// Null in a static program.
const papi::Loader *dynamicLoader();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_LINKAGE_H
