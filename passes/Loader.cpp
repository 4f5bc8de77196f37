//===- Loader.cpp - Picking the plugin for the compiler at hand -----------===//
//
// This is the file that -fpass-plugin names. It uses nothing of LLVM's C++
// interface, which differs between versions, and passes the call on to
// plugins/llvm-N.so beside it. So one set of flags serves every compiler.
//
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

/// Stands for LLVM's PassPluginLibraryInfo, whose size varies. Like that, a
/// type with a destructor is returned in memory that the caller provides.
struct PluginInfo {
  ~PluginInfo();
};

namespace {

constexpr std::array Majors = {LOOPREPORT_PLUGINS};

[[noreturn]] void refuse(const std::string &Why) {
  std::fprintf(stderr, "loopreport: %s; see `loopreport doctor`\n",
               Why.c_str());
  std::exit(EXIT_FAILURE);
}

unsigned hostMajor() {
  unsigned Major = Majors.front();
  if (void *Found = dlsym(RTLD_DEFAULT, "LLVMGetVersion"))
    reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(Found)(
        &Major, nullptr, nullptr);
  return Major;
}

std::string pluginPath() {
  unsigned Major = hostMajor();
  if (std::ranges::find(Majors, Major) == Majors.end()) {
    std::string Built;
    for (int Supported : Majors)
      Built += (Built.empty() ? "" : " and ") + std::to_string(Supported);
    refuse("the plugin was built for LLVM " + Built +
           ", and this compiler is LLVM " + std::to_string(Major));
  }
  Dl_info Self;
  dladdr(&Majors, &Self);
  std::string Path = Self.dli_fname;
  return Path.substr(0, Path.rfind('/') + 1) + "plugins/llvm-" +
         std::to_string(Major) + ".so";
}

} // namespace

using Entry = PluginInfo(bool Counting);

[[gnu::visibility("default")]] PluginInfo
load() __asm__("llvmGetPassPluginInfo");

PluginInfo load() {
  void *Plugin = dlopen(pluginPath().c_str(), RTLD_NOW);
  void *Found = Plugin ? dlsym(Plugin, "loopreport_plugin") : nullptr;
  if (!Found)
    refuse(dlerror());
  return reinterpret_cast<Entry *>(Found)(LOOPREPORT_COUNTERS);
}
