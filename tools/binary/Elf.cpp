//===- Elf.cpp - Opening a file that can be analysed ----------------------===//

#include "tools/binary/Readers.h"

#include "tools/machine/Architecture.h"
#include "tools/support/OutOfMemory.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

/// Why a file with these first bytes cannot be used; empty if it may be usable.
StringRef objection(StringRef Bytes) {
  switch (identify_magic(Bytes)) {
  case file_magic::elf:
  case file_magic::elf_relocatable:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
    return "";
  case file_magic::elf_core:
    return "it is a core dump, not a program or library";
  case file_magic::archive:
    return "it is an archive; unpack it with `ar x`, or link it";
  case file_magic::bitcode:
    return "it is LLVM bitcode, as -flto makes, and has no machine code until "
           "it is linked";
  default:
    break;
  }
  if (Bytes.empty())
    return "it is empty";
  return Bytes.starts_with("#!") ? "it is a script, not an ELF file"
                                 : "it is not an ELF file";
}

/// LLVM's iterators over symbols and relocations abort on a table that is bad.
Error checkTables(const object::ELFFile<object::ELF64LE> &File) {
  auto Sections = File.sections();
  if (!Sections)
    return Sections.takeError();
  for (const auto &Section : *Sections) {
    if (Section.sh_type == ELF::SHT_SYMTAB ||
        Section.sh_type == ELF::SHT_DYNSYM)
      if (Error Failure = File.symbols(&Section).takeError())
        return Failure;
    if (Section.sh_type == ELF::SHT_RELA)
      if (Error Failure =
              joinErrors(File.relas(Section).takeError(),
                         File.getSection(Section.sh_link).takeError()))
        return Failure;
  }
  return Error::success();
}

Error damaged(Error Cause) {
  return createStringError("it is a damaged ELF file: " +
                           toString(std::move(Cause)));
}

} // namespace

Expected<OpenElf> openElf(StringRef Path, StringRef BuildId) {
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(Path, Status))
    return errorCodeToError(Failure);
  if (!sys::fs::is_regular_file(Status))
    return createStringError(sys::fs::is_directory(Status)
                                 ? "it is a directory"
                                 : "it is not a regular file");
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
  exitIfOutOfMemory(Bytes.getError());
  OpenElf Opened;
  if (Error Failure =
          errorOrToExpected(std::move(Bytes)).moveInto(Opened.Bytes))
    return Failure;
  if (StringRef Why = objection(Opened.Bytes->getBuffer()); !Why.empty())
    return createStringError(Why);
  auto Parsed = object::ObjectFile::createELFObjectFile(*Opened.Bytes);
  if (!Parsed)
    return damaged(Parsed.takeError());
  Opened.File.reset(cast<ElfFile>(Parsed->release()));

  const ElfFile &File = *Opened.File;
  if (!machine::Architecture::of(File.getArch()) ||
      !isa<object::ELF64LEObjectFile>(File))
    return createStringError("it is " + File.getFileFormatName() +
                             ", and only x86-64 and AArch64 code can be read");
  if (Error Failure =
          checkTables(cast<object::ELF64LEObjectFile>(File).getELFFile()))
    return damaged(std::move(Failure));
  if (!BuildId.empty() &&
      !BuildId.equals_insensitive(toHex(object::getBuildID(&File))))
    return createStringError("it has another build ID");
  if (File.getEType() == ELF::ET_REL)
    return layOut(File);
  return Opened;
}

std::optional<object::SectionRef> findSection(const ElfFile &File,
                                              StringRef Name) {
  for (object::SectionRef Section : File.sections())
    if (orDefault(Section.getName()) == Name)
      return Section;
  return std::nullopt;
}

StringRef whyNoCode(const ElfFile &File) {
  bool Code = false;
  bool Absent = false;
  bool Intermediate = false;
  for (object::ELFSectionRef Section : File.sections()) {
    if (Section.isText() && Section.getSize())
      (Section.getType() == ELF::SHT_NOBITS ? Absent : Code) = true;
    Intermediate |= orDefault(Section.getName()).starts_with(".gnu.lto_");
  }
  if (Absent)
    return "it is a separate debug file; name the program that it belongs to";
  return Intermediate && !Code ? "it was compiled with -flto, and has no "
                                 "machine code until it is linked"
                               : "";
}

bool isProgram(const ElfFile &File) {
  return File.getEType() == ELF::ET_EXEC || findSection(File, ".interp") ||
         isStaticProgram(File);
}

bool isStaticProgram(const ElfFile &File) {
  return !findSection(File, ".interp") &&
         !findSection(File, ".gnu.version_r") &&
         findSection(File, ".note.ABI-tag");
}

} // namespace loopreport::binary
