"""Runs clang-tidy for scripts/lint, on all cores, and skips what has not changed since it was found clean.

Nearly all of clang-tidy's time goes to headers, so the files that the build compiles as one unit are checked as one
too. Their texts are joined, since several checks ignore included files. A file's neighbours can still hide a missing
#include or an unused `using`, so the files given with --alone are checked by themselves.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIGURATION = ROOT / ".clang-tidy"
TOOLS = ROOT / ".env-lint"
TIDY = TOOLS / "bin/clang-tidy"
JOBS = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Unit:
    files: tuple[Path, ...]
    command: tuple[str, ...]  # The compiler and its flags.


def read_build(build: Path) -> list[Unit]:
    """What the build compiles, with the files that each unity source includes in its place."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        names = re.findall(r'#include "(.*)"', source.read_text()) if source.parent.name == "Unity" else [source]
        command: list[str] = []
        words = iter(shlex.split(entry["command"]))
        for word in words:
            # Clang cannot read GCC's precompiled headers, and without them it also finds a missing #include.
            if word in ("-include", "-o", "-c"):
                next(words)
            elif not word.startswith(("-Wno-error=", "--param=")):
                command.append(word)
        units.append(Unit(tuple(Path(name).resolve() for name in names), tuple(command)))
    return units


def command_for(file: Path, built: list[Unit]) -> tuple[str, ...]:
    """A header, or a file of another project, borrows the flags of the nearest file, which may lack two folders."""
    own = next((unit for unit in built if file in unit.files), None)
    if own:
        return own.command
    nearest = max(built, key=lambda unit: len(os.path.commonpath([file, unit.files[0]])))
    return (*nearest.command, f"-I{ROOT}/include", f"-isystem{ROOT}/.env/include")


def plan(built: list[Unit], together: set[Path], alone: set[Path]) -> list[Unit]:
    # The order is the reverse of the build's, so a file that leans on just one neighbour fails in one of the two.
    groups = [Unit(tuple(f for f in reversed(unit.files) if f in together), unit.command) for unit in built]
    rest = alone | together.difference(*(group.files for group in groups))
    singles = [Unit((file,), command_for(file, built)) for file in sorted(rest)]
    return list(dict.fromkeys(unit for unit in groups + singles if unit.files))


def join(files: tuple[Path, ...]) -> str:
    """The files' lines, less each #include that only repeats an earlier file's, which would be called a duplicate."""
    joined = []
    earlier: set[str] = set()
    for file in files:
        lines = file.read_text().split("\n")
        joined += ["" if line in earlier and lines.count(line) == 1 else line for line in lines]
        earlier.update(includes_at_head(lines))
    return "\n".join(joined)


def includes_at_head(lines: list[str]) -> list[str]:
    """Those before any code. A later one may be the text of a model inside a test."""
    includes = []
    for line in lines:
        if line.startswith("#include "):
            includes.append(line)
        elif line and not line.startswith("//"):
            break
    return includes


def with_true_places(output: str, source: Path, unit: Unit) -> str:
    places = [f"{file}:{line + 1}" for file in unit.files for line in range(file.read_text().count("\n") + 1)]
    return re.sub(re.escape(str(source)) + r":(\d+)", lambda match: places[int(match[1]) - 1], output)


def scan_dependencies(sources: dict[Unit, Path], work: Path) -> dict[Path, list[str]]:
    """All the files that each source reads. One that cannot be preprocessed is left out."""
    resources = f"-resource-dir={next((TOOLS / 'lib/clang').iterdir())}"
    entries = [
        {"directory": str(work), "file": str(source), "arguments": [*unit.command, resources, "-c", str(source)]}
        for unit, source in sources.items()
    ]
    (work / "scanned.json").write_text(json.dumps(entries))
    command = [
        f"{TOOLS}/bin/clang-scan-deps",
        f"-compilation-database={work}/scanned.json",
        "-format=experimental-full",
    ]
    scanned = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    found: dict[Path, list[str]] = {}
    for translation_unit in scanned["translation-units"]:
        for step in translation_unit["commands"]:
            found.setdefault(Path(step["input-file"]), []).extend(step["file-deps"])
    return found


@cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def key_of(unit: Unit, source: Path, dependencies: list[str]) -> str:
    """A hash of all that the result depends on. Paths count from the root, so that checkouts share their results."""
    parts = [*unit.command, *map(str, unit.files), *map(digest, [Path(__file__), CONFIGURATION, source])]
    parts += sorted(package.name for package in TOOLS.glob("conda-meta/*clang*.json"))
    parts += [f"{name} {digest(Path(name))}" for name in dependencies if name != str(source)]
    return hashlib.sha256("\n".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def is_clean(unit: Unit, source: Path) -> bool:
    """Runs clang-tidy, and prints what it finds."""
    command = [str(TIDY), "--quiet", f"--config-file={CONFIGURATION}", str(source), "--", *unit.command[1:]]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        print(with_true_places(result.stdout, source, unit) or f"clang-tidy crashed on {unit.files[0]}", flush=True)
    return result.returncode == 0


def check(units: list[Unit], work: Path, results: Path) -> bool:
    started = time.time()
    sources = {unit: work / f"{i}.cpp" if len(unit.files) > 1 else unit.files[0] for i, unit in enumerate(units)}
    for unit in units:
        if len(unit.files) > 1:
            sources[unit].write_text(join(unit.files))
    dependencies = scan_dependencies(sources, work)
    marks = {
        unit: results / key_of(unit, source, dependencies[source])
        for unit, source in sources.items()
        if source in dependencies
    }
    pending = [unit for unit in units if unit not in marks or not marks[unit].exists()]
    print(f"clang-tidy: {len(pending)} of {len(units)} units have changed since they were found clean", flush=True)

    def check_and_mark(unit: Unit) -> bool:
        clean = is_clean(unit, sources[unit])
        # What was saved during the run may not be what the key was made from.
        read = [name for name in dependencies.get(sources[unit], []) if Path(name).parent != work]
        if clean and unit in marks and all(os.path.getmtime(name) < started for name in read):
            marks[unit].touch()
        return clean

    results.mkdir(parents=True, exist_ok=True)
    pending.sort(key=lambda unit: sources[unit].stat().st_size, reverse=True)
    with ThreadPoolExecutor(JOBS) as pool:
        return all(list(pool.map(check_and_mark, pending)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("--together", type=Path, nargs="*", default=[], help="files to check in the build's units")
    parser.add_argument("--alone", type=Path, nargs="*", default=[], help="files to check one by one")
    arguments = parser.parse_args()
    together, alone = ({file.resolve() for file in files} for files in (arguments.together, arguments.alone))
    results = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hilt-lint"
    with tempfile.TemporaryDirectory() as work:
        return 0 if check(plan(read_build(arguments.build), together, alone), Path(work), results) else 1


if __name__ == "__main__":
    sys.exit(main())
