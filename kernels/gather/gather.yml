# From this folder: loopreport sweep gather.yml -o gather.csv -o gather.html
- kernel:
    name: gather
    description: the cost of gathering 8 floats, against the cache lines that they lie in
    path: src
    compilation:
      compiler_flags: {gcc: [-O2 -march=native]}
      main_src: main.c
      kernel_inlined: True
      asm_analysis: {count_ins: True, static_analysis: True}
    configuration:
      d_features:
        COLD: {value: "[0, 1]"}
        LINES: {value: "range(1, 9)"}
    execution:
      tsc: True
      nexec: 15
      nsteps: 1000
      compute_avg: True
      discard_outliers: True
      threshold_outliers: 2
