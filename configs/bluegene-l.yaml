# One Blue Gene/L midplane.
# "Adiga" is Adiga and others, "Blue Gene/L torus interconnection network" (2005). Figures marked "recalled" are
# attributed to that paper from memory, and were not checked against it.
topology: {name: torus, dims: [8, 8, 8]}    # a 3D torus: Adiga; the midplane's sides: recalled
link:
  bandwidth: 175MB/s      # recalled
  latency: 4 cycles       # assumption: this and router.delay make the recalled 100 ns a hop
router:
  flit: 1B                # assumption, which makes a cycle 5.7 ns
  delay: 14 cycles        # assumption, as for link.latency
  buffer: 1024            # recalled: 1 KB a virtual channel
  switching: cut-through  # Adiga
host:
  packet: 256B            # recalled; a comment in CODES's torus.c agrees
  ports: all              # assumption
  latency: 1 cycle        # assumption
# Every other key, such as host.startup, has torfly's default and not this machine's value.
