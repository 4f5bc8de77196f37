//===- Storage.h - This process's file in the profile -----------*- C++ -*-===//
//
// The file is mapped shared at one address for the life of the process, so
// whatever is stored survives the process's death. Nothing here takes a lock.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_STORE_STORAGE_H
#define LOOPREPORT_RUNTIME_STORE_STORAGE_H

#include "runtime/Format.h"
#include "runtime/support/System.h"

#include <cstddef>

namespace loopreport::rt::storage {

/// Creates the file and its header; warns and returns false if it cannot. In a
/// forked child the new, empty file takes the addresses of the parent's.
bool create();

/// What `create` found.
const char *hostName();
const machine::Cpu &cpu();

/// The wall time since `create`; 0 if the clock cannot be read.
uint64_t elapsedNs();

/// Whether this process has a file that it may still add to.
bool isOpen();

/// Returns a new chunk's zeroed payload, already backed by the disk, or warns
/// and returns null. Readers skip the chunk until it is published.
void *allocate(size_t Size);

/// In a forked child, makes a chunk whose payload is at the address of one of
/// the parent's. Calls come in order of address, before any `allocate`.
bool reallocate(void *Payload, size_t Size);

void publish(void *Payload, format::ChunkKind Kind);

/// Publishes a chunk that holds a copy of Data. Returns its payload, or null.
void *add(format::ChunkKind Kind, const void *Data, size_t Size);

template <typename T> T *add(format::ChunkKind Kind, const T &Record) {
  return static_cast<T *>(add(Kind, &Record, sizeof(Record)));
}

/// Records that some counts are in no file.
void loseCounts();

/// Makes loseCounts() set Flag from now on; see format::RoiRecord.
void moveLostFlag(uint32_t &Flag);

/// Records that a clock could not be read.
void loseTimes();

/// The file's header, with the times that `updateTimes` last stored.
const format::ProcessHeader &header();

/// Brings the process's wall and CPU times up to date.
void updateTimes();

/// Marks the file complete and checksums it. Threads that are still running go
/// on at the same addresses, in private memory.
void seal();

/// Gives up a file that could not be set up, leaving private memory in its
/// place. A forked child's stays, to say that counts are missing.
void abandon();

} // namespace loopreport::rt::storage

#endif // LOOPREPORT_RUNTIME_STORE_STORAGE_H
