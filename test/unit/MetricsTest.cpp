//===- MetricsTest.cpp - The table of metrics, and number formats ---------===//

#include "tools/views/Metrics.h"
#include "tools/views/json/Objects.h"
#include "tools/views/text/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <set>

using namespace llvm;
using namespace loopreport;
using namespace loopreport::views;

namespace {

constexpr const char *SchemaPath = LOOPREPORT_SOURCE_DIR "/docs/schema.json";

std::string contentsOf(const char *Path) {
  return cantFail(errorOrToExpected(MemoryBuffer::getFile(Path)))
      ->getBuffer()
      .str();
}

/// The object that \p Write fills.
json::Object objectFrom(function_ref<void(JsonWriter &)> Write) {
  std::string Text;
  raw_string_ostream Stream(Text);
  JsonWriter Out(Stream);
  Out.object([&] { Write(Out); });
  return *cantFail(json::parse(Text)).getAsObject();
}

/// \p Schema, with the properties of its \p Definition starting with a line for
/// each metric of the groups \p First to \p Last that \p Example has, in place of any older lines for those.
std::string withMetrics(StringRef Schema, const std::string &Definition,
                        const json::Object &Example,
                        MetricGroup First = MetricGroup::Timing,
                        MetricGroup Last = MetricGroup::Appended) {
  constexpr StringLiteral Opening = "\"properties\": {\n";
  size_t Start =
      Schema.find(Opening, Schema.find("\n    \"" + Definition + "\": {")) +
      Opening.size();
  size_t End = Schema.find("\n      }", Start);
  std::vector<std::string> Lines;
  StringSet<> Generated;
  for (const Metric &Row : metrics()) {
    if (Row.Group < First || Row.Group > Last || !Example.get(Row.Name))
      continue;
    Generated.insert(Row.Name);
    Lines.push_back(
        ("        \"" + Row.Name + R"(": {"type": [")" + Row.Value.Type +
         R"(", "null"])" +
         (Row.Value.Type == "integer" ? R"(, "minimum": 0},)" : "},"))
            .str());
  }
  for (StringRef Line : split(Schema.slice(Start, End), '\n'))
    if (!Generated.contains(Line.split('"').second.split('"').first))
      Lines.push_back(Line.str());
  if (Lines.back().ends_with(','))
    Lines.back().pop_back();
  return (Schema.take_front(Start) + join(Lines, "\n") + Schema.substr(End))
      .str();
}

TEST(Metrics, SchemaIsUpToDate) {
  report::Report Whole;
  report::Loop Loop;
  Loop.Versions.emplace_back();
  json::Object LoopObject =
      objectFrom([&](JsonWriter &Out) { writeLoop(Out, Loop, Whole); });
  json::Object FunctionObject =
      objectFrom([&](JsonWriter &Out) { writeFunction(Out, {}, Whole); });

  std::string Published = contentsOf(SchemaPath);
  std::string Current = withMetrics(Published, "loop", LoopObject);
  Current =
      withMetrics(Current, "version",
                  *LoopObject.getArray("versions")->front().getAsObject());
  Current = withMetrics(Current, "function", FunctionObject);
  Current = withMetrics(Current, "run", objectFrom([&](JsonWriter &Out) {
                          writeRun(Out, Whole, "");
                        }),
                        MetricGroup::WholeRun, MetricGroup::WholeRun);
  Current = withMetrics(Current, "summary", *objectFrom([&](JsonWriter &Out) {
                                               writeTotals(Out, Whole);
                                             }).getObject("summary"),
                        MetricGroup::RunSummary, MetricGroup::RunSummary);
  if (std::getenv("LOOPREPORT_UPDATE_SCHEMA"))
    std::ofstream(SchemaPath) << Current;
  EXPECT_TRUE(contentsOf(SchemaPath) == Current)
      << "run this test with LOOPREPORT_UPDATE_SCHEMA=1 to update "
      << SchemaPath;
}

TEST(Metrics, RowsAreComplete) {
  std::set<std::pair<MetricGroup, StringRef>> Names;
  StringSet<> OnPage;
  StringSet<> InText;
  for (const Metric &Row : metrics()) {
    SCOPED_TRACE(Row.Name.str());
    // The groups of a loop share one object.
    EXPECT_TRUE(
        Names.emplace(std::max(Row.Group, MetricGroup::Unexported), Row.Name)
            .second);
    EXPECT_TRUE(Row.Title.empty() || OnPage.insert(Row.nameOnPage()).second);
    EXPECT_TRUE(Row.Heading.empty() ||
                (!Row.Title.empty() && InText.insert(Row.Name).second));
    EXPECT_EQ(Row.Title.empty(), Row.Format.Name.empty());
    EXPECT_EQ(Row.Title.empty(), Row.Tip.empty());
    EXPECT_TRUE(Row.Value.Read);
  }
}

// browser/numbers.test gives the same examples to the page's functions.
TEST(Numbers, FitTheSharedExamples) {
  const std::map<std::string, std::function<std::string(double)>> Formats = {
      {"digits", text::number},
      {"scaled", text::scaled},
      {"grouped",
       [](double Value) {
         return text::grouped(static_cast<uint64_t>(Value));
       }},
      {"percentage", text::percentage},
      {"wholePercentage", text::wholePercentage},
      {"duration", text::duration}};
  json::Value Examples = cantFail(
      json::parse(contentsOf(LOOPREPORT_SOURCE_DIR "/test/unit/numbers.json")));
  ASSERT_EQ(Examples.getAsObject()->size(), Formats.size());
  for (const auto &[Name, Format] : Formats)
    for (const json::Value &Example : *Examples.getAsObject()->getArray(Name)) {
      const json::Array &Pair = *Example.getAsArray();
      EXPECT_EQ(Format(*Pair[0].getAsNumber()), Pair[1].getAsString()->str())
          << Name;
    }
}

} // namespace
