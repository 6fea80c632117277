"""`spangraph serve`"""

import signal
import sys
from typing import Annotated

import typer

from spangraph_server.cli.options import DataDir, Device, ModelDir


def command(
    host: Annotated[
        str | None, typer.Option(help="Any but loopback requires SPANGRAPH_API_KEY.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(help="Port to listen on.", show_default="8000")] = None,
    data_dir: DataDir = None,
    model: ModelDir = None,
    device: Device = None,
) -> None:
    """Run the HTTP service and its web page."""
    from spangraph_server.api.server import serve
    from spangraph_server.logs import set_up_logs
    from spangraph_server.settings import Settings

    settings = Settings.load(host=host, port=port, data_dir=data_dir, model=model, device=device)
    set_up_logs(settings)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes these on once it has answered its open requests
        signal.signal(stop, lambda *_: sys.exit(0))
    serve(settings)
