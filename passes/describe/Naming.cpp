//===- Naming.cpp - How a loop is named in the facts ----------------------===//

#include "passes/describe/Naming.h"

#include "passes/facts/Compatibility.h"
#include "passes/facts/Identity.h"
#include "passes/facts/Names.h"
#include "passes/source/FortranShape.h"
#include "passes/source/LineTables.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport {

const facts::SourceFile &Naming::resolve(const DIFile *File) {
  auto [Known, Fresh] = Files.try_emplace(File);
  facts::SourceFile &Resolved = Known->second;
  if (!Fresh)
    return Resolved;
  bool Real = !isStandIn(File);
  SmallString<256> Path(Real ? File->getFilename()
                             : StringRef(M.getSourceFileName()));
  if (Real)
    compat::make_absolute(File->getDirectory(), Path);
  else
    std::ignore = sys::fs::make_absolute(Path);
  if (Real) {
    // DWARF has checksums only from version 5 on.
    if (auto Sum = File->getChecksum(); Sum && Sum->Kind == DIFile::CSK_MD5)
      Resolved.MD5 = Sum->Value;
    else if (sys::fs::is_regular_file(Path))
      if (ErrorOr<MD5::MD5Result> Read = sys::fs::md5_contents(Path))
        Resolved.MD5 = Read->digest().str();
  }
  // Past a symbolic link, `..` does not lead back.
  SmallString<256> Plain(Path);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  bool Same = !sys::fs::exists(Path) || sys::fs::equivalent(Path, Plain);
  Resolved.Path = Same ? Plain.str() : Path.str();
  return Resolved;
}

bool Naming::isSystemHeader(const DIFile *File) {
  return !isStandIn(File) && facts::isSystemHeader(resolve(File).Path);
}

facts::Site Naming::site(Position Where, facts::Function &Facts) {
  const facts::SourceFile &File = resolve(Where.File);
  auto Listed = find_if(Facts.Files, [&](const facts::SourceFile &Other) {
    return Other.Path == File.Path;
  });
  auto Index = static_cast<uint32_t>(Listed - Facts.Files.begin());
  if (Listed == Facts.Files.end())
    Facts.Files.push_back(File);
  if (isStandIn(Where.File))
    return {Index, 0, 0};
  return {Index, Where.Line, Where.Column};
}

facts::Loop Naming::name(const SourceLoop &Loop, StringRef Function,
                         const CallChain &InlinedAt, facts::Function &Facts) {
  facts::Loop Named;
  Named.Where = site(Loop.Begin, Facts);
  StringRef Symbol = facts::withoutOutlining(Function);
  const llvm::Function *Holder = M.getFunction(Symbol);
  Named.SourceFunction =
      Holder && isFortran(*Holder)
          ? facts::fortranName(Symbol, Holder->getSubprogram()->getName())
          : facts::sourceName(Symbol);
  Named.Ordinal = Loop.Ordinal;
  for (Position Call : InlinedAt)
    Named.InlinedAt.push_back(site(Call, Facts));
  if (Named.Where.Line != 0)
    Named.Regions.push_back({Named.Where.File, Loop.Begin.Line,
                             Loop.End.File == Loop.Begin.File
                                 ? std::max(Loop.Begin.Line, Loop.End.Line)
                                 : Loop.Begin.Line});

  if (isSystemHeader(Loop.Begin.File)) {
    auto Call = find_if(InlinedAt, [&](Position Where) {
      return !isSystemHeader(Where.File) && !isStandIn(Where.File);
    });
    if (Call != InlinedAt.end())
      Named.UserSite = site(*Call, Facts);
  }
  Named.Id = facts::loopId(
      Named, Facts,
      Named.Where.Line != 0 ? std::to_string(Loop.Repeat)
                            : formatv("{0} {1}", Function, Loop.Ordinal).str());
  return Named;
}

} // namespace loopreport
