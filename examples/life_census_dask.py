"""Spread a census over a Dask cluster, and add up the parts. This needs the `dask` extra.

    python life_census_dask.py [SOUPS]

The cluster here is two processes on this machine. For a larger one, give `Client` its address.
"""

import sys
from itertools import pairwise

from dask.distributed import Client, LocalCluster

from fastcore import life

PARTS = 8


def main(soups: int) -> None:
    edges = [soups * part // PARTS for part in range(PARTS + 1)]
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Even without a dashboard the scheduler answers HTTP. This keeps that on this machine too.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        # Dask keeps every core busy, so each part takes one thread.
        parts = [
            client.submit(life.census, end - start, seed="dask", start=start, threads=1)
            for start, end in pairwise(edges)
        ]
        found = sum(client.gather(parts))

    print(found)
    for code, count in list(found.counts.items())[-5:]:
        print(f"{count:3} {code}, first in the soup {found.samples[code][0]}")


if __name__ == "__main__":  # Each worker imports this file.
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000)
