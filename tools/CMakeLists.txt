find_package(Boost 1.74 REQUIRED COMPONENTS program_options regex)

# One library for each stage, in the order that data flows through them.
foreach(Stage support stats profile config launch machine binary report diagnose roofline
              explain compare pipeline sweep bench tune views rewrite)
  add_subdirectory(${Stage})
endforeach()

add_executable(loopreport Main.cpp
  cli/Bench.cpp cli/Calibrate.cpp cli/Choices.cpp cli/Clean.cpp cli/Compare.cpp cli/Counters.cpp
  cli/Doctor.cpp cli/Flags.cpp cli/Installed.cpp cli/Manual.cpp cli/Options.cpp cli/Report.cpp
  cli/Requests.cpp cli/Run.cpp cli/Sharing.cpp cli/Static.cpp
  cli/Sweep.cpp cli/SweepOutput.cpp cli/Tune.cpp cli/Viewing.cpp)
# With glibc's allocator, a large report takes a fifth longer.
find_package(mimalloc REQUIRED)
target_link_libraries(loopreport PRIVATE mimalloc
  LoopReportDiagnose LoopReportExplain LoopReportLaunch LoopReportViews Boost::program_options)
foreach(Target LoopReportProfile LoopReportConfig LoopReportLaunch LoopReportMachine
               LoopReportBinary LoopReportReport LoopReportDiagnose LoopReportCompare
               LoopReportRoofline LoopReportPipeline LoopReportSweep LoopReportBench LoopReportTune
               LoopReportExplain LoopReportViews loopreport)
  target_precompile_headers(${Target} REUSE_FROM LoopReportSupport)
endforeach()
# Their files use different stages' namespaces, whose names would clash.
set_target_properties(LoopReportViews loopreport PROPERTIES UNITY_BUILD OFF)
file(RELATIVE_PATH LibFromBin ${LOOPREPORT_BIN_DIR} ${LOOPREPORT_LIB_DIR})
target_compile_definitions(loopreport PRIVATE
  LOOPREPORT_VERSION="${PROJECT_VERSION}"
  LOOPREPORT_LIB_FROM_BIN="${LibFromBin}")
# CMake would pad a run path of the build's own with an empty entry, which makes the
# loader search the working directory.
set_target_properties(loopreport PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${LOOPREPORT_BIN_DIR}>
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS loopreport DESTINATION ${LOOPREPORT_BIN_SUBDIR})
add_executable(LoopReport::loopreport ALIAS loopreport)
add_subdirectory(manual)

foreach(Config loopreport.cfg no-counters.cfg include.cfg link.cfg aarch64.cfg)
  configure_file(flags/${Config} ${LOOPREPORT_LIB_DIR}/${Config} COPYONLY)
  install(FILES flags/${Config} DESTINATION ${LOOPREPORT_LIB_SUBDIR})
endforeach()
# Under each name that -fuse-ld can give it.
list(TRANSFORM LOOPREPORT_PLUGIN_MAJORS PREPEND ld.lld- OUTPUT_VARIABLE Versioned)
list(JOIN LOOPREPORT_PLUGIN_MAJORS ".\"* | *\"LLD " LinkerVersions)
foreach(Linker ld.lld ${Versioned})
  configure_file(flags/ld.lld.in ${LOOPREPORT_LIB_DIR}/linker/${Linker} @ONLY)
  install(PROGRAMS ${LOOPREPORT_LIB_DIR}/linker/${Linker}
          DESTINATION ${LOOPREPORT_LIB_SUBDIR}/linker)
endforeach()
