"""Generated files for torfly's readers. Each function returns a file's text, and is seeded."""

from __future__ import annotations

import random


def edge_list(nodes: int) -> str:
    """A ring, and a random chord from each node."""
    draws = random.Random(1)
    return "".join(f"{node} {(node + 1) % nodes}\n{node} {(node + draws.randrange(2, nodes - 1)) % nodes}\n" for node in range(nodes))


def matrix(ranks: int, rows: int) -> str:
    draws = random.Random(1)
    return "".join(f"{draws.randrange(ranks)},{draws.randrange(ranks)},{draws.randrange(1, 1000)}\n" for _ in range(rows))


def shuffled(count: int) -> list[int]:
    return random.Random(1).sample(range(count), count)


def node_list(nodes: int) -> str:
    """Every tenth, on average."""
    return "".join(f"{node}\n" for node in shuffled(nodes)[: nodes // 10])


def rank_order(ranks: int) -> str:
    return ",".join(map(str, shuffled(ranks))) + "\n"


def map_file(side: int) -> str:
    return "".join(f"{node // side} {node % side} 0\n" for node in shuffled(side * side))


def simgrid_trace(ranks: int, rounds: int) -> str:
    """In each round, every rank passes a message on round a ring and computes."""
    return "".join(f"{rank} irecv {(rank - 1) % ranks} 0 4096\n{rank} isend {(rank + 1) % ranks} 0 4096\n"
                   f"{rank} waitall\n{rank} compute 1000\n" for _ in range(rounds) for rank in range(ranks))


def goal(ranks: int, rounds: int) -> str:
    """The same program."""
    def operations(rank: int, i: int) -> str:
        return (f"r{i}: recv 4096b from {(rank - 1) % ranks}\ns{i}: send 4096b to {(rank + 1) % ranks}\nc{i}: calc 1000\n"
                f"c{i} requires r{i}\nc{i} requires s{i}\n" + (f"r{i} requires c{i - 1}\ns{i} requires c{i - 1}\n" if i else ""))

    blocks = (f"rank {rank} {{\n{''.join(operations(rank, i) for i in range(rounds))}}}\n" for rank in range(ranks))
    return f"num_ranks {ranks}\n{''.join(blocks)}"


def msccl_allgather(ranks: int) -> str:
    """Round a ring, in place."""
    def gpu(rank: int) -> str:
        steps = "".join(
            f"<step s='{i}' type='{kind}' srcbuf='o' srcoff='{(rank - i) % ranks}' dstbuf='o' dstoff='{(rank - i) % ranks}' "
            "cnt='1' depid='-1' deps='-1' hasdep='0'/>\n" for i, kind in enumerate(["s", *["rcs"] * (ranks - 2), "r"]))
        return (f"<gpu id='{rank}' i_chunks='0' o_chunks='{ranks}' s_chunks='0'>\n"
                f"<tb id='0' send='{(rank + 1) % ranks}' recv='{(rank - 1) % ranks}' chan='0'>\n{steps}</tb></gpu>\n")

    return f"<algo coll='allgather' ngpus='{ranks}' nchunksperloop='{ranks}' inplace='1'>\n{''.join(map(gpu, range(ranks)))}</algo>\n"


def osu_latency(rows: int) -> str:
    """Three regimes up to 4 MiB, with 1% of noise."""
    draws = random.Random(1)
    sizes = [row + round(2 ** (22 * row / rows)) for row in range(rows)]
    return "# OSU MPI Latency Test v5.6\n# Size          Latency (us)\n" + "".join(
        f"{size} {(1.5 + (size > 512) + 6 * (size > 16384) + size / 7000) * draws.uniform(0.99, 1.01):.3f}\n" for size in sizes)


def booksim_configuration(side: int) -> str:
    return f"topology = torus;\nk = {side};\nn = 2;\nrouting_function = dim_order;\nnum_vcs = 2;\ninjection_rate = 0.01;\n"
