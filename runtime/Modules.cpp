//===- Modules.cpp - The modules that this process has loaded -------------===//

#include "runtime/Modules.h"
#include "runtime/ModuleCopy.h"
#include "runtime/Storage.h"
#include "runtime/support/System.h"

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

/// A library that spans more is recorded only once it is seen to run.
constexpr uintptr_t MaxEagerSize = 32 << 20;

struct Module {
  Module *Next;
  uint64_t Fingerprint;
  ModuleRecord Record;
  PathText Path;
};

constexpr size_t BucketCount = 128;
std::atomic<Module *> Buckets[BucketCount];
std::atomic<uint32_t> LastId;

bool writeRecord(const Module &Entry) {
  auto *Record = static_cast<ModuleRecord *>(
      storage::allocate(sizeof(ModuleRecord) + Entry.Path.size()));
  if (!Record)
    return false;
  copyBytes(Record, &Entry.Record, sizeof(*Record));
  copyBytes(Record + 1, Entry.Path.data(), Entry.Path.size());
  storage::publish(Record, ChunkKind::Module);
  return true;
}

int recordOne(dl_phdr_info *Info, size_t /*Size*/, void * /*Data*/) {
  for (const ElfW(Phdr) & Segment :
       std::span(Info->dlpi_phdr, Info->dlpi_phnum)) {
    if (Segment.p_type != PT_LOAD)
      continue;
    Image Loaded;
    if (findImage(Info->dlpi_addr + Segment.p_vaddr, Loaded) &&
        (Loaded.Kind == Image::Role::Program ||
         Loaded.End - Loaded.Begin <= MaxEagerSize))
      moduleId(Loaded);
    break;
  }
  return 0;
}

} // namespace

uint32_t moduleId(const Image &Loaded) {
  uint64_t Fingerprint = Loaded.fingerprint();
  std::atomic<Module *> &Bucket = Buckets[Fingerprint % BucketCount];
  for (const Module *Entry = Bucket; Entry; Entry = Entry->Next)
    if (Entry->Fingerprint == Fingerprint)
      return Entry->Record.Id;

  auto *Entry = mapZeroed<Module>();
  if (!Entry)
    return NoModule;
  Entry->Fingerprint = Fingerprint;
  Entry->Record.Id = ++LastId;
  identifyModule(Loaded, Entry->Record, Entry->Path);
  if (!writeRecord(*Entry)) {
    unmap(Entry);
    return NoModule;
  }
  Entry->Next = Bucket;
  while (!Bucket.compare_exchange_weak(Entry->Next, Entry)) {
  }
  copyModule(Loaded, Entry->Record.Name, Entry->Path.data());
  return Entry->Record.Id;
}

void recordLoadedModules() { dl_iterate_phdr(recordOne, nullptr); }

bool recordInheritedModules() {
  for (const std::atomic<Module *> &Bucket : Buckets)
    for (const Module *Entry = Bucket; Entry; Entry = Entry->Next)
      if (!writeRecord(*Entry))
        return false;
  return true;
}

} // namespace loopreport::rt
