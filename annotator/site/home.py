"""The folder that holds all of an installation's state."""

import secrets
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def prepared_home(chosen: Path | None) -> Path:
    home = chosen or user_data_path("mipvu-annotator", appauthor=False)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"{home} cannot hold the annotator's data: {error.strerror}. Set MIPVU_HOME.")
    return home


def secret_key(home: Path) -> str:
    file = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()
