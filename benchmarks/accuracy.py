"""rsbool's classifiers beside trees and other rule learners, on the same five stratified folds.

The defaults were chosen on the tables of CHOSEN_ON, so report those of HELD_OUT.
"""

import warnings

import numpy as np
import pandas as pd
from harness import arguments, header, load, row
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

import rsbool as rb

CHOSEN_ON = [
    "abalone", "arrhythmia", "australian", "balance", "bands", "bupa", "cleveland",
    "contraceptive", "dermatology", "fertility", "german", "haberman", "heart", "hypothyroid",
    "iris", "kr-vs-kp", "led7digit", "mammographic", "monks-1", "monks-3", "page-blocks", "phoneme",
    "post-operative", "ring", "satimage", "segment", "soybean-large", "spect", "splice", "texture",
    "titanic", "vehicle", "vowel", "wine", "yeast",
]  # fmt: skip
HELD_OUT = [
    "appendicitis", "audiology", "automobile", "banana", "breast", "car", "cm1", "crx", "ecoli",
    "flare", "glass", "hayes-roth", "hepatitis", "ionosphere", "kc1", "led", "lymphography",
    "marketing", "monks-2", "newthyroid", "pc1", "pima", "promoters", "saheart", "seeds", "sonar",
    "spambase", "spectfheart", "tae", "tic-tac-toe", "twonorm", "vote", "wdbc", "wine-quality-red",
    "zoo",
]  # fmt: skip


def as_numbers(train, test):
    """A column for each symbol, and the median for a missing number."""
    train = pd.get_dummies(train, dtype=float)
    test = pd.get_dummies(test, dtype=float).reindex(columns=train.columns, fill_value=0)
    return (frame.fillna(train.median()).fillna(0).to_numpy() for frame in (train, test))


def tuned_tree():
    leaves = {"max_leaf_nodes": [2**power for power in range(1, 9)]}
    return GridSearchCV(DecisionTreeClassifier(random_state=0), leaves, cv=3)


def rules(train, y, test, method="auto"):
    model = rb.estimators.RuleClassifier(method).fit(train, y)
    return model.predict(test), len(model.rules_)


def modlem(train, y, test):
    return rules(train, y, test, "modlem")


def tree(train, y, test):
    train, test = as_numbers(train, test)
    model = tuned_tree().fit(train, y).best_estimator_
    return model.predict(test), model.get_n_leaves()


SPLITS = {}  # of each fold's cut table, for the tree that follows it


def cut_table(train, y, test):
    model = rb.estimators.CutTableClassifier().fit(train, y)
    SPLITS[tuple(train.index)] = model.size_
    return model.predict(test), model.size_


def equal_tree(train, y, test):
    """With as many splits as the cut table has cuts."""
    splits = SPLITS[tuple(train.index)]
    if not splits:
        return np.full(len(test), np.bincount(y).argmax()), 0
    train, test = as_numbers(train, test)
    model = DecisionTreeClassifier(max_leaf_nodes=splits + 1, random_state=0).fit(train, y)
    return model.predict(test), model.get_n_leaves() - 1


def ripper(train, y, test):
    """The package knows two classes only. As in Cohen's paper, each class from the smallest is
    learnt against the larger ones, and the largest is the default."""
    from wittgenstein import RIPPER

    labels = pd.Series(y).value_counts().index[::-1]
    predictions, undecided, count = np.full(len(test), labels[-1]), np.ones(len(test), bool), 1
    for label in labels[:-1]:
        model = RIPPER(random_state=0)
        model.fit(train.reset_index(drop=True), y == label, pos_class=True)
        fires = np.array(model.predict(test), bool) & undecided
        predictions[fires], undecided = label, undecided & ~fires
        train, y, count = train[y != label], y[y != label], count + len(model.ruleset_.rules)
    return predictions, count


def figs(train, y, test):
    from imodels import FIGSClassifier

    train, test = as_numbers(train, test)
    model = FIGSClassifier(random_state=0).fit(train, y)
    return model.predict(test), model.complexity_


def contree(train, y, test):
    from pycontree import ConTree

    (train, test), (labels, y) = as_numbers(train, test), np.unique(y, return_inverse=True)
    model = ConTree(max_depth=3, time_limit=5).fit(train, y)
    return labels[model.predict(test)], model.get_num_leaf_nodes()


def frame_and_classes(table):
    X = table.to_frame().iloc[:, :-1]
    return X.astype(
        {a.name: float if a.numeric else object for a in table.attributes}
    ), table.classes


def main():
    everyone = "rules,tree,cut_table,equal_tree,modlem,ripper,figs,contree"
    given = arguments(__doc__, HELD_OUT, learners=(everyone, "which to run"))
    learners = [globals()[name] for name in given.learners.split(",")]
    warnings.simplefilter("ignore")
    header("table", *(f"{f.__name__} {what}" for f in learners for what in ("(%)", "size")))
    results = []
    for name in given.tables:
        X, y = frame_and_classes(load(given.folder, name))
        folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))
        results.append([])
        for learn in learners:
            runs = [
                (learn(X.iloc[train], y[train], X.iloc[test]), y[test]) for train, test in folds
            ]
            right = sum((predictions == truth).sum() for (predictions, _), truth in runs)
            results[-1] += [100 * right / len(y), np.mean([size for (_, size), _ in runs])]
        row(name, *results[-1])
    row("mean", *np.mean(results, axis=0))
    row("median", *np.median(results, axis=0))


if __name__ == "__main__":
    main()
