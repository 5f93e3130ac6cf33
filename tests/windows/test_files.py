"""Every command that writes a file, under Windows's rules for files."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import PATIENCE, ROOT, wait_until

FLOCK = "worms --count 60"
# Each with the files that it makes.
WRITERS = {
    f"run {FLOCK} --steps 9 --out a.csv --events e.jsonl --metrics m.csv --trajectory t.parquet --checkpoint c.ckpt": (
        "a.csv e.jsonl m.csv t.parquet c.ckpt"
    ),
    f"run {FLOCK} --steps 2 --every 1 --out a.xyz --trajectory t-%d.ply": "a.xyz t-0.ply t-2.ply",
    f"run {FLOCK} --steps 2 --trajectory t.usda": "t.usda",
    f"render {FLOCK} --steps 2 --size 64x64 --out p.png": "p.png",
    f"render {FLOCK} --steps 3 --size 64x64 --out f-%02d.png": "f-01.png",
    f"render {FLOCK} --steps 3 --size 64x64 --out g.gif": "g.gif",
    f"render {FLOCK} --steps 3 --out r.html": "r.html",
    "sweep vicsek --count 50 --steps 4 --vary species.boid.noise=10,90 --out s.csv": "s.csv",
    "measure tracks.csv --out m.csv": "m.csv",
    "shaders shy --out deep/wgsl": "deep/wgsl/flock.wgsl",
}


def leftovers():
    return list(Path().rglob("*.partial"))


def helper(name):
    """Builds one of the C programs beside this file, and gives the command that runs it."""
    source = ROOT / f"tests/windows/{name}.c"
    subprocess.run(["x86_64-w64-mingw32-gcc", "-Wall", "-Werror", source, "-o", f"{name}.exe"], check=True)
    return ["wine", f"{name}.exe"]


@pytest.mark.parametrize(("call", "names"), WRITERS.items(), ids=WRITERS.values())
def test_a_command_writes_over_earlier_files_what_it_writes_on_linux(murmur, on_linux, call, names):
    files = [Path(name) for name in names.split()]
    Path("tracks.csv").write_text("frame,id,x,y\n0,1,0,0\n0,2,3,4\n1,1,1,0\n1,2,4,4\n")
    on_linux(call)
    expected = [file.read_bytes() for file in files]
    for file in files:
        file.write_bytes(b"earlier")
    Path("s.csv.provenance.json").unlink(missing_ok=True)
    murmur(call)
    assert [file.read_bytes() for file in files] == expected
    assert not leftovers()


def test_a_run_resumes_from_its_checkpoint_to_the_byte(murmur):
    murmur(f"run {FLOCK} --steps 20 --out whole.csv --metrics whole-metrics.csv")
    murmur(f"run {FLOCK} --steps 10 --checkpoint c.ckpt --checkpoint-every 3 --metrics parts-metrics.csv")
    murmur("run --resume c.ckpt --steps 10 --checkpoint c.ckpt --out parts.csv --metrics parts-metrics.csv")
    for name in [".csv", "-metrics.csv"]:
        assert Path(f"parts{name}").read_bytes() == Path(f"whole{name}").read_bytes()


def test_odd_paths_name_the_files_that_they_should(murmur, tmp_path):
    folder = Path("two words, größer 鳥")
    (folder / "rules").mkdir(parents=True)
    (folder / "rules/sink.wgsl").write_bytes(
        b"fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {\r\n return Vector(0, 1);\r\n}\r\n"
    )
    scenario = "world.size = [9, 9]\r\n[species.boid]\r\ncount = 3\r\ncustom.file = 'rules\\sink.wgsl'\r\n"
    (folder / "my flock.toml").write_bytes(b"\xef\xbb\xbf" + scenario.encode())
    on_drive = "Z:" + str(tmp_path).replace("/", "\\")
    outputs = [
        f"{folder}\\a & b.csv",
        f"{on_drive}\\B.CSV",
        f"\\\\?\\{on_drive}\\c.csv",
        f".\\{folder}\\..\\d.csv",
        "NUL",
    ]
    for output in outputs:
        assert "\\\\?\\" not in murmur("run --steps 1", f"{folder}\\my flock.toml", "--out", output)
    written = [Path(name).read_text() for name in [folder / "a & b.csv", "B.CSV", "c.csv", "d.csv"]]
    assert len(set(written)) == 1
    assert written[0].count("\n") == 4
    assert not leftovers()


def test_names_that_would_lose_an_output_are_refused_before_the_work(murmur):
    assert "colon" in murmur(f"run {FLOCK} --steps 1 --out run-12:30.csv", status=2)
    assert "--metrics" in murmur(f"run {FLOCK} --steps 1 --out Run.csv --metrics run.csv", status=2)
    assert not list(Path().iterdir())


def test_a_file_that_another_program_holds_is_refused_before_the_work(murmur):
    with subprocess.Popen([*helper("hold"), "held.csv"], stdin=subprocess.PIPE) as holder:
        wait_until(lambda: Path("held.csv").exists())
        assert "close it there" in murmur(f"run {FLOCK} --steps 1 --out held.csv", status=2)
        holder.communicate(b"\n")


@pytest.mark.parametrize("event", ["0", "2"], ids=["Ctrl-C", "closing the console"])
def test_an_interrupted_run_finishes_its_outputs(murmur, on_linux, event):
    running = murmur.start(f"run {FLOCK} --steps 1e9 --out last.csv --checkpoint c.ckpt --checkpoint-every 50")
    wait_until(lambda: Path("c.ckpt").exists())
    subprocess.run([*helper("interrupt"), event], check=True)
    assert "interrupted" in murmur.finish(running, status=1)
    steps = json.loads(Path("last.csv.provenance.json").read_text())["last_step"]
    on_linux(f"run {FLOCK} --steps {steps} --out expected.csv")
    assert Path("last.csv").read_bytes() == Path("expected.csv").read_bytes()
    assert not leftovers()


def test_a_video_without_ffmpeg_says_how_to_get_it(murmur):
    assert "winget install ffmpeg" in murmur(f"render {FLOCK} --steps 2 --size 64x64 --out v.mp4", status=1)
    assert not list(Path().iterdir())


def test_the_way_in_passes_its_arguments_to_cargo_or_says_what_to_install(screen, tmp_path):
    def run():
        script = "Z:" + str(ROOT / "scripts/run.cmd").replace("/", "\\")
        call = ["wine", "cmd", "/c", script, "starlings", "--count", "5k"]
        return subprocess.run(call, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE, check=False)

    without = run()
    assert without.returncode == 1
    assert "rustup.rs" in without.stderr
    (tmp_path / "cargo.cmd").write_bytes(b"@echo cargo got %*\r\n@exit /b 0\r\n")
    assert 'Cargo.toml" --bin murmur -- starlings --count 5k' in run().stdout
