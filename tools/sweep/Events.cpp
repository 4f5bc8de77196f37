//===- Events.cpp - Which of PAPI's events a launch counts ----------------===//

#include "tools/sweep/Events.h"

#include "runtime/Format.h"
#include "runtime/support/Papi.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::sweep {
namespace {

/// Returns null if they count together, and otherwise why not.
const char *whyNot(const papi::Library &Papi, ArrayRef<std::string> Names) {
  std::vector<int> Codes;
  for (const std::string &Name : Names)
    if (int Result = Papi.NameToCode(Name.c_str(), &Codes.emplace_back()))
      return Papi.explain(Result);
  int Set = papi::NoSet;
  long long Values[format::MaxEvents];
  papi::Library::Failure Failed =
      Papi.open(Set, Codes.data(), Codes.size(), /*Multiplexed=*/false, Values);
  Papi.close(Set, Values);
  return Failed ? Papi.explain(Failed.Code) : nullptr;
}

} // namespace

std::vector<Words> groupEvents(ArrayRef<std::string> Names, Tools &With) {
  std::vector<Words> Groups(1);
  if (Names.empty())
    return Groups;
  papi::Library Papi = {};
  const char *Path = std::getenv(papi::PathVariable);
  std::string Broken;
  if (Papi.load({dlopen, dlsym, dlerror}, Path ? Path : ""))
    Broken = std::string("PAPI is missing; ") + papi::HowToInstall;
  else if (int Version = Papi.initialize(); Version < 0)
    Broken = Papi.explain(Version);

  Words Refused;
  std::string Why = Broken;
  for (const std::string &Name : Names) {
    if (const char *Cause =
            Broken.empty() ? whyNot(Papi, Name) : Broken.c_str()) {
      Refused.push_back(Name);
      if (Broken.empty())
        Why = Cause +
              std::string("; `loopreport counters` lists those that count");
      continue;
    }
    auto Fits = find_if(Groups, [&](Words Group) {
      Group.push_back(Name);
      return !whyNot(Papi, Group);
    });
    (Fits == Groups.end() ? Groups.emplace_back() : *Fits).push_back(Name);
  }
  if (!Refused.empty())
    With.Screen.say(
        "warning: cannot count " + join(Refused, ", ") + ", so " +
        (Refused.size() == 1 ? "its column is" : "their columns are") +
        " empty: " + Why);
  return Groups;
}

} // namespace loopreport::sweep
