add_executable(profile-fuzzer
  ProfileFuzzer.cpp
  ${PROJECT_SOURCE_DIR}/tools/profile/Chunks.cpp
  ${PROJECT_SOURCE_DIR}/tools/profile/Probes.cpp
  ${PROJECT_SOURCE_DIR}/tools/profile/ProcessFile.cpp
  ${PROJECT_SOURCE_DIR}/tools/profile/RunRecord.cpp
  ${PROJECT_SOURCE_DIR}/tools/profile/Trace.cpp)
target_link_libraries(profile-fuzzer PRIVATE LoopReportFacts LoopReportSupport)
set(Sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(profile-fuzzer PRIVATE -O1 ${Sanitizers})
target_link_options(profile-fuzzer PRIVATE ${Sanitizers})
