//===- Slurm.cpp - A sweep as a Slurm job array ---------------------------===//

#include "tools/sweep/Slurm.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

#include <chrono>
#include <map>
#include <set>

using namespace llvm;

namespace loopreport::sweep {
namespace {

constexpr StringLiteral OrderFile = "/order.json";
constexpr StringLiteral SweepCopy = "/sweep.yml";
constexpr double MostSlurmSeconds = 300;
/// A shared controller is not to be asked often.
constexpr double LongestPause = 30;
constexpr int MostFailedQueries = 10;

/// Unlike its number, squeue takes a job's name after it has forgotten the job.
std::string jobName(const Store &Of) {
  MD5 Sum;
  Sum.update(Of.directory());
  return "loopreport-" + Sum.final().digest().substr(0, 12).str();
}

Expected<std::string> askSlurm(Words Command, const Store &In, Tools &With) {
  std::string Log = In.directory() + "/slurm.err";
  std::string Output = In.directory() + "/slurm.out";
  std::ignore = sys::fs::remove(Output);
  launch::JobResult Ended =
      With.Jobs.run({Command, {}, Log, Output, MostSlurmSeconds});
  auto Answer = MemoryBuffer::getFile(Output);
  if (!Ended.Failure.empty() || !Answer)
    return createStringError(Command.front() + " " + Ended.Failure + ". " +
                             launch::causeIn(Log));
  return (*Answer)->getBuffer().trim().str();
}

} // namespace

Error submitArray(const Order &What, StringRef Options, Store &Into,
                  Tools &With) {
  const std::string &Directory = Into.directory();
  json::Value Stored = json::Object{
      {"settings",
       json::Array(map_range(What.File.Settings,
                             [](StringRef Each) { return toHex(Each); }))},
      {"kernel", What.Kernel},
      {"features", json::Array(What.FeatureValues)},
      {"profiled", What.Profiled},
      {"tasks", What.Tasks}};
  if (Error Failure = joinErrors(
          writeFile(Directory + SweepCopy, What.File.Bytes),
          writeFile(Directory + OrderFile, formatv("{0}", Stored).str())))
    return Failure;
  Words Task = {sys::fs::getMainExecutable("loopreport", nullptr), "sweep",
                "--task", Directory};
  std::string Queue =
      expectedToStdOptional(
          askSlurm({"squeue", "--noheader", "--me", "--format=%j %F %Z"}, Into,
                   With))
          .value_or("");
  std::set<StringRef> Earlier;
  for (StringRef Line : split(Queue, '\n'))
    if (auto [Job, Folder] = Line.split(' ').second.split(' ');
        Line.starts_with("loopreport-") && sys::fs::equivalent(Folder, "."))
      Earlier.insert(Job);
  if (!Earlier.empty())
    With.Screen.say("warning: an earlier sweep from this folder is still in "
                    "the queue; `scancel " +
                    join(Earlier, " ") + "` ends it");
  // A neighbour on the node would disturb the times.
  Words Command = {"sbatch", "--exclusive", "--nodes=1"};
  append_range(Command, splitWords(Options));
  append_range(Command, Words{"--parsable", "--job-name=" + jobName(Into),
                              "--array=0-" + utostr(What.Tasks - 1),
                              "--output=" + join(split(Directory, '%'), "%%") +
                                  "/task-%A-%a.log",
                              "--wrap=exec " + commandLine(Task)});
  Expected<std::string> Job = askSlurm(Command, Into, With);
  if (!Job) {
    std::ignore = sys::fs::remove(Directory + OrderFile);
    return Job.takeError();
  }
  With.Screen.say("submitted job " + StringRef(*Job).split(';').first +
                  ", of " + counted(What.Tasks, "task", "tasks"));
  return Error::success();
}

Expected<bool> awaitArray(const ParameterSpace &Of, Store &In, Tools &With) {
  if (!sys::fs::exists(In.directory() + OrderFile))
    return false;
  using Clock = std::chrono::steady_clock;
  // The pace is taken from when tasks are first seen at work.
  size_t Before = In.numLaunches();
  std::optional<std::pair<Clock::time_point, size_t>> First;
  bool Seen = false;
  int Failures = 0;
  for (double Pause = 0.5;; Pause = std::min(Pause * 1.2, LongestPause)) {
    Expected<std::string> Queued =
        askSlurm({"squeue", "--noheader", "--me", "--format=%F",
                  "--name=" + jobName(In)},
                 In, With);
    In.refresh();
    if (launch::Pool::interruption()) {
      consumeError(Queued.takeError());
      With.Screen.say("the job goes on; `scancel --name " + jobName(In) +
                      "` ends it");
      return true;
    }
    if (!Queued && (!Seen || ++Failures == MostFailedQueries))
      return createStringError(
          "cannot tell whether the sweep's job is running: " +
          toString(Queued.takeError()));
    if (Queued && Queued->empty())
      return Seen;
    Failures = Queued ? 0 : Failures;
    consumeError(Queued.takeError());
    Seen = true;
    size_t Done = In.numLaunches();
    if (!First && Done > Before)
      First = {Clock::now(), Done};
    std::optional<double> Left;
    if (First && Done > First->second)
      Left =
          std::chrono::duration<double>(Clock::now() - First->first).count() /
          (Done - First->second) *
          std::max<double>(
              1.0 * Of.Points.size() * Of.Asked.Run.Launches - Done, 0);
    With.Screen.show(formatv("{0}: waiting for Slurm, finished {1:N}/{2:N}",
                             Of.Asked.Name, In.numFinished(), Of.Points.size()),
                     Left);
    With.Jobs.sleep(Pause);
  }
}

Words complaintsOfTasks(const Store &In) {
  constexpr size_t MostLines = 10;
  std::map<uint64_t, Words> ByJob;
  for (const std::string &Name : namesIn(In.directory())) {
    uint64_t Job = 0;
    StringRef Rest = Name;
    if (!Rest.consume_front("task-") || Rest.consumeInteger(10, Job))
      continue;
    Words &Lines = ByJob[Job];
    auto Log = MemoryBuffer::getFile(In.directory() + "/" + Name);
    for (StringRef Line : split(Log ? (*Log)->getBuffer() : "", '\n')) {
      Line.consume_front("loopreport: ");
      if (!Line.empty() && !Line.contains(": built ") &&
          Lines.size() < MostLines && !is_contained(Lines, Line))
        Lines.push_back(Line.str());
    }
  }
  return ByJob.empty() ? Words() : ByJob.rbegin()->second;
}

Expected<std::pair<Order, Share>> readOrder(StringRef Directory) {
  auto Stored = MemoryBuffer::getFile(Directory + OrderFile);
  auto Copy = MemoryBuffer::getFile(Directory + SweepCopy);
  std::optional<json::Value> Parsed =
      Stored ? expectedToStdOptional(json::parse((*Stored)->getBuffer()))
             : std::nullopt;
  Order What;
  json::Path::Root Root;
  const json::Value Whole = Parsed.value_or(nullptr);
  json::ObjectMapper Members(Whole, Root);
  const char *Index = std::getenv("SLURM_ARRAY_TASK_ID");
  Share Part;
  if (!Copy || !Members || !Members.map("settings", What.File.Settings) ||
      !Members.map("kernel", What.Kernel) ||
      !Members.map("profiled", What.Profiled) ||
      !Members.map("tasks", What.Tasks) ||
      !Whole.getAsObject()->getArray("features") || !Index ||
      !to_integer(Index, Part.Index) || Part.Index >= What.Tasks)
    return createStringError("--task is for the job that --slurm submits, "
                             "whose nodes must all see " +
                             Directory);
  for (std::string &Each : What.File.Settings)
    Each = fromHex(Each);
  What.File.Path = (Directory + SweepCopy).str();
  What.File.Bytes = (*Copy)->getBuffer();
  What.FeatureValues = *Whole.getAsObject()->getArray("features");
  Part.Count = What.Tasks;
  return std::pair(std::move(What), Part);
}

} // namespace loopreport::sweep
