# Three ranks send to rank 0, so the link from the hub to it carries 3.
study: link-load
topology: {name: clique, routers: 8}
routing: via-hub
processors: even-nodes
traffic: {pattern: to-first}
