//===- Sarif.cpp - Findings for code scanning -----------------------------===//
//
// SARIF 2.1.0. A path below the working directory is relative to it, which is
// how a service finds the file in a repository.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Views.h"
#include "tools/views/text/Warnings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

std::string asUri(StringRef Path) {
  std::string Text;
  for (char Char : Path)
    if (isAlnum(Char) || StringRef("/-._~").contains(Char))
      Text += Char;
    else
      Text += "%" + toHex(StringRef(&Char, 1));
  return Text;
}

/// Braces would mark arguments, and `[a](b)` a link.
std::string asMessage(StringRef Bytes) {
  std::string Shown = printable(Bytes);
  bool LooksLinked = StringRef(Shown).contains("](");
  std::string Text;
  for (char Char : Shown) {
    if (Char == '{' || Char == '}')
      Text += Char;
    if (LooksLinked && (Char == '[' || Char == ']'))
      Text += '\\';
    Text += Char;
  }
  return Text;
}

/// GitHub refuses a whole file if one result lacks a physical location. So a
/// finding without a line stands at the start of its source file or module.
json::Object locationOf(const text::Warning &Warning, StringRef Root) {
  const Location &Where = Warning.Where;
  StringRef Path = Where.File.empty() ? Warning.In->Module : Where.File;
  json::Object File{{"uri", "file://" + asUri(Path)}};
  if (Path.consume_front(Root) || !Path.starts_with("/"))
    File = json::Object{{"uri", asUri(Path)}, {"uriBaseId", "SRCROOT"}};
  json::Object Region{{"startLine", std::max(Where.Line, 1U)}};
  if (Where.Line && Where.Column)
    Region["startColumn"] = Where.Column;
  return json::Object{
      {"physicalLocation", json::Object{{"artifactLocation", std::move(File)},
                                        {"region", std::move(Region)}}},
      {"logicalLocations",
       json::Array{json::Object{{"name", printable(Warning.In->Function)},
                                {"kind", "function"}}}}};
}

json::Object resultOf(const text::Warning &Warning, StringRef Root) {
  const Finding &Finding = *Warning.Finding;
  return json::Object{
      {"ruleId", Finding.Id},
      {"level", Finding.Minor ? "note" : "warning"},
      {"message", json::Object{{"text", asMessage(Warning.Text + ". Fix: " +
                                                  Finding.advice())}}},
      {"locations", json::Array{locationOf(Warning, Root)}},
      {"properties", json::Object{{Warning.In->noun(),
                                   Warning.In->IsBody ? Warning.In->Function
                                                      : Warning.In->Id},
                                  {"speedup", Finding.Speedup}}}};
}

} // namespace

void printSarif(raw_ostream &Out, const Report &Report,
                const Selection &Chosen) {
  SmallString<256> Root;
  std::ignore = sys::fs::current_path(Root);
  if (!Root.ends_with("/"))
    Root += '/';
  json::Array Results;
  json::Array Rules;
  SetVector<StringRef> Ids;
  for (const text::Warning &Warning : text::warningsOf(Report, Chosen)) {
    Results.push_back(resultOf(Warning, Root));
    if (Ids.insert(Warning.Finding->Id))
      Rules.push_back(json::Object{
          {"id", Warning.Finding->Id},
          {"properties", json::Object{{"tags", json::Array{"performance"}}}}});
  }
  json::Object Driver{{"name", "loopreport"},
                      {"version", LOOPREPORT_VERSION},
                      {"rules", std::move(Rules)}};
  json::Object Run{
      {"tool", json::Object{{"driver", std::move(Driver)}}},
      {"originalUriBaseIds",
       json::Object{
           {"SRCROOT", json::Object{{"uri", "file://" + asUri(Root)}}}}},
      {"results", std::move(Results)}};
  json::OStream(Out, /*IndentSize=*/1)
      .value(json::Object{
          {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::Array{std::move(Run)}}});
  Out << '\n';
}

} // namespace loopreport::views
