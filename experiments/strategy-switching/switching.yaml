# Half of the all-to-alls are short and half are long. Does a learned choice beat every fixed one?
study: program
topology: {name: torus, dims: 4x4}
link: {bandwidth: 250MB/s, latency: 64ns}
router: {delay: 128ns}
host: {startup: 10us, ports: 1}
program: {name: strategy-switching, first_size: 8B, size: 2KiB}
sweep:
  program.strategy: [direct, virtual-grid, hypercube, learned]
  program.iterations: [4, 8, 16, 32, 64]
plot: {x_label: calls at each size, title: ''}
