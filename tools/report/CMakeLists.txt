add_library(LoopReportReport STATIC
  Assembly.cpp Attribution.cpp Build.cpp Checks.cpp Counters.cpp Frames.cpp Inventory.cpp
  Loops.cpp Projections.cpp Query.cpp Source.cpp Threads.cpp Tree.cpp Versions.cpp
  Workers.cpp)
target_sources(LoopReportReport PRIVATE Areas.cpp
  checks/Blas.cpp checks/Compilation.cpp checks/Parallelism.cpp
  checks/Recording.cpp checks/Shares.cpp)
target_sources(LoopReportReport PRIVATE Events.cpp checks/Events.cpp)
target_link_libraries(LoopReportReport PUBLIC LoopReportBinary LoopReportSupport)
