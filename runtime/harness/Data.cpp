//===- Data.cpp - A kernel's arrays, and the caches -----------------------===//
//
// These are out of the compiler's sight, so that it keeps what a kernel stores.
//
//===----------------------------------------------------------------------===//

#include "runtime/ProbeFormat.h"
#include "runtime/harness/Events.h"
#include "runtime/support/System.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace loopreport::harness {
namespace {

constexpr long LeastCacheSize = 32 << 20;

} // namespace

extern "C" void *loopreport_allocate(unsigned long Bytes) {
  void *Data = nullptr;
  if (int Error = posix_memalign(&Data, rt::machine::PageSize, Bytes))
    fail("cannot allocate an array", std::strerror(Error));
  return Data;
}

extern "C" int loopreport_keep(int Nothing, ...) { return Nothing; }

extern "C" void loopreport_flush_range(const volatile void *Data,
                                       unsigned long Bytes) {
  uintptr_t End = rt::toWord(Data) + Bytes;
  for (uintptr_t At = rt::toWord(Data) & -uintptr_t{format::CacheLineBytes};
       At < End; At += format::CacheLineBytes)
    rt::machine::evictLine(At);
  rt::machine::fencedTicks();
}

extern "C" void loopreport_flush_caches() {
  static size_t Size;
  static volatile char *Other;
  if (!Other) {
    Size = 2 * std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), LeastCacheSize);
    Other = static_cast<char *>(loopreport_allocate(Size));
    for (size_t At = 0; At < Size; At += rt::machine::PageSize)
      Other[At] = 1;
  }
  // Reading leaves no lines that the kernel would have to write back.
  for (size_t At = 0; At < Size; At += format::CacheLineBytes)
    static_cast<void>(Other[At]);
}

} // namespace loopreport::harness
