#!/usr/bin/env python3
"""How indexing, reloading and the disk grow with a collection. The embedder is a stand-in, so only Footnote's own
work counts. Linux only."""

import argparse
import random
import resource
import tempfile
from pathlib import Path
from statistics import mean

import stand_in
from run import MEGABYTE, Footnote, build, row, run

SECTIONS = 10
RELOADS = 20
WORDS = [f"{first}{second}" for first in range(300) for second in "abcdefghijklmnopqrstuvwxyz"]


def write_page(folder: Path, number: int, edition: int = 0) -> None:
    chance = random.Random(f"{number} {edition}")
    sentences = (" ".join(chance.choices(WORDS, k=80)) for _ in range(SECTIONS))
    sections = "".join(f"## Part {part}\n\n{text}.\n\n" for part, text in enumerate(sentences))
    (folder / f"docs/{number}.md").write_text(f"# Page {number}\n\n{sections}", encoding="utf-8")


def disk(folder: Path) -> float:
    return sum(file.stat().st_blocks * 512 for file in (folder / "state/index").rglob("*")) / MEGABYTE


def measure(footnote: Footnote, pages: int, url: str) -> dict[str, float]:
    folder = footnote.folder
    (folder / "docs").mkdir(parents=True)
    for number in range(pages):
        write_page(folder, number)
    settings = [
        "sources = [{ path = 'docs', auto_refresh = false }]",
        "http.requests_per_minute = 100000",
        f"embeddings = {{ url = '{url}', model = 'stand-in' }}",
        "models = { reranker = 'none', entailment = 'none' }",
    ]
    (folder / "footnote.toml").write_text("\n".join(settings), encoding="utf-8")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run(*footnote.command("index"))
    figures = {"index": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, "disk": disk(folder)}
    seconds, largest = [], 0.0
    with footnote.serving() as server:
        # The first reload of a process parses every file.
        server.call("/v1/reload", {})
        for edition in range(1, RELOADS + 1):
            write_page(folder, 0, edition)
            seconds.append(server.cpu_seconds("/v1/reload", {}))
        for edition in range(1, RELOADS + 1):
            for number in random.Random(edition).sample(range(pages), pages // 30):
                write_page(folder, number, RELOADS + edition)
            server.call("/v1/reload", {})
            largest = max(largest, disk(folder))
    return figures | {"reload": mean(seconds), "largest": largest}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="footnote, instead of a release build")
    parser.add_argument("--passages", type=int, default=100_000, help="in the larger collection")
    options = parser.parse_args()
    binary = (options.binary or build("build", "--bin", "footnote")).resolve()
    pages = options.passages // SECTIONS
    with tempfile.TemporaryDirectory() as scratch, stand_in.embedder() as url:
        small, large = (measure(Footnote(binary, Path(scratch) / str(n)), n, url) for n in (pages // 10, pages))
    for measure_of, key in [("CPU to index", "index"), ("CPU to reload one page", "reload")]:
        row(measure_of, f"{large[key]:.3f} s", f"{small[key]:.3f} s with a tenth", f"{large[key] / small[key]:.1f}×")
    for sizes in (small, large):
        ratio = f"{sizes['largest'] / sizes['disk']:.1f}×"
        row("Disk at its largest", f"{sizes['largest']:.0f} MB", f"{sizes['disk']:.0f} MB when new", ratio, "3×")


if __name__ == "__main__":
    main()
