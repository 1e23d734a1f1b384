"""The default RuleClassifier beside a decision tree and RIPPER, on the same 10 stratified folds."""

import warnings

import numpy as np
import pandas as pd
from harness import arguments, header, load, row
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

from rsbool.estimators import RuleClassifier

TABLES = [
    "australian", "banknote", "breast-w", "bupa", "car", "dermatology", "ecoli", "german", "glass",
    "haberman", "heart", "hepatitis", "ionosphere", "iris", "kr-vs-kp", "monks-1", "newthyroid",
    "promoters", "seeds", "spect", "tic-tac-toe", "vote", "wdbc", "wine", "zoo",
]  # fmt: skip


def rsbool(train, y, test):
    model = RuleClassifier().fit(train, y)
    return model.predict(test), len(model.rules_)


def tree(train, y, test):
    train = pd.get_dummies(train)
    model = DecisionTreeClassifier(random_state=0).fit(train, y)
    test = pd.get_dummies(test).reindex(columns=train.columns, fill_value=0)
    return model.predict(test), model.get_n_leaves()


def ripper(train, y, test):
    """The package knows two classes only. As in Cohen's paper, each class from the smallest is
    learnt against the larger ones, and the largest is the default."""
    labels = pd.Series(y).value_counts().index[::-1]
    predictions, undecided, rules = np.full(len(test), labels[-1]), np.ones(len(test), bool), 1
    for label in labels[:-1]:
        model = RIPPER(random_state=0)
        model.fit(train.reset_index(drop=True), y == label, pos_class=True)
        fires = np.array(model.predict(test), bool) & undecided
        predictions[fires], undecided = label, undecided & ~fires
        train, y, rules = train[y != label], y[y != label], rules + len(model.ruleset_.rules)
    return predictions, rules


def main():
    given = arguments(__doc__, TABLES, learners=("rsbool,tree,ripper", "which to run"))
    learners = [globals()[name] for name in given.learners.split(",")]
    warnings.simplefilter("ignore")
    header("table", *(f"{f.__name__} {what}" for f in learners for what in ("(%)", "rules")))
    results = []
    for name in given.tables:
        table = load(given.folder, name)
        X, y = table.to_frame().iloc[:, :-1], table.classes
        X = X.astype({a.name: float if a.numeric else object for a in table.attributes})
        folds = list(StratifiedKFold(10, shuffle=True, random_state=0).split(X, y))
        results.append([])
        for learn in learners:
            runs = [
                (learn(X.iloc[train], y[train], X.iloc[test]), y[test]) for train, test in folds
            ]
            right = sum((predictions == truth).sum() for (predictions, _), truth in runs)
            results[-1] += [100 * right / len(y), np.mean([size for (_, size), _ in runs])]
        row(name, *results[-1])
    row("mean", *np.mean(results, axis=0))


if __name__ == "__main__":
    main()
