"""`spangraph migrate`"""

import typer

from spangraph_server.cli.options import DataDir


def command(data_dir: DataDir = None) -> None:
    """Create the database's tables, or bring them up to this version. Servers and workers also do this at start."""
    from spangraph_server.settings import Settings
    from spangraph_server.store.database import Database
    from spangraph_server.store.storage import Storage

    settings = Settings.load(data_dir=data_dir)
    if settings.database_url:
        Database(settings).migrate()
    else:
        Storage(settings, settings.data_dir).close()
    typer.echo("The database is up to date.")
