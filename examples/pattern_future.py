"""Run Gosper's glider gun far into the future, and save the result for Golly."""

from fastcore import life

gun = life.loads("""
x = 36, y = 9, rule = B3/S23
24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$
10bo5bo7bo$11bo3bo$12b2o!
""")

for power in 10, 30, 100:
    later = gun.advance(2**power)
    print(f"generation {later.generation:,}: population {later.population:,}")

later.save("gun.mc.gz")
assert life.load("gun.mc.gz") == later
