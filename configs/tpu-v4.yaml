# One TPU v4 cube with its wraparound links.
# "Jouppi" is Jouppi and others (2023), as quoted second-hand; the paper itself was not checked.
# Slices of several cubes can be twisted: add topology: {dims: [4, 4, 8], twist: true} to the study.
topology: {name: torus, dims: [4, 4, 4]}    # six links a chip: Jouppi; the cube's sides: recalled, and not checked
link:
  bandwidth: 50GB/s       # Jouppi
  latency: 100ns          # assumption
router: {flit: 50B}       # assumption, which makes a cycle 1 ns
host: {ports: all}        # assumption
# Every other key, such as host.startup, has torfly's default and not this machine's value.
