//===- SideStack.h - Where PAPI's code runs ---------------------*- C++ -*-===//
//
// PAPI_read has buffers of 6 KiB on the stack, and other functions larger ones.
// The program's stack may have no room for them. PAPI also sets errno and calls
// cancellation points, neither of which the program may notice.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EVENTS_SIDESTACK_H
#define LOOPREPORT_RUNTIME_EVENTS_SIDESTACK_H

#include "runtime/support/System.h"

#include <pthread.h>

namespace loopreport::rt::events {

/// What PAPI allocates is not the program's leak.
extern "C" [[gnu::weak]] void ignoreLeaks() asm("__lsan_disable");
extern "C" [[gnu::weak]] void heedLeaks() asm("__lsan_enable");

/// For one thread at a time, with signals blocked.
class SideStack {
public:
  template <typename Function> void run(Function Work) {
    int SavedErrno = errno;
    int Cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Cancellation);
    if (ignoreLeaks)
      ignoreLeaks();
    machine::callOnStack([](void *Data) { (*static_cast<Function *>(Data))(); },
                         &Work, Bytes + sizeof(Bytes));
    if (heedLeaks)
      heedLeaks();
    pthread_setcancelstate(Cancellation, &Cancellation);
    errno = SavedErrno;
  }

private:
  alignas(16) char Bytes[512 * 1024];
};

} // namespace loopreport::rt::events

#endif // LOOPREPORT_RUNTIME_EVENTS_SIDESTACK_H
