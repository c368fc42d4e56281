# One Blue Gene/Q midplane.
# "Redbook" is IBM's Redbook on the system. "SST" is the bgqParams.py of that simulator: a calibration, not a measurement.
topology: {name: torus, dims: [4, 4, 4, 4, 2]}    # ten links a node: Redbook; the sides: recalled, and not checked
link:
  bandwidth: 1.8GB/s      # Redbook: the payload of a 2 GB/s link
  latency: 3 cycles       # assumption: this and router.delay make SST's 40 ns a hop
router:
  flit: 8B                # assumption, which makes a cycle 4.4 ns
  delay: 6 cycles         # assumption, as for link.latency
  buffer: 256             # assumption: four packets
  switching: cut-through  # recalled, and not checked
host:
  packet: 512B            # SST
  ports: all              # assumption
  latency: 1 cycle        # assumption
# Every other key, such as host.startup, has torfly's default and not this machine's value.
