"""A server's resident memory over many varied calls. It fails if the last third of them still adds to it.

Run it on a scratch clone of a Python project, because it edits files and stores notes there.
It reads /proc, so it needs Linux.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.long_run import varied_calls
from support.repo import PALACE

MAX_LATE_MEGABYTES = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--calls", type=int, default=2400)
    options = parser.parse_args()
    command = [*PALACE, "serve", "--root", str(options.root)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        numbers = itertools.count()

        def ask(method: str, **params: Any) -> Any:
            assert server.stdin and server.stdout
            request = {"jsonrpc": "2.0", "id": next(numbers), "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        client = {"name": "benchmark", "version": "1"}
        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        sizes, refused = [], 0
        for tool, arguments in itertools.islice(varied_calls(options.root), options.calls):
            refused += bool(ask("tools/call", name=tool, arguments=arguments).get("isError"))
            status = Path(f"/proc/{server.pid}/status").read_text()
            sizes.append(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024)
            if len(sizes) % 100 == 0:
                print(f"{len(sizes):>6} calls {sizes[-1]:6.1f} MB, {refused} refused", flush=True)
    late = sizes[-1] - sizes[len(sizes) * 2 // 3]
    print(f"The last third of the calls added {late:.1f} MB.")
    sys.exit(late > MAX_LATE_MEGABYTES)


if __name__ == "__main__":
    main()
