study: jobs
topology: {name: dragonfly, p: 2, a: 4, h: 2}
routing: ugal-l
jobs:
  - name: solver
    processors: {name: random, count: 12}
    collective: {op: alltoall, algorithm: direct, size: 4KiB}
  - name: noise            # takes all the nodes that are left
    traffic: {pattern: uniform, load: 0.1}
sweep:
  jobs.noise.traffic.load: [0.1, 0.2, 0.3]
  jobs.solver.processors.name: [contiguous, random]
