//===- Document.cpp - Reading a YAML or JSON file -------------------------===//

#include "tools/config/Document.h"

#include "tools/config/Section.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <fstream>
#include <sstream>

using namespace llvm;

namespace loopreport::config {
namespace {

/// Notes where the last document began.
struct DocumentFinder : YAML::EventHandler {
  using Mark = const YAML::Mark &;
  using Text = const std::string &;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark At) override { Start = At; }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, Style) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, Style) override {}
  void OnMapEnd() override {}

  YAML::Mark Start;
};

/// YAML::Load ignores what follows, and LoadAll never ends on a stray comma.
YAML::Node onlyDocument(const std::string &Text) {
  std::istringstream In(Text);
  YAML::Parser Documents(In);
  DocumentFinder Last;
  Documents.HandleNextDocument(Last);
  if (Documents.HandleNextDocument(Last))
    throw YAML::Exception(Last.Start,
                          "a config is one document, and more follows here");
  return YAML::Load(Text);
}

/// JSON escapes a character over U+FFFF as two halves, which YAML does not.
std::string joinSurrogates(StringRef Text) {
  auto Half = [](StringRef From, unsigned First) -> std::optional<unsigned> {
    unsigned Code = 0;
    if (!From.consume_front("\\u") ||
        From.take_front(4).getAsInteger(16, Code) || Code - First >= 0x400)
      return std::nullopt;
    return Code - First;
  };
  std::string Joined;
  for (size_t Size = 0; !Text.empty(); Text = Text.substr(Size)) {
    std::optional<unsigned> High = Half(Text, 0xd800);
    std::optional<unsigned> Low = Half(Text.substr(6), 0xdc00);
    if (High && Low) {
      Size = 12;
      Joined += "\\U" + utohexstr(0x10000 + (*High << 10) + *Low, false, 8);
    } else {
      Size = Text.front() == '\\' ? 2 : 1;
      Joined += Text.take_front(Size);
    }
  }
  return Joined;
}

bool isJson(StringRef Text) {
  return Text.ltrim("\xef\xbb\xbf \t\r\n").starts_with("{");
}

/// Works around yaml-cpp's gaps. UTF-16, known by its zero bytes, is left
/// alone.
std::string prepare(StringRef Saved) {
  if (Saved.contains('\0'))
    return Saved.str();
  // It misses a quote that is never closed if the text ends with a newline.
  std::string Text = Saved.rtrim().str();
  if (!Saved.contains('\n'))
    std::ranges::replace(Text, '\r', '\n');
  return isJson(Saved) ? joinSurrogates(Text) : Text;
}

/// yaml-cpp's own words seldom name the cause.
std::string explainSyntax(StringRef Text, const YAML::ParserException &Fault) {
  size_t NoBreak = Text.find(":\xc2\xa0");
  if (NoBreak != StringRef::npos)
    return "line " + utostr(Text.take_front(NoBreak).count('\n') + 1) +
           " has a no-break space after its key; type a plain one";
  bool IsJson = isJson(Text);
  if (Fault.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return "a quote on this line or an earlier one is not closed";
  for (int Line = 0; Line < Fault.mark.line; ++Line)
    Text = Text.split('\n').second;
  StringRef Line = Text.split('\n').first;
  std::string Cause = Fault.msg;
  if (Line.ltrim(' ').starts_with("\t") && !IsJson)
    Cause = "YAML is indented with spaces, not tabs";
  else if (Cause == YAML::ErrorMsg::MAP_VALUE)
    Cause = "a ':' is out of place; see to the indentation and the line "
            "before, and put quotes around a value that holds ': '";
  constexpr size_t MostShown = 40;
  return "not YAML or JSON at '" + Line.trim().take_front(MostShown).str() +
         "': " + Cause;
}

YAML::Node load(const std::string &Text) {
  try {
    return onlyDocument(Text);
  } catch (const YAML::DeepRecursion &) {
    throw YAML::Exception(YAML::Mark::null_mark(),
                          "lists or tables are nested too deeply");
  } catch (const YAML::ParserException &Fault) {
    throw YAML::Exception(Fault.mark, explainSyntax(Text, Fault));
  }
}

/// Path is empty for the command line.
Error catchYamlException(StringRef Path, function_ref<void()> Read) {
  try {
    Read();
  } catch (const YAML::Exception &Fault) {
    std::string Line =
        Fault.mark.is_null() ? "" : ":" + itostr(Fault.mark.line + 1);
    return createStringError(
        Path.empty() ? Fault.msg : Path.str() + Line + ": " + Fault.msg);
  }
  return Error::success();
}

} // namespace

Expected<std::string> readFile(StringRef Path) {
  std::ifstream In(Path.str(), std::ios::binary);
  std::string Text(MaxFileSize + 1, '\0');
  if (!In || In.read(Text.data(), MaxFileSize + 1).bad())
    return createStringError("cannot read " + Path + ": " + sys::StrError());
  Text.resize(In.gcount());
  if (Text.size() > MaxFileSize)
    return createStringError("cannot read " + Path + ": it is over " +
                             Twine(MaxFileSize >> 10) + " KiB");
  return Text;
}

Error readYaml(StringRef Path, function_ref<void(const YAML::Node &)> Read) {
  Expected<std::string> Text = readFile(Path);
  return Text ? parseYaml(Path, *Text, Read) : Text.takeError();
}

Error parseYaml(StringRef Path, StringRef Saved,
                function_ref<void(const YAML::Node &)> Read) {
  return catchYamlException(Path, [&] { Read(load(prepare(Saved))); });
}

Error readOption(const std::string &Key, const std::string &Text,
                 function_ref<void(Section &)> Read) {
  return catchYamlException("", [&] {
    Source Typed = {"", {{Key, Node(Text)}}, {}, FileKind::Suite, "--"};
    Section Table(Typed, Node());
    Read(Table);
  });
}

} // namespace loopreport::config
