//===- Doctor.cpp - loopreport doctor -------------------------------------===//
//
//   ok    compiler    clang-19 is clang version 19.1.7; it loads the plugin
//   FAIL  sampling    it is off
//                     Fix: unset LOOPREPORT_FREQUENCY
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Choices.h"
#include "tools/launch/Pool.h"
#include "tools/pipeline/Study.h"
#include "tools/support/Compilers.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax DoctorSyntax = {
    .Command = "doctor",
    .Usage = R"(Usage: loopreport doctor [PROGRAM] [OPTIONS]

Builds and profiles a small program, to check the compiler against the plugin, debug information,
sampling and PAPI, and says how to fix each. With PROGRAM, also checks how that was built. Exits
with 1 if something that profiles need is missing.
)",
    .Examples = R"(Examples:
  loopreport doctor
  loopreport doctor --cc mpicc --cc flang-22
  loopreport doctor ./app
)",
    .MostOperands = 1};

/// Each has a loop of Iterations at LoopLine.
constexpr uint64_t Iterations = 100'000'000;
constexpr uint32_t LoopLine = 3;
constexpr StringLiteral InC = R"(int main(void) {
  volatile double x = 1;
  for (int i = 0; i < 100000000; ++i)
    x = x * 0.5 + 1;
  return 0;
}
)";
constexpr StringLiteral InFortran = R"(program trial
  real, volatile :: x = 1
  do i = 1, 100000000
    x = x * 0.5 + 1
  end do
end
)";

enum class Health : uint8_t { Good, Optional, Bad };

class Doctor {
public:
  Doctor(raw_ostream &Out, std::string Folder)
      : Out(Out), Folder(std::move(Folder)) {}

  bool isWell() const { return Well; }

  void checkCompiler(const std::string &Compiler) {
    std::string Version;
    std::string Failure =
        run({"/bin/sh", "-c", Compiler + " --version"}, &Version);
    if (!Failure.empty())
      return say(
          Health::Bad, "compiler", "`" + Compiler + " --version` " + Failure,
          "install " + preferredClang() + ", or name a compiler with --cc");
    std::optional<unsigned> FlangMajor = majorIn(Version, "flang");
    std::optional<unsigned> Major =
        FlangMajor ? FlangMajor : majorIn(Version, "clang");
    std::string Description =
        Compiler + " is " + StringRef(Version).split('\n').first.str();
    if (!is_contained(pluginMajors(), Major))
      return say(
          Health::Bad, "compiler",
          formatv("{0}, and the plugin is for LLVM {1:$[ and ]}", Description,
                  make_range(pluginMajors().begin(), pluginMajors().end())),
          (StringRef(Version).contains("Fortran") ? "use flang-22"
                                                  : "use " + preferredClang()) +
              (StringRef(Compiler).contains("mpi")
                   ? ", through OMPI_CC, MPICH_CC or their kin"
                   : "") +
              (Major == 19U || Major == 22U
                   ? ", or install llvm-" + utostr(*Major) +
                         "-dev and build loopreport again"
                   : "") +
              "; or profile without the plugin and its counts: loopreport run "
              "-- ./app");

    if (Triple Target(
            StringRef(Version).split("Target: ").second.split('\n').first);
        Target.getArch() != Triple::UnknownArch &&
        Target.getArch() != Triple(sys::getProcessTriple()).getArch())
      return say(Health::Optional, "compiler",
                 Description + ", for " + Target.str() +
                     ", whose programs cannot be tried here",
                 "build with $(loopreport flags --target " +
                     Target.getArchName().str() + ")");

    Expected<pipeline::Study> Read =
        profileTrial(Compiler, FlangMajor.has_value());
    if (!Read)
      return say(Health::Bad, "compiler",
                 Description + ", but " + toString(Read.takeError()),
                 "see that it builds a program without the flags, and install "
                 "loopreport again");
    const report::Report &Report = Read->Runs.front()->Result;
    auto Loop = find_if(Report.Loops, [](const report::Loop &Candidate) {
      return Candidate.Work.Iterations == Iterations;
    });
    if (Loop == Report.Loops.end())
      return say(
          Health::Bad, "compiler", Description + ", but a loop was not counted",
          "see that a wrapper does not drop --config, or add -flto or -s");
    say(Health::Good, "compiler",
        Description + "; it loads the plugin, and counts are exact");
    if (!std::exchange(Sampled, true))
      checkSamples(Report, *Loop);
    if (std::string Linker = "ld.lld-" + utostr(*Major);
        launch::findProgram(Linker).empty() && !is_contained(Linkers, Linker))
      say(Health::Optional, "linker",
          Linkers.emplace_back(Linker) +
              " is not on the PATH; only -flto needs it",
          "install lld-" + utostr(*Major));
  }

