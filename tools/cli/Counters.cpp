//===- Counters.cpp - loopreport counters ---------------------------------===//
//
// Tries each of PAPI's events on a little work, since PAPI also lists events
// that the kernel or a virtual machine will not count:
//
//   PAPI 7.2 counts 2 of the 172 events that it lists:
//     perf::TASK-CLOCK   61,204
//     perf::PAGE-FAULTS      16
//
//===----------------------------------------------------------------------===//

#include "runtime/support/CoreKinds.h"
#include "runtime/support/Papi.h"
#include "tools/cli/Options.h"
#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <map>
#include <sys/mman.h>

using namespace llvm;
using namespace loopreport::views::text;

namespace loopreport::cli {
namespace {

constexpr Syntax CountersSyntax = {.Command = "counters",
                                   .Usage =
                                       R"(Usage: loopreport counters [EVENT,...]

Lists the PAPI events that count on this machine, each with its count for a little test work, or
says why none does. With a list, tries only those. Exits with 1 if one of those cannot be counted.
LOOPREPORT_PAPI names the library's file, if the loader does not find libpapi.so.
)",
                                   .Examples = R"(Examples:
  loopreport counters
  loopreport counters PAPI_TOT_CYC,PAPI_TOT_INS
  loopreport run --counters PAPI_TOT_CYC,PAPI_TOT_INS -- ./app
)",
                                   .MostOperands = 1};

constexpr size_t MostFailuresNamed = 3;

/// Touches fresh pages, and does arithmetic with unpredictable branches.
void work() {
  constexpr size_t Size = size_t{16} * 4096;
  void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Pages == MAP_FAILED)
    return;
  auto *Cells = static_cast<volatile double *>(Pages);
  uint64_t Random = 1;
  for (size_t I = 0; I < Size / sizeof(double); ++I) {
    Random = Random * 6364136223846793005 + 1;
    Cells[I] = 1;
    if (Random >> 63)
      Cells[I] = Cells[I] * 3 + 1 / Cells[I];
  }
  munmap(Pages, Size);
}

/// The presets, then the native events.
std::vector<std::string> listEvents(const papi::Library &Papi) {
  auto *Next = reinterpret_cast<int (*)(int *, int, int)>(
      dlsym(Papi.Handle, "PAPI_enum_cmp_event"));
  auto *NameOf = reinterpret_cast<int (*)(int, char *)>(
      dlsym(Papi.Handle, "PAPI_event_code_to_name"));
  std::vector<std::string> Names;
  auto Add = [&](int Code) {
    std::array<char, 1025> Name = {};
    if (NameOf(Code, Name.data()) == papi::Ok && Name[0] != 0)
      Names.emplace_back(Name.data());
  };
  if (!Next || !NameOf)
    return Names;
  constexpr unsigned FirstPreset = 0x80000000;
  constexpr unsigned Presets = 128;
  for (unsigned Index = 0; Index < Presets; ++Index)
    Add(static_cast<int>(FirstPreset + Index));
  constexpr int Following = 0;
  constexpr int First = 1;
  int Code = 0x40000000;
  for (int Step = First; Next(&Code, Step, papi::CpuComponent) == papi::Ok;
       Step = Following)
    Add(Code);
  return Names;
}

Expected<uint64_t> tryEvent(const papi::Library &Papi,
                            const std::string &Name) {
  int Code = 0;
  if (int Result = Papi.NameToCode(Name.c_str(), &Code))
    return createStringError(Papi.explain(Result));
  int Set = papi::NoSet;
  long long Before = 0;
  long long After = 0;
  papi::Library::Failure Failed = Papi.open(Set, &Code, 1, false, &Before);
  if (!Failed) {
    work();
    if (int Result = Papi.Read(Set, &After))
      Failed = {"PAPI_read", Result};
  }
  uint64_t Counted = std::max(After - Before, 0LL);
  Papi.close(Set, &After);
  if (Failed)
    return createStringError(Twine(Failed.Step) + ": " +
                             Papi.explain(Failed.Code));
  return Counted;
}

/// Returns whether every event could be counted.
bool printEvents(raw_ostream &Out, const papi::Library &Papi, int Version,
                 ArrayRef<std::string> Names) {
  Table Counting(/*Indent=*/2);
  std::vector<std::string> Silent;
  std::map<std::string, std::vector<std::string>> Refused;
  for (const std::string &Name : Names) {
    Expected<uint64_t> Value = tryEvent(Papi, Name);
    if (!Value)
      Refused[toString(Value.takeError())].push_back(Name);
    else if (*Value == 0)
      Silent.push_back(Name);
    else
      Counting.add(
          {{"Event", Name, Table::Kind::Word}, {"Count", grouped(*Value)}});
  }
  size_t Rows = Counting.body().size();
  Out << formatv("PAPI {0}.{1} counts {2} of {3} tried\n", Version >> 24,
                 Version >> 16 & 255, Rows,
                 counted(Names.size(), "event", "events"));
  Counting.print(Out);
  paragraph(Out, "Accepted, but 0 for the test work: ", join(Silent, ", "));
  for (const auto &[Reason, Events] : Refused) {
    std::string Text =
        join(ArrayRef(Events).take_front(MostFailuresNamed), ", ");
    if (Events.size() > MostFailuresNamed)
      Text += " and " + utostr(Events.size() - MostFailuresNamed) + " more";
    paragraph(Out, "Not counted: ", Text + " (" + Reason + ")");
  }
  if (rt::findCoreKinds().OnMachine > 1)
    paragraph(Out, "",
              "This CPU has different kinds of core, and a hardware event "
              "counts on only one kind. Run this command, and the program, on "
              "that kind with taskset.");
  if (const char *Reason = Papi.whyDisabled())
    paragraph(Out, "PAPI has turned CPU events off: ", Reason);
  if (!Refused.empty() || !Rows)
    paragraph(Out, "",
              "Hardware events need a CPU that this PAPI knows, a machine that "
              "exposes its counters (many virtual ones do not), and "
              "/proc/sys/kernel/perf_event_paranoid at 2 or less.");
  return Refused.empty();
}

bool survey(raw_ostream &Out, std::vector<std::string> Names) {
  Out.enable_colors(false);
  papi::Library Papi = {};
  const char *Path = std::getenv(papi::PathVariable);
  if (const char *Reason =
          Papi.load({dlopen, dlsym, dlerror}, Path ? Path : "")) {
    paragraph(Out, "Nothing counts: ",
              formatv("cannot load PAPI ({0}); {1}", Reason, papi::HowToInstall)
                  .str());
    return false;
  }
  int Version = Papi.initialize();
  if (Version < 0) {
    paragraph(Out,
              "Nothing counts: PAPI_library_init: ", Papi.explain(Version));
    return false;
  }
  if (Names.empty())
    Names = listEvents(Papi);
  return printEvents(Out, Papi, Version, Names);
}

Error printCounters(const po::variables_map &Values) {
  std::vector<std::string> Asked;
  for (StringRef List : operands(Values))
    for (StringRef Name : split(List, ','))
      if (!Name.trim().empty())
        Asked.emplace_back(Name.trim());
  bool AllCount = false;
  if (Error Failure = writeOutput(
          "-", [&](raw_ostream &Out) { AllCount = survey(Out, Asked); }))
    return Failure;
  return make_error<ExitStatus>(Asked.empty() || AllCount ? 0 : 1);
}

} // namespace

Error counters(Arguments Words) {
  return withOptions(CountersSyntax,
                     po::options_description("Options", HelpColumns), Words,
                     printCounters);
}

} // namespace loopreport::cli
