"""Runs on a fixed fitness function as IOHprofiler files, for IOHanalyzer and `iohinspector`."""

import json
import logging
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from evomind.core.saving import replacing, save_file
from evomind.lab.analysis.target_shares import suite_function
from evomind.lab.csv_files import Entry
from evomind.lab.kind import FitnessFunction
from evomind.lab.kinds.problem.kind import read_improvements
from evomind.problems.suites import instance_of
from evomind.spaces.spelling import read_genes

MAX_EXPORTED_RUNS = 100_000

_FORMAT_VERSION = "0.3.3"
_WRITER = "evomind"

_log = logging.getLogger(__name__)


def write_iohprofiler(
    entry: Entry, function: FitnessFunction, folder: Path, source: str
) -> list[Path]:
    """Write one contender's index and data file into a folder of its own.

    `source` tells the exports of one kept run from those of others.
    """
    _, series, seed, purpose = entry
    if series.runs > MAX_EXPORTED_RUNS:
        _log.warning("Exporting the first %s runs of %s.", f"{MAX_EXPORTED_RUNS:,}", series.label)
    kind, (number, name, dimension) = series.declared, function
    known = suite_function(series)
    data_name = f"data_f{number}_{name}/IOHprofiler_f{number}_DIM{dimension}.dat"
    (folder / data_name).parent.mkdir(parents=True, exist_ok=True)
    maximize, runs = bool(kind.fitness and kind.fitness.maximize), list[Any]()
    worst = sys.float_info.max * (-1 if maximize else 1)  # JSON has no infinity
    with replacing(folder / data_name) as partial, partial.open("w", encoding="utf-8") as file:
        for block in kind.improvements(series.head(MAX_EXPORTED_RUNS).blocks, seed, purpose):
            columns = (block[name].tolist() for name in ("evaluations", "improvements", "genes"))
            for spent, text, genes in zip(*columns, strict=True):
                # A run that found nothing feasible is as bad as can be, from start to end.
                steps = read_improvements(text) or [(1, worst)]
                evaluation, best = steps[-1]
                # Readers take a run's length from its last line.
                lines = (f"{x} {y}\n" for x, y in dict([*steps, (spent, best)]).items())
                file.write("".join(["evaluations raw_y\n", *lines]))
                found = {"evals": evaluation, "y": float(best), "x": read_genes(genes)}
                instance = (
                    instance_of(known["suite"], known["instance"], purpose, len(runs))
                    if known
                    else 1
                )
                runs.append({"instance": instance, "evals": spent, "best": found})
    index: dict[str, Any] = {
        "version": _FORMAT_VERSION,
        "suite": known["suite"].upper() if known else _WRITER,
        "writer": _WRITER,
        "source": source,
        "function_id": number,
        "function_name": name,
        "maximization": maximize,
        "algorithm": {"name": series.label, "info": f"{kind.subject}, seed {seed}"},
        "attributes": ["evaluations", "raw_y"],
        "scenarios": [{"dimension": dimension, "path": data_name, "runs": runs}],
    }
    index_path = folder / f"IOHprofiler_f{number}_{name}.json"
    save_file(index_path, json.dumps(index))
    return [index_path, folder / data_name]


def remove_earlier_exports(folder: Path, written: Collection[Path], source: str | None) -> None:
    """Readers take all that they find, so delete what we wrote before: from `source`, or any."""
    for path in set(folder.glob("*/IOHprofiler_f*.json")).difference(written):
        with suppress(ValueError, LookupError, TypeError):  # another program's file
            index = json.loads(path.read_bytes())
            is_ours = index.get("writer", index["suite"]) == _WRITER
            if not is_ours or (source and source != index["source"]):
                continue
            data_folder = path.with_name(path.stem.replace("IOHprofiler", "data", 1))
            for scenario in index["scenarios"]:
                (data_folder / Path(scenario["path"]).name).unlink(missing_ok=True)
            path.unlink()
            with suppress(OSError):  # they hold other files
                data_folder.rmdir()
                path.parent.rmdir()
