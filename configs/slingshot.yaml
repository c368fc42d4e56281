# A small Slingshot-11 system.
# "Argonne" is its documentation of Aurora's interconnect, and "Lockwood" is Glenn Lockwood's notes on Slingshot.
topology:
  name: dragonfly         # Lockwood
  p: 16                   # Lockwood
  a: 32                   # Lockwood
  h: 17                   # Lockwood; with p and a, that fills Argonne's 64 ports
  groups: 4               # assumption: the full size is 545
link:
  bandwidth: 200Gb/s      # Argonne
  latency: 13ns           # assumption
  global: {latency: 250ns}    # assumption
router:
  flit: 25B               # assumption, which makes a cycle 1 ns
  delay: 350ns            # recalled from De Sensi and others (2020), and not checked
  setup: 2ns              # assumption: the rest of the delay is pipelined
# Every other key, such as host.startup, has torfly's default and not this machine's value.
