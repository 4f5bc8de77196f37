add_library(LoopReportReport STATIC
  Areas.cpp Assembly.cpp Attribution.cpp Build.cpp Callers.cpp CallTreeBuilder.cpp Checks.cpp
  Counters.cpp Differential.cpp Events.cpp Frames.cpp Hotspots.cpp
  Instances.cpp Inventory.cpp Loops.cpp
  Projections.cpp Query.cpp Repeats.cpp Source.cpp Stacks.cpp Threads.cpp
  TracedArrays.cpp Traces.cpp Traffic.cpp Tree.cpp Versions.cpp Workers.cpp
  Bodies.cpp Flame.cpp FunctionLoops.cpp Pace.cpp SourceCache.cpp
  checks/Blas.cpp checks/Compilation.cpp checks/Events.cpp
  checks/Parallelism.cpp checks/Recording.cpp checks/Shares.cpp)
target_link_libraries(LoopReportReport PUBLIC LoopReportBinary LoopReportStats)
