"""Which of the smallest cut sets generalises best: 5-fold accuracy of MODLEM rules on the cuts."""

import numpy as np
from harness import arguments, header, load, row

import rsbool as rb

TABLES = [
    "appendicitis", "banknote", "breast-w", "ecoli", "haberman", "hayes-roth", "hepatitis", "iris",
    "newthyroid", "seeds", "tae", "wine",
]  # fmt: skip
TIES = [None, "attributes", "margin"]


def accuracy(table, ties, seed):
    def prepare(training):
        best = rb.optimal_cuts(training, ties=ties, seed=seed, work_limit=500_000)
        return training.of(best.cuts.apply(training.table))

    return 100 * rb.evaluate(table, "modlem", folds=5, prepare=prepare, seed=seed).accuracy


if __name__ == "__main__":
    given, results = arguments(__doc__, TABLES, seeds=(5, "for the folds and the search")), []
    header("table", *map(repr, TIES))
    for name in given.tables:
        table = load(given.folder, name)
        results.append([np.mean([accuracy(table, t, s) for s in range(given.seeds)]) for t in TIES])
        row(name, *results[-1])
    row("mean", *np.mean(results, axis=0))
