"""The operator's port: /metrics, /healthz and /readyz."""

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from rakeless.errors import Unavailable
from rakeless_runtime.storage.database import Database


def ops_app(database: Database) -> web.Application:
    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="alive\n")

    async def readyz(_: web.Request) -> web.Response:
        try:
            await database.ping()
        except Unavailable:
            return web.Response(status=503, text="the database is not answering\n")
        return web.Response(text="ready\n")

    app = web.Application()
    app.router.add_get("/metrics", make_aiohttp_handler())
    app.router.add_get("/healthz", healthz)
    app.router.add_get("/readyz", readyz)
    return app
