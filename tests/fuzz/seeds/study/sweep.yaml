study: collective
topology: &net {name: torus, dims: 4x4, twist: false}
link: {bandwidth: 200 Gb/s, latency: 1e-7s, global: {latency: 2 cycles}}
host: {startup: 1µs, ports: all, regimes: [{startup: 300ns}, {from: 1KiB, startup: 40ns, rate: 2GB/s}]}
faults: {nodes: [5, [1, 2]], links: [[0, 1]], random_links: 010}
collective:
  <<: {op: Allgather, sync: none}
  size: "4 KiB"
sweep:
  collective.algorithm: [ring, {name: tile, levels: 1}]
  collective.size: {from: 8B, to: 1MiB, factor: 4}
  link.latency: {from: 10ns, to: 50ns, step: 20ns}
  topology: [*net, {name: dragonfly, p: 2, a: 4, h: 2}]
save: [links, schedule]