  void checkEvents() {
    std::string Self = sys::fs::getMainExecutable("loopreport", nullptr);
    std::string Said;
    if (run({Self, "counters", "PAPI_TOT_CYC"}, &Said).empty())
      return say(Health::Good, "PAPI",
                 "it counts hardware events; `loopreport counters` lists them");
    if (StringRef Why = Said; Why.consume_front("Nothing counts: ")) {
      SmallVector<StringRef> Words;
      SplitString(Why, Words);
      std::string Line = join(Words, " ");
      auto [Cause, Fix] = StringRef(Line).split("); ");
      return say(
          Health::Optional, "PAPI",
          (Cause + (Fix.empty() ? "" : ")") + "; only --counters needs it")
              .str(),
          Fix.empty() ? "install a newer PAPI" : Fix);
    }
    say(Health::Optional, "PAPI",
        "it loads, but cannot count cycles here; only --counters needs that",
        "`loopreport counters` lists what does count, and why the rest does "
        "not");
  }

  void checkProgram(const std::string &Path) {
    Expected<pipeline::RunPointer> Read = pipeline::analyseBinary(Path, {});
    if (!Read)
      return say(Health::Bad, "program", toString(Read.takeError()),
                 "name a program, library or object file");
    const std::vector<report::Loop> &Loops = (*Read)->Result.Loops;
    auto Share = [&](function_ref<bool(const report::Loop &)> Has,
                     StringRef Name, StringRef What, StringRef Fix) {
      size_t With = count_if(Loops, Has);
      say(With ? Health::Good : Health::Bad, Name,
          formatv("in {0}, {1} of {2} {3}", Path, With,
                  counted(Loops.size(), "loop", "loops"), What),
          With ? "" : Fix);
    };
    Share(std::mem_fn(&report::Loop::Described), "program",
          "came through the plugin",
          "put $(loopreport flags) on its compile and link lines, or do "
          "without counts: loopreport run -- COMMAND");
    Share(
        [](const report::Loop &Loop) {
          return Loop.Where.Line && Loop.Code && Loop.Code->Machine;
        },
        "debug info", "have both their lines and their machine code",
        "compile with -g, and do not strip it, or keep a separate debug file");
  }

private:
  void say(Health Status, StringRef Part, const std::string &Text,
           StringRef Fix = "") {
    using views::text::Style;
    constexpr StringLiteral Words[] = {"ok", "note", "FAIL"};
    std::string Label =
        formatv("{0,-5} {1,-11} ", Words[static_cast<size_t>(Status)], Part);
    paragraph(Out, Label, Text,
              Status == Health::Good ? Style::Good : Style::Warning);
    paragraph(Out, std::string(Label.size(), ' ') + "Fix: ", Fix, Style::Plain);
    Out.flush();
    Well &= Status != Health::Bad;
  }

  /// Returns how it failed, or nothing.
  std::string run(std::vector<std::string> Command,
                  std::string *Printed = nullptr, launch::Variables Set = {}) {
    constexpr double MostSeconds = 120;
    std::string Log = Folder + "/log-" + utostr(++Runs);
    Expected<double> Seconds = Jobs.runChecked({.Command = std::move(Command),
                                                .Set = std::move(Set),
                                                .Log = Log,
                                                .MostSeconds = MostSeconds});
    if (auto Text = MemoryBuffer::getFile(Log); Text && Printed)
      *Printed = (*Text)->getBuffer();
    return toString(Seconds.takeError());
  }

