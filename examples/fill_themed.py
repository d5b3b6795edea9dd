"""Builds a small crossword around a theme entry, and saves it to solve and with its answers."""

from PIL import Image

from fastcore.words import Dictionary, Grid, fill

pattern = Grid.parse("""
    ##...##
    #.....#
    .......
    ...#...
    .......
    #.....#
    ##...##
""")
themed = pattern.with_entry("10-across", "kernels")
result = fill(themed, Dictionary.english(), improve=0.2)
if result.grid is None:
    raise SystemExit(result.reason)

print(result.grid)
print(f"Mean word score: {result.score:.1f}")
result.grid.save("mini.txt")
Image.fromarray(result.grid.draw(letters=False)).save("mini.png")
