find_package(ZLIB REQUIRED)
add_library(LoopReportBinary STATIC
  Analysis.cpp Binary.cpp DebugInfo.cpp Dwarf.cpp Elf.cpp FactsSection.cpp LineTables.cpp
  Marked.cpp ModuleImage.cpp Modules.cpp Owners.cpp Placement.cpp Pointers.cpp Producer.cpp
  GccRecordFiles.cpp GccRecords.cpp Recover.cpp Relocatable.cpp SampledFiles.cpp
  SourcePaths.cpp Symbols.cpp Tags.cpp Unrolling.cpp)
target_link_libraries(LoopReportBinary PUBLIC LoopReportMachine LoopReportProfile PRIVATE ZLIB::ZLIB)
