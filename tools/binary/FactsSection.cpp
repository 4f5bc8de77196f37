//===- FactsSection.cpp - Reading the plugin's records --------------------===//
//
// runtime/Format.h gives the layout of the section.
//
//===----------------------------------------------------------------------===//

#include "runtime/Format.h"
#include "tools/binary/Readers.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Parallel.h"

#include <cstring>

using namespace llvm;

namespace loopreport::binary {
namespace {

Error damaged(const Twine &Why) {
  return createStringError("its loop facts are damaged (" + Why +
                           "); rebuild it and run it again");
}

/// The index of the slot at Address, if Count slots from there are in Section.
std::optional<uint64_t> slotIndex(std::optional<object::SectionRef> Section,
                                  uint64_t Address, uint32_t Count) {
  if (!Section)
    return std::nullopt;
  uint64_t Offset = Address - Section->getAddress();
  uint64_t First = Offset / sizeof(uint64_t);
  if (Offset % sizeof(uint64_t) != 0 ||
      First + Count > Section->getSize() / sizeof(uint64_t))
    return std::nullopt;
  return First;
}

struct Stored {
  format::FactsRecord Header;
  uint64_t Address;
  StringRef Payload;
};

Error findRecords(object::SectionRef Section, std::vector<Stored> &Records) {
  Expected<StringRef> Bytes = Section.getContents();
  if (!Bytes)
    return damaged(toString(Bytes.takeError()));
  for (size_t At = 0;
       (At = Bytes->find_first_not_of('\0', At)) != StringRef::npos;) {
    format::FactsRecord Record;
    if (Bytes->size() - At < sizeof(Record))
      return damaged("a record is cut short");
    std::memcpy(&Record, Bytes->data() + At, sizeof(Record));
    if (Record.Magic != format::FactsMagic)
      return damaged("a record has no magic number");
    if (Record.Version != format::FactsVersion)
      return createStringError(
          formatv("it holds loop facts of version {0} and this loopreport "
                  "reads version {1}; rebuild it with "
                  "this loopreport's flags, past any compiler cache, and run "
                  "it again",
                  Record.Version, format::FactsVersion)
              .str());
    StringRef Payload = Bytes->substr(At + sizeof(Record), Record.PayloadSize);
    if (Payload.size() != Record.PayloadSize)
      return damaged("a record is cut short");

    Records.push_back({Record, Section.getAddress() + At, Payload});
    At += sizeof(Record) + Payload.size();
  }
  return Error::success();
}

Error decode(const Stored &Record, std::optional<object::SectionRef> Counters,
             Function &Function) {
  if (Error Failure = facts::decode(Record.Payload).moveInto(Function.Facts))
    return Failure;
  if (int32_t Offset = Record.Header.FunctionOffset)
    Function.Address = Record.Address + Offset;
  if (int32_t Offset = Record.Header.CountersOffset)
    Function.FirstSlot = slotIndex(Counters, Record.Address + Offset,
                                   Function.Facts.NumCounters);
  return Error::success();
}

} // namespace

Expected<std::vector<Function>> readFacts(const ElfFile &File) {
  std::vector<Stored> Records;
  // An object file has one for each function.
  for (object::SectionRef Section : File.sections())
    if (orDefault(Section.getName()) == format::FactsSection)
      if (Error Failure = findRecords(Section, Records))
        return Failure;

  std::optional<object::SectionRef> Counters =
      findSection(File, format::CountersSection);
  std::vector<Function> Functions(Records.size());
  std::vector<std::string> Problems(Records.size());
  parallelFor(0, Records.size(), [&](size_t Index) {
    Problems[Index] =
        toString(decode(Records[Index], Counters, Functions[Index]));
  });
  for (const std::string &Why : Problems)
    if (!Why.empty())
      return damaged(Why);
  return Functions;
}

} // namespace loopreport::binary
