# Four ranks, so three steps of two links each: 3 x (1000 + 2 x 1 + 2 x 50 + 3 x 4 + 16000 / 16) = 6342 ns.
study: collective
topology: {name: clique, routers: 8}
routing: via-hub
processors: even-nodes
link: {bandwidth: 16GB/s, latency: 50ns}
router: {delay: 4ns}
host: {startup: 1us, latency: 1ns}
collective: {op: broadcast, algorithm: relay, size: 16kB}
