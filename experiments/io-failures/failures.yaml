# How much slower is I/O as the 8 I/O nodes of an 8x8 torus fail, from a light load to a heavy one?
study: traffic
topology: {name: torus, dims: [8, 8]}
resources: quasi-perfect
traffic: {load: 0, warmup: 2000, cycles: 20000}
sweep:
  io.load: [0.02, 0.1, 0.2]
  io.random_failed: [0, 1, 2, 3, 4, 5, 6, 7]
  seed: {from: 1, to: 5, step: 1}
plot: {x: io.random_failed, title: ''}
