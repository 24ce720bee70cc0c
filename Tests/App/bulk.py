"""Compares the CPU time of work on 100,000 entries with that of another build, in turns.

Usage: bulk.py OTHER_MORELISTS
"""

import os
import random
import resource
import statistics
import sys
import tempfile
from pathlib import Path

import harness
from growth import WORDS
from harness import Server, morelists

ROWS, ROUNDS = 100_000, 3


def command_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def server_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def import_seconds(file: Path, store: Path) -> float:
    start = command_seconds()
    morelists("import", file, "--store", store)
    return command_seconds() - start


def write_files(folder: Path, exporter: Path) -> dict[str, Path]:
    """The files to import, by job. The other build makes the export, so that both can read it."""
    chance = random.Random(1)
    names = [f"{' '.join(chance.sample(WORDS, 2))} {n}" for n in range(ROWS)]
    tables = {
        "items": ["Item,Done", *(f"{name},{n % 4 == 0}" for n, name in enumerate(names))],
        "accents": ["Item,Done", *(f"Crème {name},no" for name in names)],
        "books": ["Title,Author", *(f"{name},Ann {chance.choice(WORDS)}" for name in names)],
    }
    files = {f"Import {job}": folder / f"{job}.csv" for job in tables}
    for file, rows in zip(files.values(), tables.values(), strict=True):
        file.write_text("\n".join(rows))
    harness.EXECUTABLE = exporter
    store, export = folder / "exported.sqlite", folder / "export.json"
    morelists("import", files["Import items"], "--store", store)
    export.write_text(morelists("export", "--store", store).stdout)
    return {**files, "Import an export": export}


def measure(executable: Path, files: dict[str, Path]) -> dict[str, float]:
    harness.EXECUTABLE = executable
    with tempfile.TemporaryDirectory() as folder:
        stores = {job: Path(folder) / f"{file.stem}.sqlite" for job, file in files.items()}
        seconds = {job: import_seconds(file, stores[job]) for job, file in files.items()}
        store = stores["Import items"]
        seconds["Import items again"] = import_seconds(files["Import items"], store)
        with Server("--store", store) as server:
            path = f"/api/lists/{server.all('/api/lists')[0]['id']}"
            start = server_seconds(server)
            undo = server.request("DELETE", path).headers["Undo-Location"]
            deleted = server_seconds(server)
            assert server.request("POST", undo).status < 300
            restored = server_seconds(server)
            assert server.get(f"{path}/items")["total"] == ROWS
    return {**seconds, "Delete the list": deleted - start, "Restore": restored - deleted}


def main() -> None:
    executables = [harness.EXECUTABLE, Path(sys.argv[1])]
    with tempfile.TemporaryDirectory() as folder:
        files = write_files(Path(folder), executables[1])
        rounds = [[measure(each, files) for each in executables] for _ in range(ROUNDS)]
    for job in rounds[0][0]:
        own, other = (statistics.median(turn[side][job] for turn in rounds) for side in (0, 1))
        print(f"{job:20}{own:6.1f} s against{other:6.1f} s: {other / own:.1f} times as fast")


if __name__ == "__main__":
    main()
