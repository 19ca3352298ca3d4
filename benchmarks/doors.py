"""What the MCP server and the framework wrappers add to the library: python -m benchmarks.doors"""

import argparse
import asyncio
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from mcp import Client, StdioServerParameters

from afterwit import Project
from afterwit.integrations import remember
from benchmarks.memory import corpus
from benchmarks.memory.timing import environment, seconds

BARE_SERVER = """from mcp.server import MCPServer
server = MCPServer("bare")
server.tool(name="echo")(lambda query: query)
server.run()"""
THINKING_SECONDS = 3


async def timed(work):
    start = time.perf_counter()
    result = await work
    assert not result.is_error, result
    return time.perf_counter() - start


async def measure(home, size, rounds):
    variables, queries, times = environment(home, AFTERWIT_HOME=str(home)), corpus.queries(0), {}
    ours = StdioServerParameters(
        command=sys.executable, args=["-m", "afterwit", "mcp", "--project", corpus.NAME], env=variables
    )
    bare = StdioServerParameters(command=sys.executable, args=["-c", BARE_SERVER], env=variables)

    def note(name, took):
        times.setdefault(name, []).append(took)

    with Project.open(corpus.NAME, home=home) as project:
        corpus.add_lessons(project, corpus.lessons(size), home)
        project.search("start")
    with Project.open(corpus.NAME, home=home) as project:
        wrapped = remember(project)(lambda question, lessons: "Done.")
        for number in range(rounds + 1):
            times = times if number > 1 else {}  # the first round compiles the bytecode
            for label, server, tool in (("bare SDK server", bare, "echo"), ("afterwit mcp", ours, "ace_search")):
                start = time.perf_counter()
                async with Client(server) as client:
                    await client.list_tools()
                    note(f"{label}: start to tools listed", time.perf_counter() - start)
                    await asyncio.sleep(THINKING_SECONDS if server is ours else 0)
                    note(f"{label}: first call", await timed(client.call_tool(tool, {"query": next(queries)})))
                    for _ in range(30):
                        note(f"{label}: warm call", await timed(client.call_tool(tool, {"query": next(queries)})))
                        if server is ours:
                            note("Project.recall", seconds(project.recall, next(queries)))
            for _ in range(30):
                note("remember: recall and record", seconds(wrapped, next(queries)))
    for name, taken in times.items():
        print(f"{name:45} {median(taken) * 1000:8.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=1_000)
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), given.lessons, given.rounds))
