//===- SourcePaths.cpp - The paths of a line table's files ----------------===//

#include "tools/binary/SourcePaths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::binary {

static std::string withoutDots(StringRef Path) {
  SmallString<256> Normal(Path);
  sys::path::remove_dots(Normal, /*remove_dot_dot=*/true);
  return Normal.str().str();
}

SourcePaths::SourcePaths(ArrayRef<Function> Described) {
  for (const Function &Holder : Described)
    for (const facts::SourceFile &File : Holder.Facts.Files)
      if (sys::path::is_relative(File.Path))
        InFacts.insert(withoutDots(File.Path));
}

std::string SourcePaths::resolve(const DWARFDebugLine::LineTable &Table,
                                 uint64_t File, StringRef Directory) const {
  using Kind = DILineInfoSpecifier::FileLineInfoKind;
  std::string Joined;
  // Without -g the plugin makes up a file, `<...>`, only to carry its tags.
  if (!Table.getFileNameByIndex(File, Directory, Kind::AbsoluteFilePath,
                                Joined) ||
      sys::path::filename(Joined).starts_with("<"))
    return "";
  Joined = withoutDots(Joined);
  std::string Name;
  if (sys::path::is_absolute(Joined) || InFacts.contains(Joined) ||
      !Table.getFileNameByIndex(File, Directory, Kind::RelativeFilePath, Name))
    return Joined;

  std::string Alone = withoutDots(Name);
  bool StartsAsMapped = StringRef(Name).starts_with("./") &&
                        Directory.starts_with("./") &&
                        sys::path::has_parent_path(Alone);
  bool WasMapped =
      InFacts.contains(Alone) ||
      (!StringRef(Alone).starts_with("../") && !sys::fs::exists(Joined) &&
       (StartsAsMapped || sys::fs::exists(Alone)));
  return WasMapped ? Alone : Joined;
}

} // namespace loopreport::binary
