//===- Spec.cpp - What a sweep file asks for ------------------------------===//

#include "tools/sweep/Spec.h"

#include "runtime/Format.h"
#include "runtime/support/Affinity.h"
#include "tools/config/Document.h"
#include "tools/support/Files.h"
#include "tools/sweep/Configuration.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;
using namespace loopreport::config;

namespace loopreport::sweep {
namespace {

constexpr uint64_t MostLaunches = 10'000;

/// A list or table is YAML, except where it would be Python or a command.
Expected<Override> parseSetting(StringRef Typed) {
  auto [Key, Value] = Typed.split('=');
  if (Key == Typed || Key.trim().empty())
    return createStringError(
        "--set takes KEY=VALUE, as in execution.nexec=3, not '" + Typed + "'");
  Key = Key.trim();
  Key.consume_front("kernel.");
  Value = Value.trim();
  StringRef Last = Key.substr(Key.rfind('.') + 1);
  bool IsCode =
      is_contained({"value", "restrict", "expression", "flops", "command"},
                   Last) ||
      Key.drop_back(Last.size()).ends_with("d_features.");
  bool IsQuoted =
      Value == "\"\"" || Value == "''" || Value == "null" || Value == "~";
  if (Value.empty() || IsQuoted)
    return Override{Key.str(), Node()};
  if (IsCode || !StringRef("[{").contains(Value.front()))
    return Override{Key.str(), Node(Value.str())};
  std::optional<Override> Setting;
  if (Error Failure =
          parseYaml("--set " + Key.str(), Value, [&](const Node &Parsed) {
            Setting.emplace(Override{Key.str(), Parsed});
          }))
    return Failure;
  return *Setting;
}

Placed readCommand(Section &From, StringRef Key) {
  if (From.has(Key) && !From.isTable(Key))
    return readPlaced(From, Key);
  Placed Placed;
  From.enter(Key, [&](Section &Own) {
    Placed = readPlaced(Own, "command");
    Own.accept({"clean_asm_files", "clean_bin_files", "clean_tmp_files"});
  });
  return Placed;
}

void readAnalysis(Section &From, Compilation &Compilation) {
  From.read("count_ins", Compilation.CountInstructions);
  From.read("syntax", [&](const Node &Value) {
    Compilation.IntelSyntax = oneOfAnyCase(Value, {"att", "intel"}) == "intel";
  });
  From.read("static_analysis", [&](const Node &Value) {
    Compilation.Model = !is_contained({"", "0", "false", "no", "off"},
                                      StringRef(text(Value)).lower());
  });
  From.accept({"llvm_mca_bin"});
}

void readCompilation(Section &From, Spec &Spec) {
  Compilation &Compilation = Spec.Build;
  From.read("enabled", Compilation.Enabled);
  From.enter("compiler_flags", [&](Section &All) {
    if (!All.keys().empty())
      Compilation.FlagsByCompiler.clear();
    for (const std::string &Name : All.keys()) {
      Words &Flags =
          Compilation.FlagsByCompiler.emplace_back(Name, Words()).second;
      All.read(Name, Flags);
      Flags.resize(std::max<size_t>(Flags.size(), 1));
    }
  });
  From.read("common_flags", Compilation.CommonFlags);
  From.read("main_src", Compilation.MainSource);
  bool Inlined = false;
  From.read("kernel_inlined", Inlined);
  if (From.has("kernel_inlined"))
    Compilation.Inlined = Inlined;
  From.read("processes", Compilation.Processes, 1, UINT32_MAX);
  From.enter("asm_analysis",
             [&](Section &Own) { readAnalysis(Own, Compilation); });
  bool Debug = false;
  From.read("debug", Debug);
  Spec.Debug |= Debug;
  From.accept({"language", "loop_type"});
}

void readExecution(Section &From, Execution &Into) {
  From.read("enabled", Into.Enabled);
  From.read("nexec", Into.Launches, 1, MostLaunches);
  From.read("nsteps", Into.Steps, 1, INT32_MAX);
  From.read("tsc", Into.Ticks);
  From.read("papi_counters", Into.Events);
  SetVector<std::string, Words, std::set<std::string>> Unique(
      Into.Events.begin(), Into.Events.end());
  Into.Events = Unique.takeVector();
  if (Into.Events.size() > format::MaxEvents)
    From.refuse("papi_counters",
                "it takes at most " + Twine(format::MaxEvents) + " events");
  From.read("compute_avg", Into.Average);
  From.read("discard_outliers", Into.Discards);
  From.read("threshold_outliers", [&](const Node &Value) {
    if (!to_float(text(Value), Into.MostDeviations) ||
        !(Into.MostDeviations > 0))
      refuse(Value, "expected a number of standard deviations, not '" +
                        text(Value) + "'");
  });
  From.read("cpu_affinity", [&](const Node &Value) {
    Into.Cpu = text(Value) == "-1" ? Execution::Unpinned
                                   : wholeNumber(Value, 0, rt::MaxCpus - 1);
  });
  From.read("prefix", Into.Prefix);
  From.read("cache_flush", Into.FlushesCaches);
  From.read("multithread", Into.Multithreaded);
  From.read("stdout_redirect", Into.StandardOutput);
  if (is_contained({"false", "true"}, StringRef(Into.StandardOutput).lower()))
    Into.StandardOutput.clear();
  From.read("timeout", Into.MostSeconds, positiveSeconds);
  From.accept({"time"});
}

void readOutput(Section &From, Output &Output) {
  From.read("name", Output.Name);
  From.read("format", [&](const Node &Value) {
    Output.Format = oneOfAnyCase(Value, {"csv", "json", "html"});
  });
  From.read("columns", Output.Columns);
  if (Output.Columns == Words{"all"})
    Output.Columns.clear();
  Output.ColumnsWhere = From.where("columns");
  From.read("sort_by", Output.SortBy);
  Output.SortByWhere = From.where("sort_by");
  From.read("report", Output.Report);
  From.accept({"verbose"});
}

Spec readKernel(Section &From) {
  if (From.has("prepare_data"))
    From.refuse("prepare_data", "this file is for MARTA's analyzer; a sweep "
                                "takes one for its profiler");
  Spec Spec;
  From.read("name", Spec.Name);
  if (Spec.Name.empty())
    From.refuse("name", "each kernel needs one");
  From.read("description", Spec.Description);
  From.read("path", Spec.Folder);
  SmallString<256> Folder(absolutePath(Spec.Folder));
  sys::path::remove_dots(Folder);
  Spec.Folder = Folder.str();
  bool IsAsm = false;
  From.read("type", [&](const Node &Value) {
    IsAsm = oneOf(Value, {"regular", "micro", "asm"}) == "asm";
  });
  From.read("debug", Spec.Debug);
  From.read("show_progress_bars", Spec.ShowsProgress);
  Spec.Preamble = readCommand(From, "preamble");
  Spec.Finalize = readCommand(From, "finalize");
  From.enter("configuration",
             [&](Section &Own) { readConfiguration(Own, IsAsm, Spec.Vary); });
  From.enter("compilation", [&](Section &Own) { readCompilation(Own, Spec); });
  From.enter("execution", [&](Section &Own) { readExecution(Own, Spec.Run); });
  From.enter("output", [&](Section &Own) { readOutput(Own, Spec.Write); });
  if (Spec.Write.Name.empty() || Spec.Write.Name == "default")
    Spec.Write.Name = Spec.Name;
  From.finish();
  return Spec;
}

} // namespace

Expected<std::vector<Spec>> readSpecs(const SweepFile &File, Words &Warnings) {
  Source From = {File.Path, {}, {}};
  for (const std::string &Typed : File.Settings) {
    Expected<Override> Parsed = parseSetting(Typed);
    if (!Parsed)
      return Parsed.takeError();
    From.Overrides.push_back(*Parsed);
  }
  std::vector<Spec> All;
  Error Failure = parseYaml(File.Path, File.Bytes, [&](const Node &Document) {
    if (isEmpty(Document))
      refuse(Document,
             "it is empty; a sweep file is a list of `- kernel:` tables");
    for (const Node &Entry : items(Document)) {
      if (!Entry.IsMap() || Entry.size() != 1 || !Entry["kernel"])
        refuse(Entry, "expected `- kernel:`, with the kernel's keys indented "
                      "further than that word");
      Section Kernel(From, Entry["kernel"]);
      All.push_back(readKernel(Kernel));
    }
  });
  Warnings = std::move(From.Warnings);
  if (Failure)
    return Failure;
  return All;
}

} // namespace loopreport::sweep
