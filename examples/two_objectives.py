"""Two objectives: a can that holds much, and takes little metal."""

import math

import evomind


def volume_and_metal(can):
    radius, height = can
    return math.pi * radius**2 * height, 2 * math.pi * radius * (radius + height)


can = evomind.Problem(
    volume_and_metal,
    space=evomind.Reals([1, 1], [10, 20]),
    objectives=2,
    maximize=(True, False),
    reference=(0, 2000),  # worse than any can of interest
    name="can",
)
results = evomind.benchmark(can, ["nsga-ii:budget=2000", "random-search:budget=2000"], runs=5)
print(results)
for (volume, metal), (radius, height) in list(
    zip(results[0].front, results[0].front_genes, strict=True)
)[::200]:
    print(f"radius {radius:.1f}, height {height:.1f}: volume {volume:.0f}, metal {metal:.0f}")
evomind.plot_pareto(results).figure.savefig("cans.png")
