//===- Papi.h - PAPI's functions, found at run time -------------*- C++ -*-===//
//
// For the runtime and for `loopreport counters`. Neither links PAPI or needs
// its header: what is declared here is the same from PAPI 5 to 7.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_PAPI_H
#define LOOPREPORT_RUNTIME_SUPPORT_PAPI_H

#include <dlfcn.h>

namespace loopreport::papi {

inline constexpr int Ok = 0;
inline constexpr int InvalidArgument = -1;
inline constexpr int NoSet = -1;

/// The versions that are looked for, the newest first. A new major version may
/// change what is declared here.
inline constexpr int Majors[] = {7, 6, 5};
inline constexpr int LastMinor = 9;

/// The component for Linux's perf_event. No other is safe to read in a signal
/// handler.
inline constexpr int CpuComponent = 0;

/// Names the library's file, if the loader would not find it.
inline constexpr char PathVariable[] = "LOOPREPORT_PAPI";
inline constexpr char HowToInstall[] =
    "install PAPI, or set LOOPREPORT_PAPI to the path of libpapi.so";

/// The start of PAPI_component_info_t.
struct Component {
  char Descriptions[512];
  char DisabledReason[128];
};

/// Presets, and the events that a user has defined, are made of native events.
constexpr bool isPreset(int Code) { return Code < 0; }

inline constexpr unsigned MaxTerms = 12;

/// PAPI_event_info_t.
struct EventInfo {
  char Descriptions[2208];
  unsigned Terms;
  unsigned Type;
  /// Such as "DERIVED_ADD".
  char Derivation[64];
  char Postfix[256];
  unsigned TermCodes[MaxTerms];
  char TermNames[MaxTerms][256];
  /// The rest grows from one version to the next, and has 17 KiB in 7.3.
  char Rest[128 << 10];
};

/// The loader's functions, which a static program must not refer to.
struct Loader {
  void *(*Open)(const char *, int);
  void *(*Find)(void *, const char *);
  char *(*LastError)();
};

/// Each function returns Ok or a negative code, unless it returns a pointer.
struct Library {
  void *Handle;
  int (*LibraryInit)(int Version);
  int (*ThreadInit)(unsigned long (*Identify)());
  int (*UnregisterThread)();
  int (*MultiplexInit)();
  int (*CreateSet)(int *Set);
  int (*AssignComponent)(int Set, int Component);
  int (*SetMultiplex)(int Set);
  int (*NameToCode)(const char *Name, int *Code);
  int (*AddEvent)(int Set, int Code);
  int (*Start)(int Set);
  int (*Read)(int Set, long long *Values);
  int (*Stop)(int Set, long long *Values);
  int (*CleanSet)(int Set);
  int (*DestroySet)(int *Set);
  const char *(*ErrorText)(int Code);
  const Component *(*ComponentInfo)(int Component);
  /// May be null.
  int (*DescribeEvent)(int Code, EventInfo *Info);

  /// Loads Path or, if it is empty, whichever PAPI the loader finds. Returns
  /// null, or the loader's complaint.
  const char *load(const Loader &Loader, const char *Path) {
    // Lazy binding would run the loader inside the signal handler.
    auto Open = [&](const char *Name) {
      Handle = Handle ? Handle : Loader.Open(Name, RTLD_NOW | RTLD_LOCAL);
    };
    if (*Path == 0) {
      Open("libpapi.so");
      // Each release has its own name, such as libpapi.so.7.3.
      char Name[] = "libpapi.so.X.Y";
      for (int Major : Majors)
        for (int Minor = LastMinor; Minor >= 0; --Minor) {
          Name[sizeof(Name) - 4] = static_cast<char>('0' + Major);
          Name[sizeof(Name) - 2] = static_cast<char>('0' + Minor);
          Open(Name);
        }
      Open("libpapi.so.5");
    }
    // If all have failed, this is the name to complain of.
    Open(*Path != 0 ? Path : "libpapi.so");
    auto Bind = [&]<typename T>(T *&Function, const char *Name) {
      Function = reinterpret_cast<T *>(Loader.Find(Handle, Name));
      return Function != nullptr;
    };
    bool Bound = Handle && Bind(LibraryInit, "PAPI_library_init") &&
                 Bind(ThreadInit, "PAPI_thread_init") &&
                 Bind(UnregisterThread, "PAPI_unregister_thread") &&
                 Bind(MultiplexInit, "PAPI_multiplex_init") &&
                 Bind(CreateSet, "PAPI_create_eventset") &&
                 Bind(AssignComponent, "PAPI_assign_eventset_component") &&
                 Bind(SetMultiplex, "PAPI_set_multiplex") &&
                 Bind(NameToCode, "PAPI_event_name_to_code") &&
                 Bind(AddEvent, "PAPI_add_event") &&
                 Bind(Start, "PAPI_start") && Bind(Read, "PAPI_read") &&
                 Bind(Stop, "PAPI_stop") &&
                 Bind(CleanSet, "PAPI_cleanup_eventset") &&
                 Bind(DestroySet, "PAPI_destroy_eventset") &&
                 Bind(ErrorText, "PAPI_strerror") &&
                 Bind(ComponentInfo, "PAPI_get_component_info");
    if (!Bound)
      return Loader.LastError();
    Bind(DescribeEvent, "PAPI_get_event_info");
    return nullptr;
  }

  /// PAPI refuses any version but its own, and has no way to be asked for it.
  /// Returns that version, or a negative code.
  int initialize() const {
    for (int Major : Majors)
      for (int Minor = 0; Minor <= LastMinor; ++Minor)
        if (int Result = LibraryInit(Major << 24 | Minor << 16);
            Result != InvalidArgument)
          return Result;
    return InvalidArgument;
  }

  const char *explain(int Code) const {
    const char *Text = ErrorText(Code);
    return Text ? Text : "unknown error";
  }

  /// Why PAPI can count nothing on this CPU; null if it knows of no reason.
  const char *whyDisabled() const {
    const Component *Cpu = ComponentInfo(CpuComponent);
    return Cpu && Cpu->DisabledReason[0] != 0 ? Cpu->DisabledReason : nullptr;
  }

  /// The function that failed, and its code.
  struct Failure {
    const char *Step = nullptr;
    int Code = Ok;
    explicit operator bool() const { return Step != nullptr; }
  };

  /// Starts counting in the calling thread, and reads the events once. Even
  /// after a failure, Set is to be closed.
  Failure open(int &Set, const int *Codes, unsigned Count, bool Multiplexed,
               long long *Values) const {
    Set = NoSet;
    if (int Code = CreateSet(&Set))
      return {"PAPI_create_eventset", Code};
    if (int Code = AssignComponent(Set, CpuComponent))
      return {"PAPI_assign_eventset_component", Code};
    if (int Code = Multiplexed ? SetMultiplex(Set) : Ok)
      return {"PAPI_set_multiplex", Code};
    for (unsigned I = 0; I < Count; ++I)
      if (int Code = AddEvent(Set, Codes[I]))
        return {"PAPI_add_event", Code};
    if (int Code = Start(Set))
      return {"PAPI_start", Code};
    if (int Code = Read(Set, Values))
      return {"PAPI_read", Code};
    return {};
  }

  /// Values has room for the set's events.
  void close(int Set, long long *Values) const {
    if (Set == NoSet)
      return;
    Stop(Set, Values);
    CleanSet(Set);
    DestroySet(&Set);
  }
};

} // namespace loopreport::papi

#endif // LOOPREPORT_RUNTIME_SUPPORT_PAPI_H
