# One rank in eight computes between post and wait. How long does an allreduce keep the others?
study: program
topology: {name: torus, dims: 4x4x4}
host: {overhead: 200ns}
program: {name: collective, op: allreduce, size: 8B, busy: 0.125, iterations: 10}
sweep:
  mpi.algorithms.allreduce: [recursive-doubling, in-network]
  mpi.progress: [background, in-calls]
  program.compute: [1us, 4us, 16us, 64us, 256us, 1ms]
plot: {y: latency_ns, y_label: time in the call, title: ''}