  Expected<pipeline::Study> profileTrial(const std::string &Compiler,
                                         bool Fortran) {
    std::string Program = Folder + "/trial-" + utostr(Runs);
    std::string Source =
        Program + (Fortran                              ? ".f90"
                   : StringRef(Compiler).contains("++") ? ".cpp"
                                                        : ".c");
    std::string Config;
    if (Error Failure =
            joinErrors(findInstalled("loopreport.cfg").moveInto(Config),
                       writeFile(Source, Fortran ? InFortran : InC)))
      return Failure;
    if (std::string Failure = run({"/bin/sh", "-c",
                                   Compiler + " " +
                                       commandLine({"-O2", "--config=" + Config,
                                                    Source, "-o", Program})});
        !Failure.empty())
      return createStringError("with the flags it " + Failure);
    if (std::string Failure = run(
            {Program}, nullptr, {{"LOOPREPORT_OUTPUT", Program + ".profile"}});
        !Failure.empty())
      return createStringError("its program " + Failure);
    return pipeline::loadStudy(Program + ".profile");
  }

  void checkSamples(const report::Report &Report, const report::Loop &Loop) {
    if (Report.Ran.ClockRefused)
      say(Health::Bad, "sampling", "the kernel refuses to read the CPU clock",
          "let the sandbox allow clock_gettime");
    else if (!Report.Ran.Frequency)
      say(Health::Bad, "sampling", "it is off", "unset LOOPREPORT_FREQUENCY");
    else if (!Report.Totals.Samples)
      say(Health::Bad, "sampling", "no sample came",
          "unset LOOPREPORT_START, raise `ulimit -i`, and let a sandbox allow "
          "timer_create");
    else
      say(Health::Good, "sampling",
          formatv("{0:F0} samples a second",
                  Report.Totals.SampleRate.value_or(0)));
    if (Loop.Where.Line == LoopLine && Loop.Code && Loop.Code->Machine)
      say(Health::Good, "debug info",
          "loops have their lines and their machine code");
    else
      say(Health::Bad, "debug info", "the program has no line tables",
          "take -g0 and -s out of the compiler's wrapper or configuration");
  }

  raw_ostream &Out;
  std::string Folder;
  launch::Pool Jobs;
  std::vector<std::string> Linkers;
  size_t Runs = 0;
  bool Sampled = false;
  bool Well = true;
};

/// Those that builds would use, or else those that the plugin is for.
std::vector<std::string> usualCompilers() {
  std::vector<std::string> All;
  for (const char *Variable : {"CC", "CXX", "FC"})
    if (const char *Named = std::getenv(Variable); Named && *Named)
      All.emplace_back(Named);
  if (!All.empty())
    return All;
  for (StringRef Driver : {"clang-", "flang-"})
    for (unsigned Major : pluginMajors())
      if (std::string Name = (Driver + Twine(Major)).str();
          !launch::findProgram(Name).empty())
        All.push_back(Name);
  if (All.empty())
    All.push_back(launch::findProgram("clang").empty() ? preferredClang()
                                                       : "clang");
  return All;
}

Error examine(const po::variables_map &Values) {
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  bool Well = false;
  if (Error Failure = Choices().write([&](raw_ostream &Out) {
        Doctor Checker(Out, Folder->path());
        for (const std::string &Word :
             Values.count("cc") ? words(Values, "cc") : usualCompilers())
          Checker.checkCompiler(Word);
        Checker.checkEvents();
        for (const std::string &Operand : operands(Values))
          Checker.checkProgram(Operand);
        Well = Checker.isWell();
      }))
    return Failure;
  return make_error<ExitStatus>(Well ? 0 : 1);
}

} // namespace

Error doctor(Arguments Words) {
  po::options_description Options("Options", HelpColumns);
  Options.add_options()(
      "cc", takesEach("COMMAND"),
      "check this compiler; may be repeated. By default $CC, $CXX and $FC, or "
      "else each Clang and Flang that has a plugin");
  return withOptions(DoctorSyntax, Options, Words, examine);
}

} // namespace loopreport::cli
