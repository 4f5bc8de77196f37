//===- VariantBuilder.cpp - Building and installing variants --------------===//

#include "tools/tune/VariantBuilder.h"

#include "tools/support/Compilers.h"
#include "tools/support/Errors.h"
#include "tools/support/OutOfMemory.h"
#include "tools/support/Replace.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace loopreport::tune {
namespace {

constexpr double Forever = 1e7;

struct Contents {
  /// The recorded command lines that hold one of our marks.
  Words Marked;
  std::string Comment;
  uint64_t Code = 0;
};

/// The result is empty if Path is not an object file.
Contents readProduct(StringRef Path, StringRef MarkStart) {
  Contents Read;
  auto Opened =
      optionalUnlessOutOfMemory(object::ObjectFile::createObjectFile(Path));
  if (!Opened)
    return Read;
  for (const object::SectionRef &Section : Opened->getBinary()->sections()) {
    StringRef Name = expectedToStdOptional(Section.getName()).value_or("");
    StringRef Bytes = expectedToStdOptional(Section.getContents()).value_or("");
    if (Section.isText() || startsAsOneOf(Name, ".rodata .data .tdata .dynstr"))
      Read.Code = 31 * Read.Code + xxh3_64bits(Bytes);
    if (Name == ".comment")
      Read.Comment = Bytes;
    if (Name == ".GCC.command.line")
      for (StringRef Line : split(Bytes, '\0'))
        if (Line.contains(MarkStart))
          Read.Marked.emplace_back(Line);
  }
  return Read;
}

/// The option of a recorded command line that takes the place of Flag, if any.
StringRef overriding(StringRef Flag, StringRef Line) {
  StringRef Family =
      Flag.starts_with("-O") ? "-O" : Flag.take_front(Flag.find('=') + 1);
  // GCC records what `native` stands for.
  if (Family.empty() || !(Family == "-O" || Family.starts_with("-m")) ||
      !Line.contains((" " + Flag).str()))
    return "";
  StringRef Last;
  for (StringRef Word : split(Line, ' '))
    if (Word.starts_with(Family))
      Last = Word;
  return Last == Flag ? "" : Last;
}

std::string markStartFor(StringRef TemporaryFolder) {
  return "-frandom-seed=" + sys::path::filename(TemporaryFolder).str() + "-";
}

} // namespace

std::string fillIn(StringRef Command, StringRef Name, StringRef Value) {
  std::string Placeholder = ("{" + Name + "}").str();
  std::string Filled;
  char Quote = 0;
  while (!Command.empty()) {
    if (Command.consume_front(Placeholder)) {
      bool Splits = !Quote && !Filled.empty() && Filled.back() == '=' &&
                    Value.contains(' ');
      Filled += Splits ? "'" + Value.str() + "'" : Value.str();
      continue;
    }
    char Next = Command.front();
    if (Quote ? Next == Quote : Next == '\'' || Next == '"')
      Quote = Quote ? 0 : Next;
    size_t Length = Next == '\\' && Quote != '\'' ? 2 : 1;
    Filled += Command.take_front(Length);
    Command = Command.substr(Length);
  }
  return Filled;
}

bool isLeftByTrial(StringRef Product, StringRef TemporaryFolder) {
  Contents Read = readProduct(Product, markStartFor(TemporaryFolder));
  return !Read.Code || !Read.Marked.empty();
}

VariantBuilder::VariantBuilder(const Request &Asked, Context &Ctx,
                               Journal &Undo)
    : Asked(Asked), Ctx(Ctx), Undo(Undo), MarkStart(markStartFor(Ctx.Folder)),
      Compilations(Ctx.Folder + "/compilations"), Cache(Ctx.Folder + "/cache") {
}

std::string VariantBuilder::markOf(size_t Number) const {
  return MarkStart + utostr(Number) + ".";
}

std::string VariantBuilder::copyOf(size_t Number, size_t Product) const {
  return Ctx.Folder + "/build-" + utostr(Number) + "-" + utostr(Product);
}

Error VariantBuilder::run(StringRef Compiler, const Words &Flags,
                          const launch::Variables &Set) {
  constexpr double MostSlowdown = 30;
  constexpr double LeastLimit = 600;
  std::string Command = fillIn(Asked.Build, "flags", join(Flags, " "));
  if (!Asked.Compilers.empty())
    Command = fillIn(Command, "cc",
                     Compiler.empty() ? Asked.Compilers.front() : Compiler);
  Installed.reset();
  Expected<double> Took = Ctx.Jobs.runChecked(
      {.Command = {"/bin/sh", "-c", Command},
       .Set = Set,
       .Log = Ctx.Folder + "/build.log",
       .MostSeconds = Seconds > 0 ? std::max(LeastLimit, MostSlowdown * Seconds)
                                  : Forever});
  if (!Took)
    return Took.takeError();
  Seconds = std::max(Seconds, *Took);
  return Error::success();
}

Error VariantBuilder::runMarked(StringRef Compiler, Words Flags,
                                const launch::Variables &Set) {
  // None of these changes the code.
  Flags.insert(Flags.begin(),
               {"-g1", "-frecord-gcc-switches", markOf(++Builds)});
  return run(Compiler, Flags, Set);
}

Error VariantBuilder::buildFirst() {
  Expected<launch::Variables> Recording = Compilations.start(Asked.Library);
  if (!Recording)
    return Recording.takeError();
  if (Error Failure = runMarked("", {}, *Recording))
    return Failure;
  Compilations.read();
  return Error::success();
}

