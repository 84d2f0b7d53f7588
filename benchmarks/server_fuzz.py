"""schemathesis, in all its phases, against a real server.

python -m benchmarks.server_fuzz [--examples 100] [--postgres]
"""

import argparse
import re
from collections import Counter
from contextlib import ExitStack

from tests.support.services import Postgres
from tests.web.fuzzing import fuzz


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=100)
    parser.add_argument("--postgres", action="store_true")
    given = parser.parse_args()
    with ExitStack() as stack:
        variables = stack.enter_context(Postgres()).environment if given.postgres else {}
        variables |= {"SHOTCALLER_LOG_LEVEL": "debug"}
        run, log = fuzz("--max-examples", given.examples, "--seed", 1, variables=variables)
    print(run.stdout, run.stderr, *re.findall(r'.*"level": "ERROR".*', log)[:10], sep="\n")
    print("Answers by status:", sorted(Counter(re.findall(r'"status": (\d+)', log)).items()))


if __name__ == "__main__":
    main()
