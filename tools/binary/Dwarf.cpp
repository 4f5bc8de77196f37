//===- Dwarf.cpp - Opening a file's debug information ---------------------===//
//
// LLVM reads compressed sections, but no longer those of -gz=zlib-gnu. They are
// named .zdebug_*, and hold "ZLIB", their size in big-endian order, and a zlib
// stream.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Readers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace loopreport::binary {

/// Empty if Packed is damaged.
static std::unique_ptr<MemoryBuffer> inflate(StringRef Packed) {
  // No deflate stream grows more, so a damaged size asks for no more memory.
  constexpr uint64_t MostGrowth = 1032;
  SmallVector<uint8_t, 0> Bytes;
  if (Packed.consume_front("ZLIB") && Packed.size() > sizeof(uint64_t)) {
    uint64_t Size = support::endian::read64be(Packed.data());
    if (errorToBool(compression::zlib::decompress(
            arrayRefFromStringRef(Packed.drop_front(sizeof(uint64_t))), Bytes,
            std::min(Size, Packed.size() * MostGrowth))))
      Bytes.clear();
  }
  return MemoryBuffer::getMemBufferCopy(toStringRef(Bytes));
}

static void ignore(Error Failure) { consumeError(std::move(Failure)); }

std::unique_ptr<DWARFContext> openDwarfInPlace(const ElfFile &File) {
  return DWARFContext::create(File,
                              DWARFContext::ProcessDebugRelocations::Ignore,
                              nullptr, "", ignore, ignore);
}

OpenDwarf openDwarf(const ElfFile &File) {
  OpenDwarf Opened;
  if (none_of(File.sections(), [](object::SectionRef Section) {
        return orDefault(Section.getName()).starts_with(".zdebug_");
      })) {
    Opened.Context = openDwarfInPlace(File);
    return Opened;
  }
  // A section that would not have shrunk keeps its usual name.
  for (object::SectionRef Section : File.sections()) {
    StringRef Name = orDefault(Section.getName());
    StringRef Bytes = orDefault(Section.getContents());
    if (Name.starts_with(".zdebug_"))
      Opened.Inflated[Name.drop_front(2)] = inflate(Bytes);
    else if (Name.starts_with(".debug_"))
      Opened.Inflated[Name.drop_front()] = MemoryBuffer::getMemBuffer(
          Bytes, Name, /*RequiresNullTerminator=*/false);
  }
  Opened.Context =
      DWARFContext::create(Opened.Inflated, File.getBytesInAddress(),
                           File.isLittleEndian(), ignore, ignore);
  return Opened;
}

} // namespace loopreport::binary
