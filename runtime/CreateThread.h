//===- CreateThread.h - Samples each new thread from its start --*- C++ -*-===//
//
// Interposes on libc's pthread_create and thrd_create, so that threads are
// sampled whether or not they run instrumented code.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_CREATETHREAD_H
#define LOOPREPORT_RUNTIME_CREATETHREAD_H

namespace loopreport::rt {

/// Also covers a process that the runtime was loaded into behind libc, or after
/// it had started threads. Takes the loader's lock.
void watchThreads();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_CREATETHREAD_H
