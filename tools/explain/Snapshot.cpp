//===- Snapshot.cpp - A paused process ------------------------------------===//

#include "tools/explain/Snapshot.h"

#include "runtime/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace loopreport::explain {
namespace {

/// The main thread's stack grows on demand, so the copy gets this much more.
constexpr uint64_t StackGrowth = 1 << 20;

/// From a line such as `7f00-7f80 rw-p 00000000 08:01 1234  /usr/lib/x.so`.
std::optional<Mapping> parseMapping(StringRef Line) {
  SmallVector<StringRef, 6> Fields;
  Line.split(Fields, ' ', /*MaxSplit=*/5);
  auto [Begin, End] = Fields.front().split('-');
  Mapping Range = {};
  if (Fields.size() < 5 || !to_integer(Begin, Range.Begin, 16) ||
      !to_integer(End, Range.End, 16))
    return std::nullopt;
  StringRef Name = Fields.size() > 5 ? Fields[5].trim() : "";
  Range.Anonymous = Name.empty() || Name == "[heap]" || Name == "[stack]" ||
                    Name.starts_with("[anon:");
  Range.HoldsCounters = Name.ends_with(format::ProcessSuffix);
  bool IsDevice = Name.starts_with("/dev/") && !Name.starts_with("/dev/shm/") &&
                  !Name.starts_with("/dev/zero") &&
                  !Name.starts_with("/dev/hugepages/");
  Range.Copied =
      Fields[1].starts_with("r") && !IsDevice &&
      (Range.End <= sandbox::OwnBegin || Range.Begin >= sandbox::OwnEnd) &&
      Name != "[vsyscall]";
  if (Name == "[stack]")
    Range.Begin -= StackGrowth;
  return Range;
}

} // namespace

Snapshot::Snapshot(long Pid, long Memory)
    : Memory(Memory),
      PageMap(("/proc/" + itostr(Pid) + "/pagemap").c_str(), O_RDONLY),
      Folder("/proc/" + itostr(Pid)) {
  clockid_t OfProcess = CLOCK_PROCESS_CPUTIME_ID;
  clock_getcpuclockid(static_cast<pid_t>(Pid), &OfProcess);
  for (clockid_t Clock = 0; Clock < sandbox::ClockCount; ++Clock)
    if (Clock != CLOCK_THREAD_CPUTIME_ID)
      clock_gettime(Clock == CLOCK_PROCESS_CPUTIME_ID ? OfProcess : Clock,
                    &Clocks[Clock]);
}

Error Snapshot::readMappings() {
  auto Text = MemoryBuffer::getFileAsStream(Folder + "/smaps");
  if (!Text || Memory.error() || PageMap.error())
    return createStringError("cannot read the memory of the process through " +
                             Folder);
  uint64_t ResidentKiB = 0;
  for (StringRef Line : split((*Text)->getBuffer(), '\n')) {
    auto [Key, Value] = Line.split(':');
    uint64_t KiB = 0;
    Value.ltrim().consumeInteger(10, KiB);
    if (Key == "Rss") {
      ResidentKiB = KiB;
    } else if (Key == "AnonHugePages" || Key == "FilePmdMapped") {
      Mappings.back().HugePages |= 2 * KiB > ResidentKiB;
    } else if (Key == "KernelPageSize") {
      Mappings.back().HugePages |= KiB << 10 > sandbox::PageBytes;
    } else if (std::optional<Mapping> Range = parseMapping(Line)) {
      if (!Mappings.empty())
        Range->Begin = std::max(Range->Begin, Mappings.back().End);
      Mappings.push_back(*Range);
    }
  }
  if (count_if(Mappings, std::mem_fn(&Mapping::Copied)) > sandbox::MaxMappings)
    return createStringError("the process has over " +
                             Twine(sandbox::MaxMappings) + " mappings");
  return Error::success();
}

Error Snapshot::load(ArrayRef<format::ExaminerRequest> Paused) {
  if (Error Failure = readMappings())
    return Failure;
  for (const format::ExaminerRequest &Request :
       Paused.take_front(sandbox::MaxThreads)) {
    sandbox::Context &Thread = Threads.emplace_back();
    Thread.ThreadPointer = Request.ThreadPointer;
    Thread.Cpu = Request.Cpu;
    // The kernel's context ends after the first word of libc's signal mask.
    Memory.read(&Thread.Registers, offsetof(ucontext_t, uc_sigmask),
                Request.Context);
    uint64_t Vectors = rt::toWord(Thread.Registers.uc_mcontext.fpregs);
    if (Memory.read(Thread.Vectors, 512, Vectors) != 512)
      return createStringError("cannot read a thread's registers");
    uint32_t Bytes = sandbox::vectorStateBytes(Thread.Vectors);
    if (Bytes <= sizeof(Thread.Vectors))
      Memory.read(Thread.Vectors, Bytes, Vectors);
    else if (Threads.size() > 1)
      Threads.pop_back();
    else
      return createStringError("threads that use AMX cannot be traced");
  }
  return Error::success();
}

ArrayRef<uint8_t> Snapshot::read(uint64_t Address,
                                 MutableArrayRef<uint8_t> Into) const {
  const Mapping *Range = mappingAt(Address);
  if (!Range || !Range->Copied)
    return {};
  long Size = Memory.read(Into.data(),
                          std::min<uint64_t>(Into.size(), Range->End - Address),
                          Address);
  return Into.take_front(std::max(Size, 0L));
}

const Mapping *Snapshot::mappingAt(uint64_t Address) const {
  auto Range = std::ranges::upper_bound(Mappings, Address, {}, &Mapping::End);
  return Range != Mappings.end() && Range->Begin <= Address ? &*Range : nullptr;
}

uint64_t Snapshot::freePageNear(uint64_t Address) const {
  uint64_t Best = 0;
  for (const Mapping &Range : Mappings)
    for (uint64_t Page : {Range.Begin - sandbox::PageBytes, Range.End})
      if (!mappingAt(Page) && (!Best || AbsoluteDifference(Page, Address) <
                                            AbsoluteDifference(Best, Address)))
        Best = Page;
  return Best;
}

} // namespace loopreport::explain
