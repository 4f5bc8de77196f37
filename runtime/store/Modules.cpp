//===- Modules.cpp - The modules that this process has loaded -------------===//

#include "runtime/store/Modules.h"
#include "runtime/store/ModuleCopy.h"
#include "runtime/store/Storage.h"
#include "runtime/support/System.h"

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

/// A library that spans more is recorded only once it is seen to run.
constexpr uintptr_t MaxEagerSize = 32 << 20;

struct Module {
  Module *Next;
  uint64_t Fingerprint;
  uint64_t ModifiedNs;
  ModuleRecord Record;
  PathText Path;
};

constexpr size_t BucketCount = 128;
std::atomic<Module *> Buckets[BucketCount];
std::atomic<uint32_t> LastId;

/// Returns the record, for the caller to publish; or null.
void *writeRecord(const Module &Entry) {
  auto *Record = static_cast<ModuleRecord *>(
      storage::allocate(sizeof(ModuleRecord) + Entry.Path.size()));
  if (Record) {
    copyBytes(Record, &Entry.Record, sizeof(*Record));
    copyBytes(Record + 1, Entry.Path.data(), Entry.Path.size());
  }
  return Record;
}

void publishRecord(const Module &Entry, void *Record) {
  storage::publish(Record, ChunkKind::Module);
  if (Entry.ModifiedNs != 0)
    storage::add(ChunkKind::ModuleTime,
                 ModuleTimeRecord{Entry.Record.Id, 0, Entry.ModifiedNs});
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
  Entry->ModifiedNs = identifyModule(Loaded, Entry->Record, Entry->Path);
  void *Record = writeRecord(*Entry);
  if (!Record) {
    unmap(Entry);
    return NoModule;
  }
  // If the process dies during the copy, no record refers to it.
  copyModule(Loaded, Entry->Record.Name, Entry->Path.data());
  publishRecord(*Entry, Record);
  Entry->Next = Bucket;
  while (!Bucket.compare_exchange_weak(Entry->Next, Entry)) {
  }
  return Entry->Record.Id;
}

void recordLoadedModules() {
  forEachImage(
      [](const Image &Loaded, void * /*Data*/) {
        if (Loaded.Kind == Image::Role::Program ||
            Loaded.End - Loaded.Begin <= MaxEagerSize)
          moduleId(Loaded);
      },
      nullptr);
}

bool recordInheritedModules() {
  for (const std::atomic<Module *> &Bucket : Buckets) {
    for (const Module *Entry = Bucket; Entry; Entry = Entry->Next) {
      void *Record = writeRecord(*Entry);
      if (!Record)
        return false;
      publishRecord(*Entry, Record);
    }
  }
  return true;
}

} // namespace loopreport::rt
