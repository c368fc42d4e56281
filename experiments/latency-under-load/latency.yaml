# How much do more virtual channels buy on an 8x8 torus?
study: traffic
topology: {name: torus, dims: [8, 8]}
routing: dor
traffic: {load: auto, packet: 8}
sweep:
  traffic.pattern: [uniform, tornado]
  router.vcs: [2, 4]
plot: {panels: traffic.pattern, title: ''}
