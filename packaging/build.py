"""Builds the desktop bundle for this system, as an archive in dist/.

python packaging/build.py [--pipelines FOLDER] [--frames ARCHIVE]

Without the options, the pipelines and the PropBank frames are downloaded.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from annotator.core.version import VERSION

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
GATHERED, DIST = ROOT / "build" / "gathered", ROOT / "dist"
ICON = ROOT / "annotator" / "resources" / "icons" / "annotator.svg"


def run(module: str, *arguments: object, **environment: str) -> None:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | environment)


def gather(pipelines: Path | None, frames: Path | None) -> None:
    options = ["--frames-from", frames.resolve()] if frames else ["--frames"]
    options += ["--from", pipelines.resolve()] if pipelines else []
    run("annotator", "setup", *options, ANNOTATOR_DATA=str(GATHERED / "bundled"))
    if len(list((GATHERED / "bundled" / "pipelines").glob("*/config.cfg"))) < 2:
        sys.exit("A pipeline is installed as a Python package, so it was not gathered. Build without it.")
    icon = QImageReader(str(ICON))
    icon.setScaledSize(QSize(512, 512))
    icon.read().save(str(GATHERED / "annotator.png"))


def pack() -> Path:
    name = "Annotator.app" if sys.platform == "darwin" else "annotator"
    extras = [ROOT / "LICENSE", HERE / "NOTICE.md"]
    if sys.platform == "linux":
        extras += [ICON, HERE / "annotator.desktop", HERE / "annotator-mime.xml", HERE / "add-to-menu.sh"]
    beside = DIST / name / ("Contents/Resources" if sys.platform == "darwin" else "")
    for path in extras:
        shutil.copy(path, beside)
    shutil.copytree(ROOT / "docs", beside / "docs", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    if sys.platform == "darwin":  # Adding files broke the seal.
        subprocess.run(["codesign", "--force", "--deep", "--sign", "-", DIST / name], check=True)
    archive = DIST / f"annotator-{VERSION}-{platform.system()}-{platform.machine()}".lower()
    return Path(shutil.make_archive(str(archive), "zip" if os.name == "nt" else "gztar", DIST, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pipelines", type=Path)
    parser.add_argument("--frames", type=Path)
    arguments = parser.parse_args()
    gather(arguments.pipelines, arguments.frames)
    run("PyInstaller", "--noconfirm", "--log-level", "WARN", HERE / "annotator.spec")
    print(pack())


if __name__ == "__main__":
    main()
