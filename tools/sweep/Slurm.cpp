//===- Slurm.cpp - A sweep as a Slurm job array ---------------------------===//

#include "tools/sweep/Slurm.h"

#include "tools/support/Errors.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"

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
std::string jobName(const Store &Store) {
  MD5 Sum;
  Sum.update(Store.directory());
  return "loopreport-" + Sum.final().digest().substr(0, 12).str();
}

Expected<std::string> askSlurm(Words Command, const Store &Store, Tools &With) {
  std::string Log = Store.directory() + "/slurm.err";
  std::string Output = Store.directory() + "/slurm.out";
  std::ignore = sys::fs::remove(Output);
  Expected<double> Took =
      With.Jobs.run({Command, {}, Log, Output, MostSlurmSeconds});
  if (!Took)
    return withContext(Command.front() + " ", Took.takeError(),
                       ". " + launch::causeIn(Log));
  return StringRef(contentsOf(Output)).trim().str();
}

} // namespace

Error submitArray(const Order &Order, StringRef Options, Store &Store,
                  Tools &With) {
  const std::string &Directory = Store.directory();
  json::Value Stored =
      json::Object{{"settings", json::Array(map_range(Order.File.Settings,
                                                      [](StringRef Setting) {
                                                        return toHex(Setting);
                                                      }))},
                   {"kernel", Order.Kernel},
                   {"features", json::Array(Order.FeatureValues)},
                   {"profiled", Order.Profiled},
                   {"tasks", Order.Tasks}};
  if (Error Failure = joinErrors(
          writeFile(Directory + SweepCopy, Order.File.Bytes),
          writeFile(Directory + OrderFile, formatv("{0}", Stored).str())))
    return Failure;
  Words Task = {sys::fs::getMainExecutable("loopreport", nullptr), "sweep",
                "--task", Directory};
  std::string Queue =
      expectedToStdOptional(
          askSlurm({"squeue", "--noheader", "--me", "--format=%j %F %Z"}, Store,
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
  append_range(Command, Words{"--parsable", "--job-name=" + jobName(Store),
                              "--array=0-" + utostr(Order.Tasks - 1),
                              "--output=" + join(split(Directory, '%'), "%%") +
                                  "/task-%A-%a.log",
                              "--wrap=exec " + commandLine(Task)});
  Expected<std::string> Job = askSlurm(Command, Store, With);
  if (!Job) {
    std::ignore = sys::fs::remove(Directory + OrderFile);
    return Job.takeError();
  }
  With.Screen.say("submitted job " + StringRef(*Job).split(';').first +
                  ", of " + counted(Order.Tasks, "task", "tasks"));
  return Error::success();
}

Expected<bool> awaitArray(const ParameterSpace &Space, Store &Store,
                          Tools &With) {
  if (!sys::fs::exists(Store.directory() + OrderFile))
    return false;
  // The pace is taken from when tasks are first seen at work.
  size_t Before = Store.numLaunches();
  std::optional<std::pair<launch::Stopwatch, size_t>> First;
  bool Seen = false;
  int Failures = 0;
  for (double Pause = 0.5;; Pause = std::min(Pause * 1.2, LongestPause)) {
    Expected<std::string> Queued =
        askSlurm({"squeue", "--noheader", "--me", "--format=%F",
                  "--name=" + jobName(Store)},
                 Store, With);
    Store.refresh();
    if (launch::Pool::interruption()) {
      consumeError(Queued.takeError());
      With.Screen.say("the job goes on; `scancel --name " + jobName(Store) +
                      "` ends it");
      return true;
    }
    if (!Queued && (!Seen || ++Failures == MostFailedQueries))
      return withContext("cannot tell whether the sweep's job is running: ",
                         Queued.takeError());
    if (Queued && Queued->empty())
      return Seen;
    Failures = Queued ? 0 : Failures;
    consumeError(Queued.takeError());
    Seen = true;
    size_t Done = Store.numLaunches();
    if (!First && Done > Before)
      First = {launch::Stopwatch(), Done};
    std::optional<double> Left;
    if (First && Done > First->second)
      Left =
          First->first.seconds() / (Done - First->second) *
          std::max<double>(
              1.0 * Space.Points.size() * Space.Asked.Run.Launches - Done, 0);
    With.Screen.show(formatv("{0}: waiting for Slurm, finished {1:N}/{2:N}",
                             Space.Asked.Name, Store.numFinished(),
                             Space.Points.size()),
                     Left);
    With.Jobs.sleep(Pause);
  }
}

Words complaintsOfTasks(const Store &Store) {
  constexpr size_t MostLines = 10;
  std::map<uint64_t, Words> ByJob;
  for (const std::string &Name : namesIn(Store.directory())) {
    uint64_t Job = 0;
    StringRef Rest = Name;
    if (!Rest.consume_front("task-") || Rest.consumeInteger(10, Job))
      continue;
    Words &Lines = ByJob[Job];
    std::string Log = contentsOf(Store.directory() + "/" + Name);
    for (StringRef Line : split(Log, '\n')) {
      Line.consume_front("loopreport: ");
      if (!Line.empty() && !Line.contains(": built ") &&
          Lines.size() < MostLines && !is_contained(Lines, Line))
        Lines.push_back(Line.str());
    }
  }
  return ByJob.empty() ? Words() : ByJob.rbegin()->second;
}

Expected<std::pair<Order, Share>> readOrder(StringRef Directory) {
  const json::Value Whole =
      expectedToStdOptional(json::parse(contentsOf(Directory + OrderFile)))
          .value_or(nullptr);
  Order Order;
  Order.File.Path = (Directory + SweepCopy).str();
  Order.File.Bytes = contentsOf(Order.File.Path);
  json::Path::Root Root;
  json::ObjectMapper Members(Whole, Root);
  const char *Index = std::getenv("SLURM_ARRAY_TASK_ID");
  Share Part;
  if (Order.File.Bytes.empty() || !Members ||
      !Members.map("settings", Order.File.Settings) ||
      !Members.map("kernel", Order.Kernel) ||
      !Members.map("profiled", Order.Profiled) ||
      !Members.map("tasks", Order.Tasks) ||
      !Whole.getAsObject()->getArray("features") || !Index ||
      !to_integer(Index, Part.Index) || Part.Index >= Order.Tasks)
    return createStringError("--task is for the job that --slurm submits, "
                             "whose nodes must all see " +
                             Directory);
  for (std::string &Setting : Order.File.Settings)
    Setting = fromHex(Setting);
  Order.FeatureValues = *Whole.getAsObject()->getArray("features");
  Part.Count = Order.Tasks;
  return std::pair(std::move(Order), Part);
}

} // namespace loopreport::sweep
