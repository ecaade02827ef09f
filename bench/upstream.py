"""An API of fixed files on nginx, so that the gateway is timed and not the API."""

from collections.abc import Mapping

from bench.run import LOAD_CORE, Run, program
from bench.server import Server, free_port

CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 1024; }
http {
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  access_log off;
  open_file_cache max=64;
  keepalive_requests 100000000;
  types { text/csv csv; }
  default_type application/json;
  server {
    listen 127.0.0.1:PORT;
    root .;
    index index;
    location ~ [.]gz$ { add_header Content-Encoding gzip; }
  }
}
"""


def serve(run: Run, bodies: Mapping[str, bytes]) -> Server:
    """Serves each body at its path under /api/."""
    folder, port = run.new_folder(), free_port()
    for path, body in bodies.items():
        file = folder / "api" / (f"{path}index" if path.endswith("/") else path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(body)
    (folder / "nginx.conf").write_text(CONFIG.replace("PORT", str(port)))
    return Server([program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"], port, LOAD_CORE, folder)
