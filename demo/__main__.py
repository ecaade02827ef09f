"""python -m demo serve --port N --data DIR"""

import argparse
import logging
import os
import shutil
import tempfile
from pathlib import Path

import django
import waitress
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection


def create(database: Path) -> None:
    """Seeds a scratch file first, so that an interrupted run leaves no half-filled database."""
    from demo.seed import seed  # Models can be imported only after django.setup().

    print(f"demo: creating {database}", flush=True)
    with tempfile.TemporaryDirectory(dir=database.parent) as scratch:
        connection.settings_dict["NAME"] = draft = Path(scratch, database.name)
        call_command("migrate", run_syncdb=True, verbosity=0)
        seed()
        connection.close()
        shutil.move(draft, database)
    connection.settings_dict["NAME"] = database


def write_token(file: Path) -> None:
    from demo.seed import service_token

    file.touch(mode=0o600)
    file.write_text(service_token() + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m demo", description="Serves the demo API on 127.0.0.1.")
    parser.add_argument("command", choices=["serve"])
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--data", type=Path, required=True, help="folder for demo.sqlite3 and the service user's token")
    options = parser.parse_args()

    options.data.mkdir(parents=True, exist_ok=True)
    database = options.data / "demo.sqlite3"
    os.environ.update(DJANGO_SETTINGS_MODULE="demo.settings", DEMO_DATABASE=str(database))
    django.setup()
    if not database.exists():
        create(database)
    write_token(options.data / "token")

    # Waitress warns whenever a request has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = waitress.create_server(get_wsgi_application(), host="127.0.0.1", port=options.port)
    except OSError as error:
        raise SystemExit(f"demo: cannot listen on 127.0.0.1:{options.port}: {error.strerror}") from None
    print(f"demo: serving http://127.0.0.1:{options.port}/api/", flush=True)
    server.run()


if __name__ == "__main__":
    main()
