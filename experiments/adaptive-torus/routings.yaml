# Oblivious against adaptive routing on an 8x8 torus, all on the same 8 VCs of 16 flits.
study: traffic
topology: {name: torus, dims: [8, 8]}
traffic: {load: auto, packet: 8, warmup: 5000, cycles: 10000}
sweep:
  traffic.pattern: [uniform, transpose, tornado]
  routing: [dor, valiant, rlb, min-adaptive, bubble, goal]
plot: {panels: traffic.pattern, title: ''}
