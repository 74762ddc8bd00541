"""Prints the CPU time of `import lode`, and of a trial that needs no model, in Python and in lode's process."""

import os
import time

TRIALS = 1000

if __name__ == "__main__":
    began = time.process_time()
    import lode  # noqa: F401

    print(f"import lode: {1000 * (time.process_time() - began):.0f} ms")
    from lode import Study

    print(f"with the first use of Study: {1000 * (time.process_time() - began):.0f} ms")
    space = {f"x{k}": {"min": 0, "max": 1} for k in range(6)}
    for way in ("ask and tell", "optimize"):
        before = os.times()
        with Study({"minimize": "y", "parameters": space, "policy": "random"}) as study:
            if way == "optimize":
                study.optimize(lambda trial: trial.params["x0"], TRIALS, progress=False)
            else:
                for _ in range(TRIALS):
                    study.tell(study.ask(), 0.5)
        spent = [1000 * (now - then) / TRIALS for now, then in zip(os.times(), before, strict=True)]
        print(f"{way}: {spent[0] + spent[1]:.2f} ms a trial in Python, {spent[2] + spent[3]:.2f} ms in lode")
