"""Peers on many tables. Arguments: PEER TRAIN.csv TEST.csv [TRAIN.csv TEST.csv…], where PEER is gp or catboost.

The last column is the target. Prints, for each pair, the RMSE on TEST.csv, the time, and the mean width of the 95%
intervals if the peer has any.
"""

import json
import sys
import time

import gp
import numpy as np


def catboost(x, y, new):
    from catboost import CatBoostRegressor

    return CatBoostRegressor(verbose=0, allow_writing_files=False).fit(x, y).predict(new), None


fit_predict = {"gp": gp.fit_predict, "catboost": catboost}[sys.argv[1]]
for paths in zip(sys.argv[2::2], sys.argv[3::2]):
    train, test = (np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2) for path in paths)
    started = time.perf_counter()
    found, deviations = fit_predict(train[:, :-1], train[:, -1], test[:, :-1])
    width = None if deviations is None else 2 * 1.96 * deviations.mean()
    error = np.sqrt(np.mean((found - test[:, -1]) ** 2))
    print(json.dumps({"error": error, "width": width, "seconds": time.perf_counter() - started}))
