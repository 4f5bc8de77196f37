add_library(LoopReportSweep STATIC
  Build.cpp Code.cpp Configuration.cpp Derive.cpp Events.cpp HotLoop.cpp Launch.cpp Points.cpp
  Preflight.cpp Python.cpp Results.cpp Runner.cpp Slurm.cpp Spec.cpp Store.cpp
  Stored.cpp Summary.cpp Sweep.cpp Table.cpp)
target_link_libraries(LoopReportSweep PUBLIC
  LoopReportLaunch LoopReportPipeline ${CMAKE_DL_LIBS})

configure_file(evaluate.py ${LOOPREPORT_LIB_DIR}/sweep/evaluate.py COPYONLY)
install(FILES evaluate.py DESTINATION ${LOOPREPORT_LIB_SUBDIR}/sweep)
