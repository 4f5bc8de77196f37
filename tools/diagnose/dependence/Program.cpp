//===- Program.cpp - The sources of a report, read on demand --------------===//

#include "tools/diagnose/dependence/Program.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// Whether two arguments may lead into one array. They do not if they name
/// different members, or rows with different constant numbers.
bool mayShareArray(const Element &First, const Element &Second) {
  size_t Length = std::min(First.Path.size(), Second.Path.size());
  for (size_t At = 0; At < Length; ++At) {
    const Selector &Left = First.Path[At];
    const Selector &Right = Second.Path[At];
    if (Left.Member.empty() != Right.Member.empty())
      break;
    if (Left.Member != Right.Member ||
        (At + 1 < Length &&
         (Left.Subscript - Right.Subscript).constant().value_or(0) != 0))
      return false;
  }
  return true;
}

} // namespace

Program::Program(const report::Report &Whole, report::Sources &Text)
    : Whole(Whole), Text(Text) {
  for (const std::string &Path : make_first_range(Whole.Files))
    if (!facts::isSystemHeader(Path))
      UserFiles.push_back(Path);
}

ArrayRef<StringRef> Program::linesOf(StringRef Path) {
  auto Header = Headers.find(Path);
  return Header == Headers.end() ? Text.lines(Path) : Header->second.second;
}

std::vector<std::string> Program::includesOf(StringRef Path) {
  constexpr uint64_t MostBytes = 1 << 20;
  std::vector<std::string> Found;
  for (StringRef Line : linesOf(Path)) {
    Line = Line.ltrim();
    if (!Line.consume_front("#") ||
        !(Line = Line.ltrim()).consume_front("include"))
      continue;
    StringRef Name = Line.ltrim().substr(1).take_until(
        [](char Letter) { return Letter == '"' || Letter == '>'; });
    SmallString<256> Beside = sys::path::parent_path(Path);
    sys::path::append(Beside, Name);
    sys::path::remove_dots(Beside, /*remove_dot_dot=*/true);
    uint64_t Bytes = 0;
    if (!sys::fs::is_regular_file(Beside) ||
        sys::fs::file_size(Beside, Bytes) || Bytes > MostBytes) {
      auto Recorded = find_if(UserFiles, [&](StringRef File) {
        return File.consume_back(Name) && File.ends_with("/");
      });
      if (Recorded != UserFiles.end())
        Found.push_back(*Recorded);
      continue;
    }
    Found.emplace_back(Beside);
    if (Whole.Files.contains(Found.back()) || Headers.contains(Beside))
      continue;
    if (auto Buffer = MemoryBuffer::getFile(Beside, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false,
                                            /*IsVolatile=*/true)) {
      auto &[Owned, Lines] = Headers[Beside];
      Owned = std::move(*Buffer);
      Owned->getBuffer().split(Lines, '\n');
    }
  }
  return Found;
}

SourceFile &Program::read(StringRef Path) {
  std::unique_ptr<SourceFile> &Entry = Files[Path];
  if (!Entry)
    Entry = std::make_unique<SourceFile>(Path, linesOf(Path));
  return *Entry;
}

const SourceFile &Program::file(StringRef Path) {
  constexpr size_t MostVisible = 64;
  SourceFile &Main = read(Path);
  if (!Linked.insert(Path).second)
    return Main;
  for (size_t At = 0; At < Main.Visible.size(); ++At)
    for (const std::string &Header : includesOf(Main.Visible[At]->Path))
      if (Main.Visible.size() < MostVisible &&
          !is_contained(Main.Visible, &read(Header)))
        Main.Visible.push_back(&read(Header));
  // A header's functions need the macros of the headers that it includes.
  for (const SourceFile *Header : drop_begin(Main.Visible))
    file(Header->Path);
  return Main;
}

const Effects &Program::effects(const Function &Owner) {
  auto [Entry, Inserted] = Bodies.try_emplace(&Owner);
  if (Inserted)
    Entry->second = effectsOf(Owner);
  return Entry->second;
}