Error VariantBuilder::findProducts(Words Loaded) {
  // A static program, or one under a launcher, may have left no profile.
  for (const std::string &Word : Asked.Command)
    Loaded.push_back(
        sys::fs::is_regular_file(Word) ? Word : launch::findProgram(Word));
  for (const std::string &Module : Loaded) {
    SmallString<256> Path;
    if (sys::fs::real_path(Module, Path) || is_contained(Products, Path))
      continue;
    Contents Read = readProduct(Path, MarkStart);
    if (Read.Marked.empty())
      continue;
    Products.emplace_back(Path);
    if (Recorded.empty())
      Recorded = Read.Marked.front();
    for (const std::string &Line : Read.Marked)
      Ctx.Secrets.addDefinitions(Line);
    TakesPlugin |= namesSuitedClang(Read.Comment);
  }
  if (Products.empty())
    return createStringError(
        "the build ignores {flags}: nothing that the command ran was seen to "
        "have them. It must pass them to the compiler and rebuild every time, "
        "as "
        "`make -B CFLAGS=\"-O2 {flags}\"` does. A static program is seen only "
        "if the command names it");
  if (Error Failure = collect({}).takeError())
    return Failure;
  return Undo.saveProducts(Products);
}

Expected<Build> VariantBuilder::collect(const Words &Flags, bool UsedCache) {
  Build Build = {Builds, 0, ""};
  for (auto [Number, Path] : enumerate(Products)) {
    Contents Read = readProduct(Path, MarkStart);
    auto IsOwn = [&](StringRef Line) {
      return Line.contains(markOf(Builds)) ||
             (UsedCache && Line.contains(markOf(BaselineNumber)));
    };
    if (Read.Marked.empty() || !all_of(Read.Marked, IsOwn))
      return createStringError(
          "ignores {flags}: it did not compile " +
          Twine(any_of(Read.Marked, IsOwn) ? "all of " : "") +
          sys::path::filename(Path) +
          " anew with them; `make -B` rebuilds everything");
    for (StringRef Flag : Flags)
      if (all_of(Read.Marked, [&](StringRef Line) {
            return !overriding(Flag, Line).empty();
          }))
        return createStringError("overrides " + Flag + " with " +
                                 overriding(Flag, Read.Marked.front()) +
                                 "; put {flags} after its own");
    Build.Code = 31 * Build.Code + Read.Code;
    Build.CompilerIds += Read.Comment;
    if (std::error_code Code =
            copyWithPermissions(Path, copyOf(Builds, Number)))
      return createStringError("could not be kept in " + Ctx.Folder + ": " +
                               Code.message());
  }
  Installed = Builds;
  if (Builds == 1)
    FirstCompilerIds = Build.CompilerIds;
  return Build;
}

Expected<Build> VariantBuilder::buildBaseline(const Words &Flags) {
  Expected<launch::Variables> Storing =
      Cache.storing(Asked.Library, markOf(Builds + 1));
  if (!Storing)
    return Storing.takeError();
  if (Error Failure = runMarked("", Flags, *Storing))
    return Failure;
  // This shows that the build compiles everything for a new mark, so that a
  // later object with this mark can only have come from the cache.
  Expected<Build> Build = collect(Flags);
  if (Build) {
    BaselineNumber = Builds;
    BaselineFlags = Flags;
  }
  return Build;
}

Expected<Build> VariantBuilder::build(StringRef Compiler, const Words &Flags,
                                      const EditedFiles &Files,
                                      const LoopHints &Hints) {
  std::optional<Overlay> Edited;
  if (!Files.empty())
    if (Error Failure =
            Overlay::create(Ctx.Folder + "/overlay-" + utostr(Builds + 1),
                            Files)
                .moveInto(Edited))
      return Failure;
  launch::Variables Set =
      Edited ? Edited->variables(Asked.Library) : launch::Variables();
  bool UsesCache = Compiler.empty() && Flags == BaselineFlags;
  if (UsesCache)
    Set.merge(Cache.serving(Asked.Library, markOf(Builds + 1), Hints));
  Words AllFlags = Flags;
  append_range(AllFlags, Hints.Options);
  if (Error Failure = runMarked(Compiler, std::move(AllFlags), Set))
    return Failure;
  if (Edited)
    if (Error Failure = Edited->checkOpened())
      return Failure;
  Expected<Build> Build = collect(Flags, UsesCache);
  if (Build && !Compiler.empty() && Build->CompilerIds == FirstCompilerIds)
    return createStringError("used the first compiler again in place of " +
                             Compiler + "; CMake needs --fresh to change it");
  return Build;
}

Error VariantBuilder::install(const Build &Build) {
  if (std::exchange(Installed, std::nullopt) != Build.Number)
    for (auto [Number, Path] : enumerate(Products))
      if (std::error_code Code =
              copyWithPermissions(copyOf(Build.Number, Number), Path))
        return cannot("replace " + Path, Code);
  Installed = Build.Number;
  return Error::success();
}

Error VariantBuilder::restoreUntouched() {
  if (Builds < 2) {
    Undo.productsAreUntouched();
    return Error::success();
  }
  // A build that compares file times would think the last trial up to date.
  for (const std::string &Path : Products)
    std::ignore = sys::fs::remove(Path);
  if (!errorToBool(run("", {})) &&
      all_of(Products, [&](const std::string &Path) {
        return sys::fs::exists(Path) &&
               readProduct(Path, MarkStart).Marked.empty();
      })) {
    Undo.productsAreUntouched();
    return Error::success();
  }
  if (Error Failure = install({1, 0, ""}))
    return withContext("", std::move(Failure), "; build again");
  Undo.productsAreUntouched();
  return createStringError(
      "the untouched program is back in place, but object files may still "
      "be a trial's; rebuild them all");
}

} // namespace loopreport::tune
