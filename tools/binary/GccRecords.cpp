//===- GccRecords.cpp - Why GCC did not vectorize a loop ------------------===//

#include "tools/binary/GccRecords.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <zlib.h>

using namespace llvm;

namespace loopreport::binary {
namespace {

/// Calls \p Visit with the text of each object that is in no other: first the
/// generator, then each pass and each record. Records run to gigabytes, so only
/// one is held at a time. Returns whether the file was whole.
bool forEachObject(const std::string &Path,
                   function_ref<void(StringRef)> Visit) {
  constexpr size_t LongestObject = 64 << 20;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> File(gzopen(Path.c_str(), "rb"),
                                                  gzclose);
  if (!File)
    return false;
  std::vector<char> Chunk(1 << 16);
  std::string Object;
  size_t Depth = 0;
  bool InString = false;
  bool Escaped = false;
  int Size = 0;
  while ((Size = gzread(File.get(), Chunk.data(), Chunk.size())) > 0) {
    const char *Start = Chunk.data();
    const char *End = Start + Size;
    for (const char *At = Start; At != End; ++At) {
      if (InString) {
        InString = Escaped || *At != '"';
        Escaped = !Escaped && *At == '\\';
      } else if (*At == '"') {
        InString = true;
      } else if (*At == '{' && Depth++ == 0) {
        Start = At;
      } else if (*At == '}' && Depth > 1) {
        --Depth;
      } else if (*At == '}' && Depth == 1) {
        Depth = 0;
        Visit(Object.append(Start, At + 1));
        Object.clear();
      }
    }
    if (Depth && Object.size() < LongestObject)
      Object.append(Start, End);
  }
  int Status = Z_OK;
  gzerror(File.get(), &Status);
  return Status == Z_OK && !Depth;
}

/// The parser recurses, so a damaged file must not nest without end.
std::optional<json::Object> parseRecord(StringRef Text) {
  constexpr int MostNesting = 200;
  int Nesting = 0;
  for (char Sign : Text)
    if ((Nesting += (Sign == '[' || Sign == '{') -
                    (Sign == ']' || Sign == '}')) > MostNesting)
      return std::nullopt;
  std::optional<json::Value> Parsed = expectedToStdOptional(json::parse(Text));
  json::Object *Record = Parsed ? Parsed->getAsObject() : nullptr;
  return Record ? std::optional(std::move(*Record)) : std::nullopt;
}

/// The words of a message up to its first piece of GCC's IR.
std::string messageOf(const json::Object &Record) {
  const json::Array *Parts = Record.getArray("message");
  StringRef Words =
      Parts && !Parts->empty() ? Parts->front().getAsString().value_or("") : "";
  Words.consume_front("not vectorized: ");
  Words = Words.split('\n').first.rtrim(" .:");
  Words.consume_back(" between");
  return Words.str();
}

/// The failures of one attempt, each with its depth under the loop's scope.
using Attempt = std::vector<std::pair<unsigned, std::string>>;

void collectAttempts(const json::Object &Scope, unsigned Depth,
                     std::vector<Attempt> &Attempts) {
  const json::Array *Children = Scope.getArray("children");
  if (!Children)
    return;
  for (const json::Value &Child : *Children) {
    const json::Object *Record = Child.getAsObject();
    if (!Record)
      continue;
    std::string Words = messageOf(*Record);
    if (StringRef(Words).starts_with("***** Re-trying"))
      Attempts.emplace_back();
    else if (Record->getString("kind") == "failure" && !Words.empty() &&
             !StringRef(Words).contains("alignment"))
      Attempts.back().emplace_back(Depth, std::move(Words));
    collectAttempts(*Record, Depth + 1, Attempts);
  }
}

/// \p Last is the reason that GCC gives for its last attempt.
std::string reasonOf(const json::Object &Scope, const std::string &Last) {
  constexpr StringLiteral AliasCheck = "versioning for alias required";
  std::vector<Attempt> Attempts(1);
  collectAttempts(Scope, 0, Attempts);
  const Attempt &First = Attempts.front();
  bool LacksVectors = StringRef(Last).starts_with("no vectype") ||
                      Last == "unsupported data-type";
  if (First.empty() ||
      (!LacksVectors && (Attempts.size() == 1 || First == Attempts.back())))
    return LacksVectors && Attempts.size() > 1 ? "" : Last;
  // An attempt ends with the stage that failed, often after a closer reason.
  std::string Reason = First.back().second;
  if (StringRef(Reason).starts_with(AliasCheck))
    return AliasCheck.str();
  if (First.size() > 1 && StringRef(Reason).starts_with("bad operation") &&
      First.end()[-2].first > 0 &&
      !StringRef(First.end()[-2].second).starts_with(AliasCheck))
    return First.end()[-2].second;
  return Reason;
}

StringRef nameOf(StringRef Reason) {
  if (Reason.contains("control flow") || Reason.contains("masked"))
    return "ControlFlow";
  return StringSwitch<StringRef>(Reason)
      .StartsWith("number of iterations", "UnknownTripCount")
      .StartsWith("unsupported use in stmt", "UnsupportedCycle")
      .StartsWith("unexpected pattern", "UnsupportedCycle")
      .StartsWith("bad data dependence", "BadDependence")
      .StartsWith("versioning for alias", "TooManyAliasChecks")
      .Default("NotVectorized");
}

std::optional<GccRejection> readRejection(StringRef ScopeText,
                                          StringRef VerdictText) {
  std::optional<json::Object> Verdict = parseRecord(VerdictText);
  if (!Verdict || Verdict->getString("kind") != "failure")
    return std::nullopt;
  std::optional<json::Object> Scope = parseRecord(ScopeText);
  const json::Object *Where = Scope ? Scope->getObject("location") : nullptr;
  std::string Reason = Where ? reasonOf(*Scope, messageOf(*Verdict)) : "";
  if (Reason.empty())
    return std::nullopt;
  return GccRejection{
      Scope->getString("function").value_or("").str(),
      sys::path::filename(Where->getString("file").value_or("")).str(),
      static_cast<uint32_t>(Where->getInteger("line").value_or(0)),
      nameOf(Reason).str(), Reason};
}

/// Whether the first object of the records names the unit's compiler.
bool namesCompiler(StringRef Text, const UnitOrigin &Unit) {
  std::optional<json::Object> Header = parseRecord(Text);
  const json::Object *Generator =
      Header ? Header->getObject("generator") : nullptr;
  return Generator && Header->getString("format") == "1" &&
         StringRef(Unit.Producer)
             .starts_with((Generator->getString("name").value_or("") + " " +
                           Generator->getString("version").value_or("") + " ")
                              .str());
}

std::vector<GccRejection> readRejections(const std::string &Path,
                                         const UnitOrigin &Unit) {
  std::vector<GccRejection> Rejections;
  std::optional<bool> SameCompiler;
  std::string Scope;
  bool Whole = forEachObject(Path, [&](StringRef Text) {
    if (!SameCompiler)
      SameCompiler = namesCompiler(Text, Unit);
    else if (Text.contains("=== analyze_loop_nest ==="))
      Scope = Text;
    else if (!Scope.empty())
      if (auto Rejection = readRejection(std::exchange(Scope, ""), Text))
        Rejections.push_back(std::move(*Rejection));
  });
  if (!Whole || SameCompiler != true)
    Rejections.clear();
  return Rejections;
}

} // namespace

void GccRecords::addRemarks(const UnitOrigin &Unit, facts::Function &Facts) {
  auto [Known, Fresh] = ByUnit.try_emplace(Unit);
  if (Fresh)
    if (std::string Path = Files.find(Unit); !Path.empty())
      Known->second = readRejections(Path, Unit);
  for (facts::Loop &Loop : Facts.Loops) {
    if (any_of(Loop.Versions,
               [](const facts::Version &Version) { return Version.Lanes > 1; }))
      continue;
    auto Rejection = find_if(Known->second, [&](const GccRejection &Candidate) {
      return Candidate.Line == Loop.Where.Line &&
             Candidate.Symbol == Facts.Symbol &&
             Candidate.FileName ==
                 sys::path::filename(Facts.Files[Loop.Where.File].Path);
    });
    if (Rejection != Known->second.end())
      Loop.Remarks.push_back({Rejection->Name,
                              "loop not vectorized: " + Rejection->Reason,
                              Loop.Where});
  }
}

} // namespace loopreport::binary
