# Does a contiguous allocation shield a quiet job from a busy one on a dragonfly?
study: jobs
topology: {name: dragonfly, p: 2, a: 4, h: 2}
link: {latency: 10ns, global: {latency: 50ns}}
router: {vcs: 4}
traffic: {pattern: uniform, packet: 4, warmup: 2000, cycles: 10000}
jobs:
  - {name: quiet, processors: {count: 12}, traffic: {load: 0.1}}
  - {name: busy, processors: {count: 24}}
sweep:
  routing: [minimal, ugal-l]
  processors: [contiguous, random]
  jobs.busy.traffic.load: [0.1, 0.2, 0.3, 0.4, 0.5]
plot: {panels: job, x_label: load of the busy job (flits per host and cycle), title: ''}
