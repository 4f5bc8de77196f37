//===- Build.cpp - The command that builds a point ------------------------===//

#include "tools/sweep/Build.h"

#include "passes/facts/Compatibility.h"
#include "tools/support/Errors.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <filesystem>

using namespace llvm;

namespace loopreport::sweep {
namespace {

constexpr StringLiteral CxxExtensions[] = {".cc", ".cpp", ".cxx", ".C"};

Error writeAsm(const Configuration &Configuration, const AsmChoice &Chosen,
               StringRef Folder) {
  const AsmVersion &Version = Configuration.Asm[Chosen.Version];
  std::string Body;
  for (size_t Line : Chosen.Lines)
    Body += Version.Body[Line] + '\n';
  if (Error Failure = writeFile(Folder + "/asm_body.inc", Body))
    return Failure;
  return writeFile(Folder + "/asm_init.inc", join(Version.Init, "\n") + '\n');
}

/// The sweep's own options, which follow the user's.
Words ownOptions(const Spec &Spec, const Point &At, StringRef Library) {
  Words All = {"-isystem",
               (Library + "/sweep").str(),
               "-Wno-unused-command-line-argument",
               "-MMD",
               "-MF",
               "-"};
  if (std::ranges::count(At.Features, "TSTEPS", &Cells::value_type::first) == 0)
    All.push_back("-DTSTEPS=" + utostr(Spec.Run.Steps));
  if (Spec.Run.FlushesCaches)
    All.emplace_back("-DMARTA_FLUSH_DATA=1");
  if (Spec.Run.Multithreaded)
    append_range(All, Words{"-fopenmp", "-DMARTA_MULTITHREAD"});
  for (const auto &[Name, Value] : At.Features)
    All.push_back("-D" + Name + "=" + Value.Text);
  return All;
}

/// Clang and lld take each `%` in the path of a temporary file for a random
/// digit. A path from the build's working directory leaves out the folders
/// above both.
std::string withoutPercent(const std::string &Path, const std::string &From) {
  std::error_code Code;
  std::string Relative = std::filesystem::relative(Path, From, Code);
  return Code || !StringRef(Path).contains('%') ? Path : Relative;
}

} // namespace

std::string inFolder(const Spec &Spec, StringRef File) {
  SmallString<256> Path(File);
  compat::make_absolute(Spec.Folder, Path);
  return Path.str().str();
}

Words sourcesOf(const Spec &Spec) {
  if (!Spec.Vary.Asm.empty())
    return {};
  Words All = {Spec.Build.MainSource};
  if (Spec.Build.Inlined.value_or(false))
    return All;
  std::string Other = Spec.Name + ".c";
  for (StringRef Extension : CxxExtensions)
    if (!sys::fs::exists(inFolder(Spec, Other)) &&
        sys::fs::exists(inFolder(Spec, Spec.Name + Extension.str())))
      Other = Spec.Name + Extension.str();
  bool IsThere = sys::fs::exists(inFolder(Spec, Other));
  if (IsThere ? !sys::fs::equivalent(inFolder(Spec, Other),
                                     inFolder(Spec, All.front()))
              : Spec.Build.Inlined.has_value() && Other != All.front())
    All.push_back(Other);
  return All;
}

Words BuildFolder::dependencies(const Spec &Spec) const {
  Words All;
  std::string Rules = contentsOf(rules());
  // Make's syntax: a backslash keeps a space, and `$$` is a dollar sign.
  std::string Word;
  for (StringRef Rest = Rules; !Rest.empty(); Rest = Rest.drop_front()) {
    bool IsKept = Rest.starts_with("\\ ") || Rest.starts_with("\\#") ||
                  Rest.starts_with("$$");
    Rest = Rest.drop_front(IsKept || Rest.starts_with("\\\n"));
    if (IsKept || !isSpace(Rest.front()))
      Word += Rest.front();
    else if (!Word.empty())
      All.push_back(inFolder(Spec, std::exchange(Word, "")));
  }
  erase_if(All, [&](StringRef Dependency) {
    return Dependency.starts_with(Path + "/") ||
           !sys::fs::is_regular_file(Dependency);
  });
  return All;
}

std::string toolchainProbe(const Spec &Spec) {
  std::string Script = "cd " + commandLine(Spec.Folder) + "\n";
  Words Flags = Spec.Vary.KernelFlags;
  Flags.push_back(Spec.Build.CommonFlags);
  for (const auto &[Compiler, Own] : Spec.Build.FlagsByCompiler) {
    Script += Compiler + " --version\n";
    append_range(Flags, Own);
  }
  std::string All = join(Flags, " ");
  std::ranges::replace(All, '\n', ' ');
  return Script + "for word in " + All +
         "\ndo echo \"$word\"; test ! -f \"$word\" || cksum < \"$word\"; done";
}

Expected<std::string> prepareBuild(const Spec &Spec, const Point &At,
                                   Purpose For, const BuildFolder &Folder,
                                   StringRef Library) {
  if (std::error_code Code = sys::fs::create_directories(Folder.Path))
    return cannot("create " + Folder.Path, Code);
  bool ChangesFolder = Spec.Vary.Asm.empty() || sys::fs::exists(Spec.Folder);
  std::string Outputs =
      withoutPercent(Folder.Path, ChangesFolder ? Spec.Folder : ".");
  Words Sources = sourcesOf(Spec);
  Words Own = ownOptions(Spec, At, Library);
  Words Link = {"-o",
                BuildFolder{Outputs}.program(),
                "-x",
                "none",
                (Library + "/libloopreport_harness.a").str(),
                "-lm"};
  if (any_of(Sources, [](StringRef Source) {
        return is_contained(CxxExtensions, sys::path::extension(Source));
      }))
    Link.emplace_back("-lstdc++");
  if (Sources.empty()) {
    if (Error Failure = writeAsm(Spec.Vary, At.Asm, Folder.Path))
      return Failure;
    Sources = {(Library + "/sweep/kernel.S").str()};
    append_range(Own, Words{"-I" + Folder.Path,
                            "-DLOOPREPORT_UNROLL=" + utostr(Spec.Vary.Unroll)});
  }
  if (For != Purpose::Measure)
    append_range(Own, Words{"-DLOOPREPORT_PROFILED", "-g"});
  if (For == Purpose::ProfileByPlugin)
    Own.push_back(("--config=" + Library + "/loopreport.cfg").str());
  if (For == Purpose::ProfileByRuntime)
    append_range(Link, Words{"-Wl,--build-id,--no-as-needed",
                             (Library + "/libloopreport_rt.so").str(),
                             "-Xlinker", "-rpath", "-Xlinker", Library.str()});

  // The sources come before any library among the flags.
  auto Compile = [&](const Words &Inputs, const Words &Last) {
    Words Parts = {
        At.Compiler,    commandLine(Inputs), Spec.Build.CommonFlags, At.Flags,
        At.KernelFlags, commandLine(Own),    commandLine(Last)};
    erase(Parts, "");
    std::string Line = join(Parts, " ");
    std::ranges::replace(Line, '\n', ' ');
    return Line;
  };
  std::string Command =
      ChangesFolder ? "cd " + commandLine(Spec.Folder) + " && " : "";
  if (StringRef(sys::Process::GetEnv("TMPDIR").value_or("")).contains('%'))
    Command += "export TMPDIR=" + commandLine(Outputs) + " && ";
  if (Sources.size() > 1) {
    std::string Object = Folder.Path + "/other.o";
    Command += Compile({Sources[1]}, {"-c", "-o", Object}) + " && ";
    Sources[1] = Object;
  }
  return Command + Compile(Sources, Link);
}

} // namespace loopreport::sweep