const Effects *Program::effectsAt(const report::Location &Where) {
  const Function *Owner = facts::isSystemHeader(Where.File)
                              ? nullptr
                              : file(Where.File).functionAt(Where.Line);
  const Effects *Body = Owner ? &effects(*Owner) : nullptr;
  return Body && Body->Readable ? Body : nullptr;
}

std::vector<const Function *> Program::callersOf(const Function &Callee) {
  // Reading every file of a large program would take seconds.
  constexpr size_t MostFiles = 64;
  std::vector<const Function *> Callers = Callee.File->callers(Callee.Name);
  if (UserFiles.size() <= MostFiles)
    for (const std::string &Path : UserFiles)
      if (Path != Callee.File->Path) {
        const SourceFile &Other = file(Path);
        std::vector<const Function *> Definitions =
            Other.definitions(Callee.Name);
        if (Definitions.empty() || is_contained(Definitions, &Callee))
          append_range(Callers, Other.callers(Callee.Name));
      }
  return Callers;
}

void Program::addOverlaps(const Effects &Body, const Effects &Caller,
                          const CallSite &Call, std::vector<Overlap> &Found) {
  auto IsInherited = [&](const Element &Argument) {
    return Argument.Root < Caller.Owner->parameters().size() ||
           Caller.Variables[Argument.Root].Global;
  };
  auto Compare = [&](const Element &Left, const Element &Right,
                     VariableId First, VariableId Second) {
    bool SamePath = Left.Path == Right.Path && Left.Cast == Right.Cast;
    if (Left.Root == Right.Root && mayShareArray(Left, Right))
      Found.push_back({First, Second, SamePath});
    if (Left.Root == Right.Root ||
        (Caller.Views.empty() && !(IsInherited(Left) && IsInherited(Right))))
      return;
    for (const Overlap &Outer : overlapsIn(Caller))
      if (Outer.isBetween(Left.Root, Right.Root))
        Found.push_back({First, Second, SamePath && Outer.InPlace});
  };
  size_t NumParameters =
      std::min(Body.Owner->parameters().size(), Call.Arguments.size());
  for (VariableId First = 0; First < NumParameters; ++First)
    for (const Element &Left : Call.Arguments[First]) {
      for (VariableId Second = 0; Second < First; ++Second)
        for (const Element &Right : Call.Arguments[Second])
          Compare(Left, Right, First, Second);
      // The callee may also use a global that it is passed.
      const Variable &Passed = Caller.Variables[Left.Root];
      for (VariableId Id = Body.Owner->parameters().size();
           Id < Body.Variables.size(); ++Id)
        if (Passed.Global && Body.Variables[Id].Global &&
            Body.Variables[Id].Name == Passed.Name)
          Compare(Left, {Left.Root, {{}}}, First, Id);
    }
}

ArrayRef<Overlap> Program::overlapsIn(const Effects &Body) {
  constexpr unsigned MostCallDepth = 4;
  if (CallDepth == MostCallDepth)
    return {};
  auto [Entry, Inserted] = Overlaps.try_emplace(&Body);
  if (!Inserted)
    return Entry->second;
  SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  std::vector<Overlap> Found;
  for (const Function *Caller : callersOf(*Body.Owner))
    for (const CallSite &Call : effects(*Caller).Calls)
      if (Call.Callee == Body.Owner->Name)
        addOverlaps(Body, effects(*Caller), Call, Found);
  for (auto [View, Array] : Body.Views) {
    Found.push_back({View, Array, false});
    for (auto [OtherView, OtherArray] : Body.Views)
      if (OtherArray == Array && OtherView < View)
        Found.push_back({View, OtherView, false});
  }
  // A global, a member or a captured pointer may be set to another array
  // anywhere in the file.
  for (VariableId First = 0; First < Body.Variables.size(); ++First)
    if (Body.Variables[First].Global && !Body.Variables[First].Declared.Array)
      for (VariableId Second = 0; Second < Body.Variables.size(); ++Second)
        if (Second != First && Body.Variables[Second].Global &&
            Body.Owner->File->pointsInto(Body.Variables[First].Name,
                                         Body.Variables[Second].Name))
          Found.push_back({First, Second, false});
  sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  return Entry->second = std::move(Found);
}

} // namespace loopreport::dependence
