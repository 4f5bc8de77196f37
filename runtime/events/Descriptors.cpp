//===- Descriptors.cpp - The descriptors that PAPI holds ------------------===//

#include "runtime/events/Descriptors.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"

#include <algorithm>
#include <linux/perf_event.h>
#include <span>

namespace loopreport::rt::events {
namespace {

std::atomic<uint64_t> Held;

bool isPerfEvent(const File &Directory, const char *Name) {
  static constexpr char Wanted[] = "anon_inode:[perf_event]";
  char Target[sizeof(Wanted)];
  return sys(SYS_readlinkat, Directory.fd(), Name, Target, sizeof(Target)) ==
             sizeof(Wanted) - 1 &&
         equalBytes(Target, Wanted, sizeof(Wanted) - 1);
}

} // namespace

template <typename Visitor> bool Descriptors::forEachEvent(Visitor Visit) {
  File Directory("/proc/thread-self/fd", O_RDONLY | O_DIRECTORY);
  return Directory.forEachName([&](const char *Name) {
    const char *Digits = Name;
    auto Fd = static_cast<long>(parseNumber(Digits, INT32_MAX));
    uint64_t Id = 0;
    struct stat Status;
    if (isPerfEvent(Directory, Name) && sys(SYS_fstat, Fd, &Status) == 0 &&
        sys(SYS_ioctl, Fd, PERF_EVENT_IOC_ID, &Id) == 0)
      Visit(Entry{Fd, Id, Status.st_ino});
  });
}

bool Descriptors::Entry::isIntact() const {
  // The inode comes first, so that no device of the program's gets the ioctl.
  struct stat Status;
  uint64_t Now = 0;
  return sys(SYS_fstat, Fd, &Status) == 0 && Status.st_ino == Inode &&
         sys(SYS_ioctl, Fd, PERF_EVENT_IOC_ID, &Now) == 0 && Now == Id;
}

bool Descriptors::hasRoomFor(unsigned More) {
  return Held + More <= resourceLimit(RLIMIT_NOFILE) / 2;
}

void Descriptors::beforeOpening() {
  close();
  NewestBefore = 0;
  forEachEvent(
      [this](Entry Old) { NewestBefore = std::max(NewestBefore, Old.Id); });
}

bool Descriptors::afterOpening() {
  bool Fit = true;
  bool Listed = forEachEvent([&](Entry Entry) {
    if (Entry.Id <= NewestBefore)
      return;
    Fit = Count < Capacity;
    if (!Fit)
      return;
    sys(SYS_fcntl, Entry.Fd, F_SETFD, FD_CLOEXEC);
    unsigned Place = Count++;
    for (; Place > 0 && Entries[Place - 1].Id > Entry.Id; --Place)
      Entries[Place] = Entries[Place - 1];
    Entries[Place] = Entry;
    ++Held;
  });
  return Listed && Fit;
}

bool Descriptors::areIntact() const {
  return std::ranges::all_of(std::span(Entries, Count), &Entry::isIntact);
}

bool Descriptors::read(RawCount *Counts) const {
  return std::ranges::all_of(std::span(Entries, Count),
                             [&](const Entry &Event) {
                               return sys(SYS_read, Event.Fd, Counts++,
                                          sizeof(RawCount)) == sizeof(RawCount);
                             });
}

void Descriptors::close() {
  for (const Entry &Entry : std::span(Entries, Count))
    if (Entry.isIntact())
      sys(SYS_close, Entry.Fd);
  Held -= Count;
  Count = 0;
}

} // namespace loopreport::rt::events
