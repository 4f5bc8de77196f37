//===- Image.cpp - An ELF file as it lies in memory -----------------------===//

#include "runtime/store/Image.h"
#include "runtime/Format.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"

#include <algorithm>
#include <dlfcn.h>
#include <sys/auxv.h>

namespace loopreport::rt {
namespace {

constexpr size_t MaxBuildIdSize = 64;
static_assert(2 * MaxBuildIdSize < sizeof(format::ModuleRecord::Name));

Image Program;
Image Vdso;

void findBuildId(const SegmentHeader &Notes, Image &Out) {
  uint64_t Mask = Notes.p_align == 8 ? 7 : 3;
  uintptr_t Begin = Out.Bias + Notes.p_vaddr;
  for (uint64_t Offset = 0; Offset + sizeof(Elf64_Nhdr) <= Notes.p_filesz;) {
    const auto *Note = toPointer<const Elf64_Nhdr>(Begin + Offset);
    uint64_t Data = (Offset + sizeof(*Note) + Note->n_namesz + Mask) & ~Mask;
    if (Data + Note->n_descsz > Notes.p_filesz)
      return;
    if (Note->n_type == NT_GNU_BUILD_ID && Note->n_namesz == 4 &&
        equalBytes(Note + 1, "GNU", 4) && Note->n_descsz <= MaxBuildIdSize) {
      Out.BuildId = {toPointer<const uint8_t>(Begin + Data), Note->n_descsz};
      Out.BuildIdFileOffset = Notes.p_offset + Data;
      return;
    }
    Offset = (Data + Note->n_descsz + Mask) & ~Mask;
  }
}

/// Fills in what follows from Segments and Bias.
void readSegments(Image &Out) {
  Out.Begin = UINTPTR_MAX;
  for (const SegmentHeader &Segment : Out.Segments) {
    uintptr_t Address = Out.Bias + Segment.p_vaddr;
    if (Segment.p_type == PT_LOAD) {
      Out.Begin = std::min(Out.Begin, Address);
      Out.End = std::max(Out.End, Address + Segment.p_memsz);
    } else if (Segment.p_type == PT_GNU_EH_FRAME) {
      Out.UnwindIndex = Address;
    } else if (Segment.p_type == PT_NOTE && Out.BuildId.empty()) {
      findBuildId(Segment, Out);
    }
  }
}

/// Reads an image whose first page, with the ELF header, is at Address.
bool readHeader(uintptr_t Address, Image &Out) {
  const auto *Header = toPointer<const Elf64_Ehdr>(Address);
  if (!Header || !equalBytes(Header->e_ident, ELFMAG, SELFMAG) ||
      Header->e_phoff + Header->e_phnum * sizeof(SegmentHeader) >
          machine::PageSize)
    return false;
  Out.Segments = {toPointer<const SegmentHeader>(Address + Header->e_phoff),
                  Header->e_phnum};
  for (const SegmentHeader &Segment : Out.Segments) {
    if (Segment.p_type == PT_LOAD) {
      Out.Bias = Address + Segment.p_offset - Segment.p_vaddr;
      readSegments(Out);
      return true;
    }
  }
  return false;
}

} // namespace

uint64_t Image::fingerprint() const {
  if (!BuildId.empty())
    return format::checksum(0, BuildId.data(), BuildId.size());
  return format::checksum(format::checksum(0, Name, length(Name)),
                          Segments.data(), Segments.size_bytes());
}

void findFixedImages() {
  Vdso.Kind = Image::Role::Vdso;
  Vdso.Name = "[vdso]";
  readHeader(getauxval(AT_SYSINFO_EHDR), Vdso);

  Program.Kind = Image::Role::Program;
  uintptr_t Table = getauxval(AT_PHDR);
  Program.Segments = {toPointer<const SegmentHeader>(Table),
                      getauxval(AT_PHNUM)};
  for (const SegmentHeader &Segment : Program.Segments) {
    if (Segment.p_type == PT_PHDR) {
      Program.Bias = Table - Segment.p_vaddr;
      readSegments(Program);
      return;
    }
  }
  // A static program may lack that segment; its table follows its header.
  readHeader(Table & ~(machine::PageSize - 1), Program);
}

bool findImage(uintptr_t Address, Image &Out) {
  if (Program.contains(Address) || Vdso.contains(Address)) {
    Out = Program.contains(Address) ? Program : Vdso;
    return true;
  }
  Out = Image();
  dl_find_object Found;
  if (_dl_find_object(toPointer<void>(Address), &Found) != 0)
    return false;
  Out.Name = Found.dlfo_link_map->l_name;
  return readHeader(toWord(Found.dlfo_map_start), Out);
}

void forEachImage(void (*Visit)(const Image &, void *Data), void *Data) {
  auto VisitOne = [&](const dl_phdr_info &Info) {
    for (const SegmentHeader &Segment :
         std::span(Info.dlpi_phdr, Info.dlpi_phnum)) {
      if (Segment.p_type != PT_LOAD)
        continue;
      if (Image Loaded; findImage(Info.dlpi_addr + Segment.p_vaddr, Loaded))
        Visit(Loaded, Data);
      break;
    }
  };
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t /*Size*/, void *Callback) {
        (*static_cast<decltype(VisitOne) *>(Callback))(*Info);
        return 0;
      },
      &VisitOne);
}

} // namespace loopreport::rt
