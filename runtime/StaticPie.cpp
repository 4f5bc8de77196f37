//===- StaticPie.cpp - Hides the run path of a static PIE -----------------===//
//
// One set of flags serves every kind of link, so a static PIE gets the run path
// of the shared runtime, and glibc crashes on finding one there. Those flags
// wrap glibc's first step in this, which runs before there are relocations or
// thread-local storage.
//
//===----------------------------------------------------------------------===//

#include "runtime/support/System.h"

extern "C" void relocateInLibc() asm("__real__dl_relocate_static_pie");
extern "C" void relocateProgram() asm("__wrap__dl_relocate_static_pie");

[[gnu::no_stack_protector]] void relocateProgram() {
  for (Elf64_Dyn *Entry = loopreport::rt::machine::dynamicSection();
       Entry && Entry->d_tag != DT_NULL; ++Entry)
    if (Entry->d_tag == DT_RUNPATH || Entry->d_tag == DT_RPATH)
      Entry->d_tag = DT_CHECKSUM;
  relocateInLibc();
}
