"""Times an exported module, scikit-learn's MLP, and that MLP between scalers. Prints each one's best CPU seconds and peak memory."""
import json
import runpy
import sys
import time
import tracemalloc
import warnings

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

module, sizes, activation, rows, repeats = sys.argv[1:]
inputs, *hidden, outputs = map(int, sizes.split(","))
random = np.random.default_rng(0)
X = random.uniform(-2, 2, (int(rows), inputs))
y = random.normal(size=(200, outputs)).squeeze()

# One step of training is enough, since the values of the weights do not matter to the time.
warnings.simplefilter("ignore")
bare = MLPRegressor(hidden_layer_sizes=hidden, activation=activation, max_iter=1, random_state=0).fit(X[:200], y)
scaled = TransformedTargetRegressor(make_pipeline(StandardScaler(), bare), transformer=StandardScaler()).fit(X[:200], y)
contenders = [runpy.run_path(module)["predict"], bare.predict, scaled.predict]


def seconds(predict):
    start = time.process_time()
    predict(X)
    return time.process_time() - start


def megabytes(predict):
    tracemalloc.start()
    predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


rounds = [[seconds(predict) for predict in contenders] for _ in range(int(repeats))]
for predict, own in zip(contenders, zip(*rounds)):
    print(json.dumps({"seconds": min(own), "megabytes": megabytes(predict)}))
