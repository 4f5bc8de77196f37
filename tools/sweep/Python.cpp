//===- Python.cpp - Having python3 evaluate expressions -------------------===//

#include "tools/sweep/Python.h"

using namespace llvm;

namespace loopreport::sweep::python {

Expected<json::Object> ask(json::Object Request, Tools &With) {
  constexpr double MostSeconds = 120;
  if (launch::findProgram("python3").empty())
    return createStringError(
        "a sweep file's expressions are Python, and python3 is not in PATH");
  Expected<Scratch> Own = Scratch::create();
  if (!Own)
    return Own.takeError();
  const std::string &Folder = Own->path();
  if (Error Failure =
          writeFile(Folder + "/request",
                    formatv("{0}", json::Value(std::move(Request))).str()))
    return Failure;
  Expected<double> Took =
      With.Jobs.run({.Command = {"python3", With.Library + "/sweep/evaluate.py",
                                 Folder + "/request", Folder + "/answer"},
                     .Log = Folder + "/log",
                     .MostSeconds = MostSeconds});
  std::string Text = contentsOf(Folder + "/answer");
  if (!Took || Text.empty())
    return createStringError("python3 " + toString(Took.takeError()) +
                             " on the file's expressions. " +
                             launch::causeIn(Folder + "/log"));
  Expected<json::Value> Answer = json::parse(Text);
  if (!Answer)
    return Answer.takeError();
  if (std::optional<StringRef> Why = Answer->getAsObject()->getString("error"))
    return createStringError(*Why);
  return std::move(*Answer->getAsObject());
}

json::Value encode(const Placed &Expression) {
  return json::Array{jsonText(Expression.Text), jsonText(Expression.Where)};
}

json::Value encode(const Cell &Value) {
  if (Value.Holds == Cell::Kind::Empty)
    return nullptr;
  return Cell::text((Value.Holds == Cell::Kind::Number ? "n" : "s") +
                    Value.Text)
      .toJson();
}

Cell decode(const json::Value &Encoded) {
  StringRef Text = Encoded.getAsString().value_or("");
  if (Text.empty())
    return {};
  return {Text.front() == 'n' ? Cell::Kind::Number : Cell::Kind::Text,
          Text.drop_front().str()};
}

} // namespace loopreport::sweep::python
