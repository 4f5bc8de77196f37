//===- Chunks.cpp - A process file's header and chunks --------------------===//

#include "tools/profile/Chunks.h"

#include "tools/profile/Bytes.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::profile {
namespace {

Error damaged(const Twine &Cause) {
  return createStringError(Cause +
                           "; copy the profile again or rerun the program");
}

Error truncated(uint64_t Size, uint64_t Expected) {
  return damaged(
      formatv("the file is truncated ({0} of {1} bytes)", Size, Expected));
}

} // namespace

Error corrupted(const Twine &Detail) {
  return damaged("the file is corrupted (" + Detail + ")");
}

Expected<ProcessHeader> parseProcessHeader(StringRef Bytes) {
  if (Bytes.empty())
    return damaged("the file is empty");
  StringRef Magic(reinterpret_cast<const char *>(&ProcessMagic),
                  sizeof(ProcessMagic));
  if (!Magic.starts_with(Bytes.take_front(Magic.size())))
    return damaged("the file is corrupted, or was not written by loopreport");

  // The magic and the version are all that later formats promise to keep.
  StringRef Rest = Bytes.substr(Magic.size());
  uint32_t Version = 0;
  if (consume(Rest, Version) && Version > ProcessVersion)
    return createStringError(
        formatv("the file has format version {0}, newer than the {1} that this "
                "loopreport reads; upgrade loopreport",
                Version, ProcessVersion));

  ProcessHeader Header = {};
  if (!consume(Bytes, Header))
    return truncated(Bytes.size(), sizeof(Header));
  if (Header.Size > MaxProcessFileSize)
    return damaged("the file is over the limit of " +
                   Twine(MaxProcessFileSize >> 30) +
                   " GiB, or its header is corrupted");
  if (Header.Version == 0 || Header.HeaderSize < sizeof(Header) ||
      Header.HeaderSize % ChunkAlignment != 0 ||
      Header.HeaderSize > Header.Size || Header.State > ProcessState::Sealed ||
      Header.CountsLost > 1 || Header.WallNs > MaxNs || Header.CpuNs > MaxNs ||
      Header.StartCpuNs > Header.CpuNs || Header.StartNs > INT64_MAX)
    return corrupted("a bad header");
  return Header;
}

Expected<ChunksByKind> splitChunks(StringRef Bytes,
                                   const ProcessHeader &Header) {
  if (Bytes.size() < Header.Size)
    return truncated(Bytes.size(), Header.Size);
  ChunksByKind Chunks;
  uint64_t Sum = headerChecksum(Header);
  for (uint64_t Offset = Header.HeaderSize; Offset < Header.Size;) {
    StringRef Rest = Bytes.slice(Offset, Header.Size);
    ChunkHeader Chunk = {};
    bool Fits = consume(Rest, Chunk) && Chunk.Size <= Rest.size();
    // A process may die between starting a chunk and recording its new size.
    if (!Fits && Chunk.Kind == ChunkKind::Padding)
      break;
    if (!Fits || (Chunk.Kind == ChunkKind::None && Chunk.Size != 0))
      return corrupted("a bad chunk at offset " + Twine(Offset));
    if (Chunk.Kind > ChunkKind::Padding) {
      Sum = checksum(Sum, Bytes.data() + Offset, sizeof(Chunk) + Chunk.Size);
      if (Chunk.Kind <= ChunkKind::Last)
        Chunks[Chunk.Kind].push_back(Rest.take_front(Chunk.Size));
    }
    Offset += chunkExtent(Chunk.Size);
  }
  if (Header.State == ProcessState::Sealed && Sum != Header.Checksum)
    return corrupted("its checksum does not match");
  return Chunks;
}

} // namespace loopreport::profile
