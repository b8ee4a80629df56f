"""OneMax: which of three algorithms sets 100 bits to 1 soonest?"""

import evomind

ones = evomind.Problem(sum, length=100, maximize=True, target=100)
results = evomind.benchmark(ones, ["ga", "umda", "one-plus-one"], runs=10)
print(results)
