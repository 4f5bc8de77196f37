//===- Rewrites.cpp - Asking for rewritten nests --------------------------===//

#include "tools/tune/Rewrites.h"

#include "tools/support/Files.h"
#include "tools/support/Topology.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <sched.h>

using namespace llvm;

namespace loopreport::tune {
namespace {

/// A header's templates and `#if`s differ between its compilations, so up
/// to this many are tried.
constexpr size_t MostCompilations = 4;
constexpr char UnreadableAnswer[] = "the rewriter's answer could not be read";

std::optional<Rewrite> parseRewrite(const json::Value &Value, StringRef File,
                                    StringRef Source) {
  uint64_t Offset = 0;
  uint64_t Length = 0;
  std::string Text;
  std::string Safety;
  Rewrite Result;
  json::Path::Root Root;
  json::ObjectMapper Fields(Value, Root);
  if (!Fields || !Fields.map("offset", Offset) ||
      !Fields.map("length", Length) || !Fields.map("text", Text) ||
      !Fields.map("description", Result.Description) ||
      !Fields.map("safety", Safety) || !Fields.map("promise", Result.Promise) ||
      !Fields.mapOptional("remedies", Result.Remedies) ||
      Offset > Source.size() || !Length || Length > Source.size() - Offset)
    return std::nullopt;
  using enum report::Safety;
  for (report::Safety Level : {Proved, Guarded, Rounding, Assumed})
    if (name(Level) == Safety)
      Result.Safety = Level;
  Result.Edit = replacing(File, Source, Offset, Length, std::move(Text));
  return Result;
}

Words machineOptions(const RewriteSite &Site) {
  Words Options = {"--vector-bits=" + utostr(Site.VectorBits),
                   "--vector-registers=" + utostr(Site.VectorRegisters)};
  std::vector<CacheLevel> Caches = cachesOf(std::max(sched_getcpu(), 0));
  for (auto [Option, Cache] :
       zip(std::array{"--l1-bytes=", "--l2-bytes="}, Caches))
    if (Cache.Bytes)
      Options.push_back(Option + utostr(Cache.Bytes));
  return Options;
}

Expected<std::string> runRewriter(const Compilation &Command, Words Arguments,
                                  const Request &Asked, Context &Ctx) {
  constexpr double LeastLimit = 60;
  launch::Job Job = {.Command = {Asked.Library + "/loopreport-rewrite"},
                     .Log = Ctx.Folder + "/rewrite.log",
                     .Output = Ctx.Folder + "/rewrites",
                     .MostSeconds =
                         std::max(LeastLimit, Asked.BudgetSeconds / 4),
                     .Directory = Command.Directory};
  append_range(Job.Command, Arguments);
  Job.Command.emplace_back("--");
  append_range(Job.Command, Command.Arguments);
  std::ignore = sys::fs::remove(Job.Output);
  if (Error Failure = Ctx.Jobs.runChecked(Job).takeError())
    return Failure;
  return contentsOf(Job.Output);
}

/// The entry of the rewriter's Output for Loop; empty if there is none.
json::Object entryFor(StringRef Output, const report::Location &Loop) {
  std::optional<json::Value> Parsed = expectedToStdOptional(parseJson(Output));
  json::Object *Root = Parsed ? Parsed->getAsObject() : nullptr;
  if (json::Array *Entries = Root ? Root->getArray("loops") : nullptr)
    for (json::Value &Value : *Entries)
      if (json::Object *Entry = Value.getAsObject();
          Entry && Entry->getInteger("line") == int64_t{Loop.Line} &&
          Entry->getInteger("column").value_or(Loop.Column) == Loop.Column &&
          realPath(Entry->getString("file").value_or("")) ==
              realPath(Loop.File))
        return std::move(*Entry);
  return {};
}

PragmaPlace parsePragmaPlace(StringRef Output, const report::Location &Loop,
                             StringRef Source) {
  json::Object Entry = entryFor(Output, Loop);
  uint64_t Offset = 0;
  uint64_t Length = 0;
  std::string Before;
  std::string After;
  json::Path::Root Root;
  json::ObjectMapper Fields(Entry["pragma"], Root);
  if (!Fields || !Fields.map("offset", Offset) ||
      !Fields.map("length", Length) || !Fields.map("before", Before) ||
      !Fields.map("after", After) || Offset > Source.size() ||
      Length > Source.size() - Offset)
    return {std::nullopt, 0,
            Entry.getString("reason").value_or(UnreadableAnswer).str()};
  return {replacing(Loop.File, Source, Offset, Length, Before + After),
          Before.size()};
}

std::string lineOf(const report::Location &Loop) {
  return absolutePath(Loop.File) + ":" + utostr(Loop.Line);
}

/// Runs the rewriter once for all the Loops of a compilation, with the words
/// that ArgumentsFor gives for their indices. An Answer with a Reason is a
/// refusal, after which the loop's next compilation is tried.
template <typename Answer>
std::vector<Answer>
askRewriter(ArrayRef<report::Location> Loops,
            function_ref<Words(ArrayRef<size_t>)> ArgumentsFor,
            Answer (*Parse)(StringRef, const report::Location &, StringRef),
            const CompilationLog &Log, const Request &Asked, Context &Ctx) {
  std::vector<Answer> Results(Loops.size());
  std::vector<std::vector<const Compilation *>> Readers(Loops.size());
  for (auto [Loop, Result, Commands] : zip(Loops, Results, Readers)) {
    Commands = Log.readersOf(Loop.File);
    Result.Reason = "no compiler of the build was seen to open its file";
  }

  for (size_t Attempt = 0; Attempt < MostCompilations; ++Attempt) {
    MapVector<const Compilation *, std::vector<size_t>> ByCommand;
    for (size_t Index = 0; Index < Loops.size(); ++Index)
      if (!Results[Index].Reason.empty() && Attempt < Readers[Index].size())
        ByCommand[Readers[Index][Attempt]].push_back(Index);
    for (const auto &[Command, Indices] : ByCommand) {
      Words Sources;
      for (size_t Index : Indices)
        Sources.push_back(contentsOf(Loops[Index].File));
      Expected<std::string> Output =
          runRewriter(*Command, ArgumentsFor(Indices), Asked, Ctx);
      // A compiler's message may quote the value of a macro.
      std::string Failure =
          Output ? "" : Ctx.Secrets.redact(toString(Output.takeError()));
      for (auto [Index, Source] : zip(Indices, Sources)) {
        Answer Found;
        if (Failure.empty())
          Found = Parse(*Output, Loops[Index], Source);
        else
          Found.Reason = "the rewriter " + Failure;
        if (Attempt == 0 || Found.Reason.empty())
          Results[Index] = std::move(Found);
      }
    }
  }
  return Results;
}

} // namespace

LoopRewrites parseRewrites(StringRef Output, const report::Location &Loop,
                           StringRef Source) {
  json::Object Entry = entryFor(Output, Loop);
  LoopRewrites Result;
  if (const json::Array *Rewrites = Entry.getArray("rewrites"))
    for (const json::Value &Offered : *Rewrites)
      if (std::optional<Rewrite> Found =
              parseRewrite(Offered, Loop.File, Source))
        Result.Rewrites.insert(
            std::ranges::upper_bound(Result.Rewrites, Found->Promise,
                                     std::greater(), &Rewrite::Promise),
            *Found);
  if (Result.Rewrites.empty())
    Result.Reason = Entry.getString("reason").value_or(UnreadableAnswer);
  return Result;
}

std::vector<LoopRewrites> findRewrites(ArrayRef<RewriteSite> Sites,
                                       const CompilationLog &Log,
                                       const Request &Asked, Context &Ctx) {
  auto Loops = to_vector<0>(map_range(Sites, std::mem_fn(&RewriteSite::Where)));
  auto ArgumentsFor = [&](ArrayRef<size_t> Indices) {
    Words Arguments = machineOptions(Sites[Indices.front()]);
    for (size_t Index : Indices)
      Arguments.push_back(lineOf(Loops[Index]));
    return Arguments;
  };
  return askRewriter(Loops, ArgumentsFor, parseRewrites, Log, Asked, Ctx);
}

Replacement PragmaPlace::with(StringRef Pragma) const {
  Replacement Edit = *Spacing;
  Edit.Text.insert(Position, Pragma);
  return Edit;
}

std::vector<PragmaPlace> findPragmaPlaces(ArrayRef<report::Location> Loops,
                                          const CompilationLog &Log,
                                          const Request &Asked, Context &Ctx) {
  auto ArgumentsFor = [&](ArrayRef<size_t> Indices) {
    Words Arguments = {"--pragmas"};
    for (size_t Index : Indices)
      Arguments.push_back(lineOf(Loops[Index]) + ":" +
                          utostr(Loops[Index].Column));
    return Arguments;
  };
  return askRewriter(Loops, ArgumentsFor, parsePragmaPlace, Log, Asked, Ctx);
}

} // namespace loopreport::tune
