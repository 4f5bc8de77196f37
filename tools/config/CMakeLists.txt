find_package(yaml-cpp 0.7 REQUIRED)

add_library(LoopReportConfig STATIC
  Config.cpp Document.cpp Placeholders.cpp Invocation.cpp Section.cpp Values.cpp)
# Version 0.8 put its target in a namespace.
target_link_libraries(LoopReportConfig PUBLIC LoopReportProfile LoopReportSupport
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
