"""The clients. One script loads both servers, from chromadb's environment, so it imports nothing of ours.

Each line of input is a burst: {"port", "path", "headers", "bodies", "clients", "embedder"}. Each line of output has
its seconds, this process's CPU seconds, each request's seconds, and the replies.
"""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2

from benchmarks.memory.chroma_side import as_afterwit_does


def burst(port, path, headers, bodies, clients, embed):
    """Each client keeps one connection, and sends its next request when it has the last one's reply."""
    own = threading.local()

    def send(body):
        start = time.perf_counter()
        if embed:  # a chromadb server takes vectors, so its client embeds the query
            body = {"query_embeddings": [embed([body])[0].tolist()], "n_results": 5}
        if not hasattr(own, "connection"):
            own.connection = HTTPConnection("127.0.0.1", port)
        own.connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json", **headers})
        response = own.connection.getresponse()
        reply = json.loads(response.read())
        assert response.status == 200, reply
        return time.perf_counter() - start, reply

    start, used = time.perf_counter(), time.process_time()
    with ThreadPoolExecutor(clients) as pool:
        times, replies = zip(*pool.map(send, bodies), strict=True)
    seconds, used = time.perf_counter() - start, time.process_time() - used
    return {"seconds": seconds, "cpu": used, "times": times, "replies": replies}


def main(weights):
    embedders = {None: None, "own": ONNXMiniLM_L6_V2(["CPUExecutionProvider"]), "ours": as_afterwit_does(weights)}
    embedders["own"](["Load it before any thread needs it."])
    for line in sys.stdin:
        asked = json.loads(line)
        print(json.dumps(burst(embed=embedders[asked.pop("embedder")], **asked)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
