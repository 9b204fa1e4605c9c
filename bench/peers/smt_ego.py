"""smt_ego.py JOBS.json: how many runs SMT's EGO, with its defaults, needs to reach each job's goal."""
import json
import subprocess
import sys
import time
import warnings

import numpy as np
from smt.applications import EGO
from smt.design_space import DesignSpace
from smt.surrogate_models import KRG

warnings.simplefilter("ignore")
functions = subprocess.Popen(
    ["node_modules/.bin/tsx", "bench/peers/functions.ts"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)


class Reached(Exception):
    pass


for job in json.load(open(sys.argv[1])):
    values = []

    def run(points):
        for point in points:
            print(json.dumps([job["name"], point.tolist()]), file=functions.stdin, flush=True)
            values.append(float(functions.stdout.readline()))
        if min(values) <= job["goal"]:
            raise Reached
        return np.array(values[-len(points) :])[:, None]

    first = np.array(job["first"])
    surrogate = KRG(design_space=DesignSpace(np.array(job["ranges"], float)), print_global=False)
    start = time.process_time()
    try:
        EGO(n_iter=job["most"] - len(first), xdoe=first, surrogate=surrogate, seed=job["seed"]).optimize(run)
    except Reached:
        pass
    result = {"runs": len(values), "best": min(values), "seconds": time.process_time() - start}
    print(json.dumps({"name": job["name"], "seed": job["seed"], **result}), flush=True)
