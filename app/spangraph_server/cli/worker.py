"""`spangraph worker`"""

from typing import Annotated, Literal

import typer

from spangraph_server.cli.options import DataDir, Device, ModelDir


def command(
    stage: Annotated[Literal["extract", "embed"], typer.Argument(help="extract reads pages; embed runs the model.")],
    port: Annotated[int | None, typer.Option(help="Answer /healthz and /metrics on this port.")] = None,
    data_dir: DataDir = None,
    model: ModelDir = None,
    device: Device = None,
) -> None:
    """Run jobs from SPANGRAPH_BROKER_URL, for a service on several machines."""
    from spangraph_server.api.monitor import start_monitor
    from spangraph_server.jobs.worker import work
    from spangraph_server.logs import set_up_logs
    from spangraph_server.settings import Settings

    settings = Settings.load(port=port, data_dir=data_dir, model=model, device=device)
    set_up_logs(settings)
    if port is not None:
        start_monitor(settings)
    work(settings, stage)
