"""Finds the commands in the manual, and runs those that don't end by themselves."""

import re
import subprocess
import time
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
SLOW = ("blender", "cargo", "npm", "pip", "scripts/")
PROGRAMS = ("murmur", "mkdir", "jq", "python", *SLOW)


def commands_of(page):
    """Those in blocks, and those in the text that have flags and no placeholder."""
    text = re.sub(r"```(?!sh\n)\w+\n.*?```", "", page.read_text(), flags=re.DOTALL).replace("\\\n", " ")
    text = re.sub(r"```sh\n(.*?)```", lambda block: re.sub(r"(?m)^", "    ", block[1]), text, flags=re.DOTALL)
    found = re.findall(r"(?m)^    (\S.*)|`((?:murmur |cargo install)[^`A-Z]*--[^`A-Z]*)`", text)
    lines = [(block or inline).split(" # ")[0] for block, inline in found]
    return [part.strip() for line in lines if line.startswith(PROGRAMS) for part in line.split("; ")]


def run_until_it_shows(words, environment):
    """For a window or a server."""
    find_window = ["xdotool", "search", "--name", "boids.* - Murmuration"]
    is_server = words[1:2] in (["serve"], ["--serve"])
    output = subprocess.PIPE if is_server else None
    with subprocess.Popen(words, env=environment, stdout=output, stderr=subprocess.STDOUT, text=True) as own:
        if is_server:
            assert any("http://" in line for line in own.stdout)
        else:
            while subprocess.run(find_window, env=environment, capture_output=True, check=False).returncode:
                assert own.poll() is None
                time.sleep(0.1)
        own.kill()
