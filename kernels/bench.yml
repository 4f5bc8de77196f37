# After scripts/build: loopreport bench kernels/bench.yml
budget: 2s
benchmarks:
  - {name: attention, group: compute, command: ../build/kernels/attention 256 64 4 1}
  - {name: nbody, group: compute, command: ../build/kernels/nbody 1024 12}
  - {name: qgemv, group: compute, command: ../build/kernels/qgemv 1024 128 100}
  - {name: spmv, group: memory, command: ../build/kernels/spmv 40 30}
  - {name: stencil, group: memory, command: ../build/kernels/stencil 64 200}
  - {name: triad, group: memory, command: ../build/kernels/triad 2000000 20}
