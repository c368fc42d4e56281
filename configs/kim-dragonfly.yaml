# The 1,056-host dragonfly of Kim, Dally, Scott and Abts (2008).
# "BookSim" is BookSim 2's `dragonflynew` with k = 4. The figures were not checked against the paper.
topology: {name: dragonfly, p: 4, a: 8, h: 4}     # BookSim
link:
  latency: 10 cycles                # BookSim
  global: {latency: 100 cycles}     # BookSim
router: {buffer: 256}               # assumption: it covers the credit loop of a global link
# Every other key, such as link.bandwidth, has torfly's default and not this machine's value.
