"""A PostgreSQL server: from RAKELESS_TEST_POSTGRES_URL, else Docker, else a throwaway local one."""

import asyncio
import os
import shutil
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import asyncpg
import docker
from sqlalchemy import make_url
from testcontainers.community.postgres import PostgresContainer

from tests.support.outside import missing, tool
from tests.support.servers import free_port


@contextmanager
def postgres_server():
    if url := os.environ.get("RAKELESS_TEST_POSTGRES_URL"):
        yield url
    elif _docker_runs():
        with PostgresContainer("postgres:17-alpine", driver=None) as container:
            yield container.get_connection_url()
    else:
        with LocalPostgres() as server:
            yield server.url


@contextmanager
def scratch_database(server_url):
    name = f"rakeless_test_{uuid.uuid4().hex}"
    _execute(server_url, f"CREATE DATABASE {name}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        _execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


class LocalPostgres:
    def __init__(self):
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (installed and installed[-1])
        if not initdb:
            missing("PostgreSQL: RAKELESS_TEST_POSTGRES_URL, Docker, or initdb")
        self._bin = Path(initdb).resolve().parent
        self._port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="rakeless-pg-"))
        if os.geteuid() == 0:
            shutil.chown(self._folder, "postgres")
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", f"--log={self._folder}/log", "-o", options)

    def crash(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *arguments):
        # PostgreSQL refuses to run as root.
        as_user = (
            [tool("runuser", "/usr/sbin"), "-u", "postgres", "--"] if os.geteuid() == 0 else []
        )
        command = [*as_user, self._bin / program, f"--pgdata={self._folder}/data", *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


def _docker_runs():
    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException:
        return False


def _execute(url, statement):
    async def execute():
        connection = await asyncpg.connect(url)
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as apart_from_the_tests_loop:
        apart_from_the_tests_loop.submit(asyncio.run, execute()).result()
