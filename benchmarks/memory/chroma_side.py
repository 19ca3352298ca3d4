"""chromadb's side of the speed benchmark. It runs in chromadb's own environment, and imports nothing of ours.

build FOLDER | cold FOLDER QUERY | serve FOLDER INT8_WEIGHTS
"""

import json
import sys
import time
from pathlib import Path

import chromadb
import numpy as np
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2


def build(collection, folder):
    texts, vectors = json.loads((folder / "texts.json").read_bytes()), np.load(folder / "vectors.npy")
    for start in range(0, len(texts), 5_000):
        part = slice(start, start + 5_000)
        collection.add(ids=list(map(str, range(len(texts))[part])), documents=texts[part], embeddings=vectors[part])


def as_afterwit_does(weights):
    """The same weights, one thread and no padding."""
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(ONNXMiniLM_L6_V2.DOWNLOAD_PATH / "onnx" / "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def embed(texts):
        ids = np.array([tokenizer.encode(texts[0]).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors = session.run(None, feed)[0].mean(axis=1)
        return vectors / np.linalg.norm(vectors)

    return embed


def serve(collection, weights):
    """Each line of input names an embedder and some queries. The answer is the seconds that each took."""
    embedders = {"own": ONNXMiniLM_L6_V2(["CPUExecutionProvider"]), "ours": as_afterwit_does(weights)}
    for line in sys.stdin:
        name, queries = json.loads(line)
        seconds = []
        for query in queries:
            start = time.perf_counter()
            found = collection.query(query_embeddings=embedders[name]([query]), n_results=5)
            seconds.append(time.perf_counter() - start)
            assert len(found["documents"][0]) == 5
        print(json.dumps(seconds), flush=True)


def main(mode, folder, argument=None):
    client = chromadb.PersistentClient(Path(folder) / "chroma", chromadb.Settings(anonymized_telemetry=False))
    collection = client.get_or_create_collection("lessons")
    if mode == "build":
        build(collection, Path(folder))
        print(chromadb.__version__)
    elif mode == "cold":
        print(json.dumps({"count": len(collection.query(query_texts=[argument], n_results=5)["documents"][0])}))
    else:
        serve(collection, argument)


if __name__ == "__main__":
    main(*sys.argv[1:])
