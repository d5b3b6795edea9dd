"""Crash two gliders together at a right angle in every way, and count what is left."""

from collections import Counter
from itertools import product

from fastcore import life

south_east = life.loads("bo$2bo$3o!")
south_west = south_east.flip("x").shift(16, 0)

outcomes: Counter[str] = Counter()
for lane, phase in product(range(-4, 5), range(4)):
    crash = south_east | south_west.advance(phase).shift(0, lane)
    found = crash.classify(max_generations=200)
    outcomes[f"{found.kind:10} {found.apgcode or ''}"] += 1

for outcome, count in outcomes.most_common():
    print(f"{count:3} {outcome}")
