"""A throwaway PostgreSQL on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit


class Cluster:
    def __init__(self, programs):
        self._programs = programs
        self._folder = Path(tempfile.mkdtemp(prefix="palace-postgres-"))
        self._names = (f"team{number}" for number in itertools.count())
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        if self._user:
            shutil.chown(self._folder, self._user)
        self.run("initdb", "--no-sync", "-A", "trust", "-U", "admin", "-E", "UTF8", "--locale=C", "data")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        """As in a crash: nothing is flushed, and the next start has to recover."""
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self, user="admin"):
        """With a collation in which, as in most, "/" doesn't sort by its byte."""
        name = next(self._names)
        language = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-u-ka-shifted'"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name} OWNER {user} {language}")
        return self.url(name, user)

    @contextmanager
    def pooled(self, url):
        """Yield the database's URL through PgBouncer, which resets a session after each transaction."""
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        assert program, "Install PgBouncer, as .ci/run does."
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (self._folder / "users").write_text(f'"{urlsplit(url).username}" ""\n')
        (self._folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 2\n"
            "server_reset_query_always = 1\nlog_connections = 0\nlog_disconnections = 0\n"
        )
        with subprocess.Popen(
            [program, "pgbouncer.ini"], cwd=self._folder, user=self._user, stderr=subprocess.PIPE, text=True
        ) as pooler:
            try:
                assert any("process up" in line for line in pooler.stderr)
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                pooler.kill()

    def url(self, database, user="admin"):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{database}"

    def sql(self, url, script):
        return self.run("psql", "-XqAt", "-v", "ON_ERROR_STOP=1", url, stdin=script)

    def run(self, program, *arguments, stdin=""):
        command = [self._programs / program, *arguments]
        done = subprocess.run(
            command, cwd=self._folder, user=self._user, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
