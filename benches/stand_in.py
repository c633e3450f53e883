"""An LLM and an embedder on loopback that do no work, so that the benchmarks measure Footnote's own share."""

import json
import random
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DIMENSIONS = 384


def tagged(prompt: str, tag: str) -> list[str]:
    return re.findall(rf"<{tag}[^>]*>\n(.*?)\n</{tag}>", prompt, re.DOTALL)


def reply_to(system: str, prompt: str) -> str:
    """Writes as many searches as it may, copies a sentence as its answer, and approves that."""
    stage = system.split()[1]
    if stage == "prepare":
        words = " ".join(tagged(prompt, "message")).split()
        searches = [" ".join(words[start : start + 10]) for start in (0, 3, 6)]
        return json.dumps({"intent": "question", "question": " ".join(words[:40]), "searches": searches})
    sentence = re.findall(r"[A-Z][a-z ,]{30,}", "\n".join(tagged(prompt, "passage")))[0].strip()
    if stage != "check":
        return f"{sentence} [1]."
    verdicts = [
        {"n": n, "quotes": [sentence], "verdict": "stated" if sentence in statement else "not_covered"}
        for n, statement in enumerate(tagged(prompt, "statement"), 1)
    ]
    return json.dumps({"statements": verdicts, "answers": "fully"})


def vector(text: str) -> list[int]:
    """Passages under one title lie together, as real ones do."""
    of_page, own = (random.Random(seed).randbytes(DIMENSIONS) for seed in (text.split(" > ")[0], text))
    return [first + second - 255 for first, second in zip(of_page, own)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "input" in request:
            reply = json.dumps({"data": [{"embedding": vector(text)} for text in request["input"]]})
        else:
            message = {"content": reply_to(request["messages"][0]["content"], request["messages"][-1]["content"])}
            reply = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the table free of a line for each call."""


@contextmanager
def embedder() -> Iterator[str]:
    """Gives its address, at which the LLM answers too."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@contextmanager
def llm() -> Iterator[dict[str, str]]:
    """Gives the variables that point Footnote at it."""
    with embedder() as url:
        yield {"FOOTNOTE_LLM_URL": url, "FOOTNOTE_LLM_MODEL": "stand-in"}
