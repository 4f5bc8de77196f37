//===- any-pmu.c - Lets a real PAPI multiplex in a virtual machine --------===//
//
// PAPI multiplexes only if it can open a hardware event. Preloaded, this gives
// it the thread's clock for that.
//
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

long syscall(long Number, void *First, long B, long C, long D, long E, long F) {
  struct perf_event_attr *Event = First;
  if (Number == SYS_perf_event_open && Event->type == PERF_TYPE_HARDWARE) {
    Event->type = PERF_TYPE_SOFTWARE;
    Event->config = PERF_COUNT_SW_TASK_CLOCK;
  }
  long (*Next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
  return Next(Number, First, B, C, D, E, F);
}
