"""Peers on one table. Arguments: TRAIN.csv TEST.csv HIDDEN SECONDS SEED [PEER…]. The last column is the target.

HIDDEN is like 9,3, or - for each peer's own size. least_squares restarts until SECONDS have passed, and keeps its best
training fit. Prints each peer's RMSE on TEST.csv (or its error rate, for text targets) and its time.
"""

import json
import sys
import time
import warnings

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor

warnings.simplefilter("ignore")
train, test = (pd.read_csv(path) for path in sys.argv[1:3])
hidden = None if sys.argv[3] == "-" else [int(size) for size in sys.argv[3].split(",")]
seconds, seed = float(sys.argv[4]), int(sys.argv[5])
x, x_test = (table.iloc[:, :-1].to_numpy(float) for table in (train, test))
y, y_test = (table.iloc[:, -1].to_numpy() for table in (train, test))
x, x_test = ((values - x.mean(0)) / np.where(x.std(0) > 1e-12, x.std(0), 1) for values in (x, x_test))
classifies = y.dtype == object
centre, scale = (None, None) if classifies else (y.mean(), y.std())
targets = y if classifies else (y - centre) / scale


def restarted_least_squares():
    sizes = [x.shape[1], *(hidden or [10]), 1]
    shapes = [(before + 1, after) for before, after in zip(sizes, sizes[1:])]
    ends = np.cumsum([rows * columns for rows, columns in shapes])

    def forward(w, values):
        layers, inputs = [part.reshape(shape) for part, shape in zip(np.split(w, ends[:-1]), shapes)], []
        for layer in layers:
            inputs.append(np.c_[np.tanh(values) if inputs else values, np.ones(len(values))])
            values = inputs[-1] @ layer
        return values[:, 0], layers, inputs

    def jacobian(w):
        _, layers, inputs = forward(w, x)
        deltas, parts = np.ones((len(x), 1)), []
        for layer, own in zip(layers[::-1], inputs[::-1]):
            parts.insert(0, (own[:, :, None] * deltas[:, None, :]).reshape(len(x), -1))
            deltas = (deltas @ layer[:-1].T) * (1 - own[:, :-1] ** 2)
        return np.hstack(parts)

    random, fits, end = np.random.default_rng(seed), [], time.perf_counter() + seconds
    method = "lm" if len(x) >= ends[-1] else "trf"
    while not fits or time.perf_counter() < end:
        start = np.concatenate([random.normal(size=rows * columns) / rows**0.5 for rows, columns in shapes])
        fits.append(least_squares(lambda w: forward(w, x)[0] - targets, start, jacobian, method=method, max_nfev=300))
    return forward(min(fits, key=lambda fit: fit.cost).x, x_test)[0]


def estimator(make, **options):
    return lambda: make(random_state=seed, **options).fit(x, targets).predict(x_test)


mlp = MLPClassifier if classifies else MLPRegressor
shape = {"hidden_layer_sizes": hidden, "activation": "tanh"} if hidden else {}
peers = {
    "MLP": estimator(mlp, **shape),
    "MLP, L-BFGS": estimator(mlp, solver="lbfgs", max_iter=2000 if len(x) < 3000 else 200, **shape),
    "least_squares": None if classifies else restarted_least_squares,
    "Boosted trees": estimator(HistGradientBoostingClassifier if classifies else HistGradientBoostingRegressor, max_iter=500),
}
for name, run in peers.items():
    started = time.perf_counter()
    if run and name in (sys.argv[6:] or peers):
        found = run()
        error = np.mean(found != y_test) if classifies else np.sqrt(np.mean((centre + scale * found - y_test) ** 2))
        print(json.dumps({"peer": name, "error": error, "seconds": time.perf_counter() - started}))
