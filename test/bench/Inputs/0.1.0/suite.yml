benchmarks:
  - name: app
    group: loops
    command: ./app $ROUNDS
    metric: {regex: '\d+', unit: B}
  - name: rate
    command: echo $RATE
    env: {OMP_NUM_THREADS: 1}
    metric: {regex: '\d+', unit: MB/s, better: higher}
