"""smt_gek.py JOBS.json: the RMSE of SMT's gradient-enhanced kriging on each job, at the better of two settings."""
import json
import sys
import warnings

import numpy as np
from smt.design_space import DesignSpace
from smt.surrogate_models import GEKPLS

warnings.simplefilter("ignore")
for job in json.load(open(sys.argv[1])):
    x, y, slopes, test, truth = (np.array(job[name], float) for name in ["x", "y", "slopes", "test", "truth"])
    errors = []
    for extra in [1, 2]:
        space = DesignSpace(np.array(job["ranges"], float))
        model = GEKPLS(design_space=space, theta0=[0.01] * 2, n_comp=2, extra_points=extra, print_global=False)
        model.set_training_values(x, y)
        for at in range(x.shape[1]):
            model.set_training_derivatives(x, slopes[:, at], at)
        try:
            model.train()
        except ValueError:  # Its partial least squares breaks down on some designs.
            continue
        errors.append(float(np.sqrt(np.mean((model.predict_values(test)[:, 0] - truth) ** 2))))
    print(json.dumps({"rmse": min(errors, default=None)}), flush=True)
