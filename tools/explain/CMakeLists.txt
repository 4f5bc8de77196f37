if(TARGET LoopReportSandbox)
  add_library(LoopReportExplain STATIC Bandwidth.cpp Caches.cpp Examiner.cpp Experiments.cpp Sandbox.cpp
    Simulator.cpp Snapshot.cpp Tracer.cpp x86/Reader.cpp x86/Translator.cpp)
else()
  add_library(LoopReportExplain STATIC Unsupported.cpp)
endif()
target_link_libraries(LoopReportExplain PUBLIC LoopReportMachine LoopReportRoofline)
