study: traffic
topology: {name: graph, edges: [[0, 1], [1, 2], [2, 0]], p: 2}
routing: {name: shortest-path}
router: {vcs: 4, buffer: 16, switching: cut-through, flit: 32B}
traffic: {pattern: {name: hotspot, ranks: [0, 3], fraction: 0.2}, load: auto, packet: 4}
processors: {name: list, nodes: [0, 2]}
seed: 7
