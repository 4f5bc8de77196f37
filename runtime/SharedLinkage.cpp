//===- SharedLinkage.cpp - The runtime as a shared library ----------------===//
//
// A program linked with the runtime finds our pthread_create before libc's. A
// plain program that only loads an instrumented library finds libc's first, so
// there its references are bound again, as LD_PRELOAD would have bound them.
//
//===----------------------------------------------------------------------===//

#include "runtime/store/Image.h"
#include "runtime/support/Linkage.h"
#include "runtime/support/System.h"
#include "runtime/support/Text.h"

#include <dlfcn.h>
#include <sys/auxv.h>

namespace loopreport::rt {
namespace {

constexpr char Symbol[] = "pthread_create";

std::atomic<void *> Next;

/// The value of an entry of the dynamic section; 0 if there is none.
uintptr_t dynamicValue(const Image &Loaded, int64_t Tag) {
  for (const SegmentHeader &Segment : Loaded.Segments)
    if (Segment.p_type == PT_DYNAMIC)
      for (const auto *Entry =
               toPointer<const Elf64_Dyn>(Loaded.Bias + Segment.p_vaddr);
           Entry->d_tag != DT_NULL; ++Entry)
        if (Entry->d_tag == Tag)
          return Entry->d_un.d_val;
  return 0;
}

/// The loader relocates such entries only where the section is writable.
template <typename T> const T *dynamicTable(const Image &Loaded, int64_t Tag) {
  uintptr_t Value = dynamicValue(Loaded, Tag);
  return toPointer<const T>(Loaded.contains(Value) ? Value
                                                   : Loaded.Bias + Value);
}

void overwrite(const Image &Loaded, uintptr_t Address, CreateFunction *Value) {
  uintptr_t PageSize = getauxval(AT_PAGESZ);
  uintptr_t Page = Address & -PageSize;
  bool Writable = false;
  bool Protected = false;
  for (const SegmentHeader &Segment : Loaded.Segments) {
    uintptr_t Begin = Loaded.Bias + Segment.p_vaddr;
    uintptr_t End = Begin + Segment.p_memsz;
    if (Segment.p_type == PT_LOAD && Address >= Begin && Address < End)
      Writable = (Segment.p_flags & PF_W) != 0;
    // The loader rounds both ends of this segment down.
    if (Segment.p_type == PT_GNU_RELRO)
      Protected = Page >= (Begin & -PageSize) && Page < (End & -PageSize);
  }
  if (!Writable ||
      (Protected && sys(SYS_mprotect, Page, PageSize, PROT_READ | PROT_WRITE)))
    return;
  std::atomic_ref(*toPointer<CreateFunction *>(Address)).store(Value);
  if (Protected)
    sys(SYS_mprotect, Page, PageSize, PROT_READ);
}

void rebind(const Image &Loaded, int64_t TableTag, int64_t SizeTag,
            CreateFunction *Ours) {
  const auto *Symbols = dynamicTable<Elf64_Sym>(Loaded, DT_SYMTAB);
  const auto *Names = dynamicTable<char>(Loaded, DT_STRTAB);
  for (const Elf64_Rela &Relocation :
       std::span(dynamicTable<Elf64_Rela>(Loaded, TableTag),
                 dynamicValue(Loaded, SizeTag) / sizeof(Elf64_Rela))) {
    if (!machine::bindsFunction(ELF64_R_TYPE(Relocation.r_info)))
      continue;
    const Elf64_Sym &Target = Symbols[ELF64_R_SYM(Relocation.r_info)];
    if (Target.st_shndx == SHN_UNDEF &&
        equalBytes(Names + Target.st_name, Symbol, sizeof(Symbol)))
      overwrite(Loaded, Loaded.Bias + Relocation.r_offset, Ours);
  }
}

} // namespace

CreateFunction *nextThreadCreator() {
  if (!Next)
    Next = dlsym(RTLD_NEXT, Symbol);
  if (!Next)
    Next = dlsym(RTLD_DEFAULT, Symbol);
  return reinterpret_cast<CreateFunction *>(Next.load());
}

void redirectThreadCreation(CreateFunction *Ours) {
  // If the first definition is not libc's, it is the runtime's own, or that of
  // a tool that must not be bypassed.
  void *First = dlsym(RTLD_DEFAULT, Symbol);
  Image Libc;
  if (!findImage(toWord(dlsym(RTLD_DEFAULT, "gnu_get_libc_version")), Libc) ||
      !Libc.contains(toWord(First)))
    return;
  Next = First;
  forEachImage(
      [](const Image &Loaded, void *Data) {
        auto *Ours = reinterpret_cast<CreateFunction *>(Data);
        rebind(Loaded, DT_JMPREL, DT_PLTRELSZ, Ours);
        rebind(Loaded, DT_RELA, DT_RELASZ, Ours);
      },
      reinterpret_cast<void *>(Ours));
}

const papi::Loader *dynamicLoader() {
  static constexpr papi::Loader Functions = {dlopen, dlsym, dlerror};
  return &Functions;
}

} // namespace loopreport::rt
