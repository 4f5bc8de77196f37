//===- StaticLinkage.cpp - The runtime in a static program ----------------===//

#include "runtime/support/Linkage.h"

/// In libc.a, pthread_create is a weak alias of this.
extern "C" loopreport::rt::CreateFunction createInLibc asm("__pthread_create");

namespace loopreport::rt {

CreateFunction *nextThreadCreator() { return createInLibc; }

// The static linker has bound every reference to our definition already.
void redirectThreadCreation(CreateFunction * /*Ours*/) {}

const papi::Loader *dynamicLoader() { return nullptr; }

} // namespace loopreport::rt
