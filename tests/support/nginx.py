"""An nginx that needs no privileges and touches nothing outside its folder."""

from contextlib import AbstractContextManager
from pathlib import Path
from string import Template

from support.daemon import daemon, program

# Without a master process nginx stays the user who started it, so it can read the folder.
SETTINGS = Template("""
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
$modules
events { worker_connections 4096; }
http {
    access_log off;
    client_body_temp_path temporary;
    fastcgi_temp_path temporary;
    proxy_temp_path temporary;
    scgi_temp_path temporary;
    uwsgi_temp_path temporary;
    ssl_protocols TLSv1.2 TLSv1.3;
    default_type application/json;
    $http
}
""")


def nginx_daemon(directory: Path, http: str, port: int, modules: str = "") -> AbstractContextManager[None]:
    """Runs nginx with `http` in its http block, and waits until it listens on `port`."""
    settings = directory / "nginx.conf"
    settings.write_text(SETTINGS.substitute(http=http, modules=modules))
    return daemon([program("nginx"), "-p", directory, "-c", settings], port, directory / "log")
