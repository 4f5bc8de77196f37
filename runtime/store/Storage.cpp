//===- Storage.cpp - This process's file in the profile -------------------===//

#include "runtime/store/Storage.h"
#include "runtime/store/Examiner.h"
#include "runtime/store/Settings.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"
#include "runtime/support/Warning.h"

#include <algorithm>
#include <sys/utsname.h>

using namespace loopreport::format;

namespace loopreport::rt::storage {
namespace {

/// Disk space taken ahead of need, which saves most chunks their system calls:
/// at the start, and later half of the file's size, up to a limit.
constexpr uint64_t InitialSpace = 8192;
constexpr uint64_t MostSpaceAhead = 64 << 10;
/// Under `ulimit -v`, the mapping takes at most one part in this many.
constexpr uint64_t AddressSpaceShare = 32;
constexpr uint64_t MinCapacity = 1 << 20;
/// How long exit waits for other threads to finish writing a chunk.
constexpr uint64_t SealPatienceNs = 200 * NsPerMs;

constexpr uint64_t FirstChunk = ChunkAlignment;
static_assert(sizeof(ProcessHeader) <= FirstChunk);

PathText Path;
struct stat Identity;
utsname System;
machine::Cpu Cpu;
long Owner;
uint64_t StartMonotonicNs;

char *Base;
uint64_t Capacity;
std::atomic<uint64_t> Used;
/// New chunks that end by here have their disk space.
uint64_t Claimed;
std::atomic<unsigned> Unpublished;
std::atomic<bool> Open;
std::atomic<bool> CountsLost;
std::atomic<uint32_t *> LostFlag;

ProcessHeader &mapped() { return *reinterpret_cast<ProcessHeader *>(Base); }

ChunkHeader &chunkAt(char *View, uint64_t Offset) {
  return *reinterpret_cast<ChunkHeader *>(View + Offset);
}

void setChunk(uint64_t Offset, ChunkKind Kind, uint64_t Size) {
  std::atomic_ref(chunkAt(Base, Offset))
      .store({Kind, static_cast<uint32_t>(Size)}, std::memory_order_release);
}

long checkIsOurs(const File &Output) {
  struct stat Status;
  if (long Error = Output.error())
    return Error;
  bool Same = sys(SYS_fstat, Output.fd(), &Status) == 0 &&
              Status.st_dev == Identity.st_dev &&
              Status.st_ino == Identity.st_ino;
  return Same ? 0 : -ESTALE;
}

/// Gives an unused range real blocks, so that touching it cannot raise SIGBUS.
long claimDisk(const File &Output, uint64_t Offset, uint64_t Size) {
  if (Offset + Size > resourceLimit(RLIMIT_FSIZE))
    return -EFBIG;
  long Result = sys(SYS_fallocate, Output.fd(), 0, Offset, Size);
  if (Result != -EOPNOTSUPP)
    return Result;
  static char Zeros[16384];
  for (uint64_t Done = 0; Done < Size; Done += sizeof(Zeros))
    if (long Error =
            Output.write(Zeros, std::min<uint64_t>(sizeof(Zeros), Size - Done),
                         Offset + Done))
      return Error;
  return 0;
}

long grow(uint64_t Offset, uint64_t Size) {
  if (Offset + Size > Capacity)
    return -EFBIG;
  uint64_t From = std::atomic_ref(Claimed).load();
  if (Offset + Size <= From)
    return 0;
  File Output(Path.data(), O_RDWR | O_NOFOLLOW);
  if (long Error = checkIsOurs(Output))
    return Error;
  // Unlike claimDisk, this harms no chunk that another thread has in the range.
  uint64_t To = Offset + Size + std::min(Offset / 2, MostSpaceAhead);
  if (To > std::min(Capacity, resourceLimit(RLIMIT_FSIZE)) ||
      sys(SYS_fallocate, Output.fd(), 0, From, To - From) != 0)
    return claimDisk(Output, Offset, Size);
  raiseTo(Claimed, To);
  return 0;
}

/// Starts a chunk as padding, of which the first Backed bytes may be touched.
bool startChunk(uint64_t Offset, uint64_t Size, uint64_t Backed) {
  if (long Error = grow(Offset, Backed)) {
    warnOnce("cannot extend ", Path.data(), Error,
             "the profile will be incomplete");
    return false;
  }
  setChunk(Offset, ChunkKind::Padding, Size);
  raiseTo(mapped().Size, Offset + Backed);
  return true;
}

long map(const File &Output) {
  constexpr int Access = PROT_READ | PROT_WRITE;
  if (Base)
    return sys(SYS_mmap, Base, Capacity, Access, MAP_SHARED | MAP_FIXED,
               Output.fd(), 0);
  long Result = -ENOMEM;
  Capacity = std::clamp(resourceLimit(RLIMIT_AS) / AddressSpaceShare,
                        MinCapacity, MaxProcessFileSize);
  for (; Capacity >= MinCapacity; Capacity /= 2) {
    Result = sys(SYS_mmap, 0, Capacity, Access, MAP_SHARED, Output.fd(), 0);
    if (Result >= 0) {
      Base = toPointer<char>(Result);
      break;
    }
  }
  return Result;
}

/// Names the file HOST-PID-TIME, which no other process anywhere shares.
long createFile(ProcessHeader &Header) {
  Path.truncate(0);
  (Path << profileDirectory() << '/').name(System.nodename, 64) << '-';
  (Path.number(Header.Pid) << '-').number(Header.StartNs, 16) << ProcessSuffix;
  if (Path.overflowed())
    return -ENAMETOOLONG;

  File Output(Path.data(), O_RDWR | O_CREAT | O_EXCL, 0666);
  if (long Error = Output.error())
    return Error;
  long Result = sys(SYS_fstat, Output.fd(), &Identity);
  if (Result == 0)
    Result = claimDisk(Output, 0, InitialSpace);
  if (Result == 0)
    Result = Output.write(&Header, sizeof(Header), 0);
  if (Result == 0)
    Result = map(Output);
  if (Result >= 0)
    return 0;
  sys(SYS_unlinkat, AT_FDCWD, Path.data(), 0);
  return Result;
}

void detachFromFile() {
  Open = false;
  if (Base)
    sys(SYS_mmap, Base, Capacity, PROT_READ | PROT_WRITE,
        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
}

uint64_t fileChecksum(char *View) {
  const auto &Header = *reinterpret_cast<ProcessHeader *>(View);
  uint64_t Sum = headerChecksum(Header);
  for (uint64_t Offset = FirstChunk; Offset < Header.Size;) {
    const ChunkHeader &Chunk = chunkAt(View, Offset);
    if (Chunk.Kind > ChunkKind::Padding)
      Sum = checksum(Sum, &Chunk, sizeof(Chunk) + Chunk.Size);
    Offset += chunkExtent(Chunk.Size);
  }
  return Sum;
}

bool waitForWriters() {
  for (uint64_t Ns = 0; Unpublished != 0 && Ns < SealPatienceNs; Ns += NapNs)
    nap();
  return Unpublished == 0;
}

/// The time after SinceNs, by a clock that fails only if the call is refused.
uint64_t readOwnClock(clockid_t Clock, uint64_t SinceNs = 0) {
  if (uint64_t NowNs = readClock(Clock))
    return NowNs - SinceNs;
  loseTimes();
  return 0;
}

} // namespace

bool create() {
  bool Forked = Base != nullptr;
  if (!Forked) {
    sys(SYS_uname, &System);
    machine::identifyCpu(Cpu);
  }
  Owner = sys(SYS_getpid);
  StartMonotonicNs = readClock(CLOCK_MONOTONIC) - pausedNs();

  ProcessHeader Header = {};
  Header.Magic = ProcessMagic;
  Header.Version = ProcessVersion;
  Header.HeaderSize = FirstChunk;
  Header.CountsLost = CountsLost;
  Header.Size = FirstChunk;
  Header.Pid = Owner;
  Header.BirthTicks = birthTicks(Owner);
  Header.StartNs = readClock(CLOCK_REALTIME) - pausedNs();
  Header.CpuNs = Header.StartCpuNs = readClock(CLOCK_PROCESS_CPUTIME_ID);
  Header.Frequency = samplingFrequency();
  Header.VectorBits = Cpu.VectorBits;
  Header.Forked = Forked;
  Header.ClockRefused = StartMonotonicNs == 0 || Header.CpuNs == 0;

  long Error = createFile(Header);
  // Without a clock, the program before an exec has had the same name.
  for (; Error == -EEXIST; Error = createFile(Header))
    ++Header.StartNs;
  if (Error != 0) {
    warnOnce("cannot write to ", profileDirectory(), Error,
             Forked ? "not profiling a forked child" : "not profiling");
    // The parent's file is the only place left to say that counts are missing.
    loseCounts();
    detachFromFile();
    return false;
  }
  LostFlag = &mapped().CountsLost;
  Used = FirstChunk;
  Claimed = InitialSpace;
  Unpublished = 0;
  Open = true;
  return true;
}

const char *hostName() { return System.nodename; }

const machine::Cpu &cpu() { return Cpu; }

uint64_t elapsedNs() {
  uint64_t Ns = readOwnClock(CLOCK_MONOTONIC, StartMonotonicNs);
  return Ns - std::min(Ns, pausedNs());
}

// A child made by vfork or a raw clone runs no fork handler, and still has its
// parent's file.
bool isOpen() { return Open && sys(SYS_getpid) == Owner; }

void *allocate(size_t Size) {
  ++Unpublished;
  if (isOpen()) {
    uint64_t Extent = chunkExtent(Size);
    uint64_t Offset = Used.fetch_add(Extent);
    if (startChunk(Offset, Size, Extent))
      return &chunkAt(Base, Offset) + 1;
    // Leave the space to a smaller chunk, unless another has come after it.
    uint64_t End = Offset + Extent;
    Used.compare_exchange_strong(End, Offset);
  }
  --Unpublished;
  return nullptr;
}

bool reallocate(void *Payload, size_t Size) {
  uint64_t Offset = static_cast<char *>(Payload) - sizeof(ChunkHeader) - Base;
  uint64_t Gap = Offset - Used;
  if (Gap != 0 && !startChunk(Used, Gap - sizeof(ChunkHeader), ChunkAlignment))
    return false;
  Used = Offset;
  raiseTo(Claimed, Offset);
  return allocate(Size) == Payload;
}

void publish(void *Payload, ChunkKind Kind) {
  uint64_t Offset = static_cast<char *>(Payload) - sizeof(ChunkHeader) - Base;
  setChunk(Offset, Kind, chunkAt(Base, Offset).Size);
  --Unpublished;
}

void *add(ChunkKind Kind, const void *Data, size_t Size) {
  void *Payload = allocate(Size);
  if (Payload) {
    copyBytes(Payload, Data, Size);
    publish(Payload, Kind);
  }
  return Payload;
}

void loseCounts() {
  if (!Open)
    return;
  CountsLost = true;
  *LostFlag = 1;
}

void moveLostFlag(uint32_t &Flag) {
  LostFlag = &Flag;
  if (CountsLost || mapped().CountsLost != 0)
    Flag = 1;
  mapped().CountsLost = 1;
}

void loseTimes() {
  if (isOpen())
    mapped().ClockRefused = 1;
}

const ProcessHeader &header() { return mapped(); }

void updateTimes() {
  if (!isOpen())
    return;
  raiseTo(mapped().CpuNs, readOwnClock(CLOCK_PROCESS_CPUTIME_ID));
  raiseTo(mapped().WallNs, elapsedNs());
}

void seal() {
  updateTimes();
  Open = false;
  mapped().State = ProcessState::Exited;
  File Output(Path.data(), O_RDWR | O_NOFOLLOW);
  if (checkIsOurs(Output) != 0 || !waitForWriters())
    return;

  constexpr int Access = PROT_READ | PROT_WRITE;
  uint64_t Size = mapped().Size;
  long View = sys(SYS_mmap, 0, Size, Access, MAP_SHARED, Output.fd(), 0);
  if (View < 0 ||
      sys(SYS_mmap, Base, Size, Access, MAP_PRIVATE | MAP_NORESERVE | MAP_FIXED,
          Output.fd(), 0) < 0)
    return;
  auto &Header = *toPointer<ProcessHeader>(View);
  Header.Checksum = fileChecksum(toPointer<char>(View));
  std::atomic_ref(Header.State).store(ProcessState::Sealed);
}

void abandon() {
  if (mapped().Forked)
    loseCounts();
  else
    sys(SYS_unlinkat, AT_FDCWD, Path.data(), 0);
  detachFromFile();
}

} // namespace loopreport::rt::storage
