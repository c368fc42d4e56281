# How does the largest all-to-all load grow with the side, on a full 2D torus and on its diagonal?
study: placement
topology: torus
routing: udr
sweep:
  processors: [all, linear]
  topology.dims: [4x4, 6x6, 8x8, 12x12, 16x16, 24x24, 32x32, 48x48, 64x64]
plot: {title: ''}
