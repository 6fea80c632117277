"""`spangraph track`"""

import sys
from collections import Counter
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from spangraph.errors import InputError
from spangraph_server.cli.connection import Folder, Url, connect
from spangraph_server.cli.list import resolve
from spangraph_server.cli.options import ModelDir
from spangraph_server.cli.output import AsJson, check_writable, print_table, say, write_file
from spangraph_server.cli.picks import read_texts, read_tracker
from spangraph_server.cli.uploads import Password, Upload, find_pdfs, upload_all, wait_for_pending
from spangraph_server.text import counted, one_line, slug

if TYPE_CHECKING:
    from spangraph_server.client import Client
    from spangraph_server.client.types import Document, Table
    from spangraph_server.exports.grid import Grid


def command(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PDF", help="PDFs, or folders of them.")] = None,
    pick: Annotated[
        list[str] | None, typer.Option("--pick", "-p", metavar="WORDS", help="Words for a figure. Repeat it.")
    ] = None,
    picks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A text file with such words on each line.")
    ] = None,
    tracker: Annotated[
        str | None, typer.Option(metavar="NAME", help="A saved tracker's name or id, or its JSON export.")
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PDF", help="The PDF to look for the words in.", show_default="a recent one"),
    ] = None,
    collection: Annotated[
        str | None, typer.Option("--collection", "-c", metavar="NAME", help="A stored collection to use.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            "--out",
            "-o",
            metavar="FILE",
            help="FILE.xlsx, FILE.csv or FILE.json. Repeat it.",
            show_default="figures.xlsx",
        ),
    ] = None,
    scale: Annotated[
        Literal["units", "thousands", "millions", "billions"] | None,
        typer.Option(
            case_sensitive=False,
            metavar="SCALE",
            help="Of amounts: units, thousands, millions or billions.",
            show_default="the commonest",
        ),
    ] = None,
    sources: Annotated[
        bool | None,
        typer.Option(help="Write highlighted PDFs and pages to link to.", show_default="for a workbook with no server"),
    ] = None,
    password: Password = None,
    as_json: AsJson = False,
    url: Url = None,
    data_dir: Folder = None,
    model: ModelDir = None,
) -> None:
    """Follow figures through reports into a workbook. It needs no server."""
    from spangraph_server.cli.sources import write_sources
    from spangraph_server.exports.formats import FORMATS, links_to
    from spangraph_server.exports.grid import SCALES, Grid

    texts = list(dict.fromkeys(map(one_line, [*(pick or ()), *(read_texts(picks) if picks else ())])))
    from_file = bool(tracker and tracker.lower().endswith(".json"))
    title, places = read_tracker(Path(tracker)) if tracker and from_file else ("Tracked figures", [])
    saved = None if from_file else tracker
    if not (texts or tracker):
        raise InputError('Say what to track: --pick "total net sales", --picks FILE or --tracker NAME.')
    if saved and (texts or collection or source):
        raise InputError("A saved tracker has its own picks and collection. Leave out --pick, --picks, --from and -c.")
    if not (paths or collection or saved):
        raise InputError("Give the PDFs to look in, or a folder of them, or a stored --collection.")
    pdfs = find_pdfs(paths or ())
    out = out or ([] if as_json else [_unused_name()])
    for path in out:
        if path.suffix[1:].lower() not in FORMATS:
            raise InputError(f"Cannot tell the format of {path}. End its name with .xlsx, .csv or .json.")
        check_writable(path)
    if source and source.is_file() and not any(pdf.resolve() == source.resolve() for pdf in pdfs):
        pdfs.append(source)

    with connect(url, data_dir, model, stored=bool(saved or collection), create=bool(pdfs) and not saved) as (
        client,
        is_server,
    ):
        if saved:
            title, saved, collection = _find_tracker(client, saved)
        uploads = upload_all(client, pdfs, password, [collection] if collection else []) if pdfs else []
        if saved or collection:
            wait_for_pending(client, collection)
        if saved:
            table = client.series(saved)
        else:
            ids = None if collection else list(dict.fromkeys(one.document["id"] for one in uploads if one.document))
            if ids == []:
                raise InputError("None of the files could be read.")
            start = _source_id(client, source, uploads, collection) if source else None
            table = client.track(
                texts=texts, places=places, source=start, documents=ids, collection=collection, in_time_order=True
            )
        _add_failures(table, uploads)

        link = links_to(client.url) if is_server else lambda span: None
        workbooks = [path for path in out if path.suffix.lower() == ".xlsx"]
        links = dict.fromkeys(out, link)
        for path in workbooks or out[:1] if sources or (sources is None and workbooks and not is_server) else ():
            folder = path.with_name(f"{slug(path.stem)}-sources")
            links[path] = write_sources(client, table, folder)
            say(f"Wrote the highlighted PDFs and the pages that values link to in {folder}.")

    grid = Grid.of(table, title, SCALES[scale] if scale else None)
    for path in out:
        write_file(path, FORMATS[path.suffix[1:].lower()].write(grid, links[path]))
    if as_json:
        sys.stdout.buffer.write(FORMATS["json"].write(grid, link))
    else:
        _print_picks(grid)
    _warn(grid)
    for path in out:
        say(f"Wrote {counted(len(grid.rows), 'figure')} from {counted(len(grid.documents), 'report')} to {path}.")
    lost = any(point["status"] == "unavailable" for series in table["series"] for point in series["points"])
    raise typer.Exit(1 if lost or table["pending"] else 0)


def _unused_name() -> Path:
    """A workbook from an earlier run may hold someone's work, and is replaced only if it is named."""
    names = (Path("figures.xlsx" if number == 1 else f"figures-{number}.xlsx") for number in count(1))
    return next(path for path in names if not path.exists())


def _find_tracker(client: Client, given: str) -> tuple[str, str, str | None]:
    """Its name, id and collection."""
    trackers = client.trackers()
    exact = [one for one in trackers if given in (one["id"], one["name"])]
    found = exact or [one for one in trackers if one["name"].casefold() == " ".join(given.casefold().split())]
    if len(found) != 1:
        raise InputError(f"There is no tracker {given!r}. `spangraph list --trackers` shows their names.")
    return found[0]["name"], found[0]["id"], found[0]["collection"]


def _source_id(client: Client, source: Path, uploads: list[Upload], collection: str | None) -> str:
    for upload in uploads:
        if upload.path.resolve() == source.resolve():
            if upload.document is None:
                raise InputError(f"{source} could not be read, so nothing can be picked from it.")
            return upload.document["id"]
    return resolve(
        str(source), client.documents(collection) if collection else [u.document for u in uploads if u.document]
    )


def _add_failures(table: Table, uploads: list[Upload]) -> None:
    """A file that was refused keeps a column, so that nobody takes the series for whole."""
    listed = {document["name"] for document in table["pending"]}
    for upload in uploads:
        name = upload.path.name.encode(errors="replace").decode()
        if upload.error and name not in listed:
            failed = {"name": name, "status": "failed", "period_end": None, "period_year": None, "error": upload.error}
            table["pending"].append(cast("Document", failed))


def _print_picks(grid: Grid) -> None:
    names = {document["id"]: document["name"] for document in grid.documents}
    rows = []
    for row in grid.rows:
        series, span, query = row.series, row.series["span"], row.series["query"]
        counts = Counter(point["status"] for point in series["points"])
        results = [f"{number} {status}" for status, number in counts.items()]
        results += ["restated"] * any(cell.restated for cell in row.cells)
        found = f"{row.name} ({series['qualifier']})" if series["qualifier"] else row.name
        where = span and f"{span['text']} in {names.get(span['document'], 'another report')}, page {span['page']}"
        asked = query and query["text"] + ("" if query["sure"] else " (WEAK MATCH)")
        rows.append((asked, found, where, ", ".join(results)))
    first = 0 if any(row[0] for row in rows) else 1
    print_table(["asked", "figure", "picked", "points"][first:], [row[first:] for row in rows])


def _warn(grid: Grid) -> None:
    from spangraph_server.exports.grid import pending_name, unread_notes

    notices = [row.series["notice"] for row in grid.rows if row.series["notice"]]
    mixed = [
        f"“{row.name}” has periods of different lengths." for row in grid.rows if len(set(row.lengths) - {None}) > 1
    ]
    if len(mixed) > 3:
        mixed = [f"{len(mixed)} figures have periods of different lengths, which are shown beside each value."]
    missing = [f"{document['name']} has no values: {pending_name(document)}." for document in grid.pending]
    for note in dict.fromkeys([*notices, *mixed, *missing, *unread_notes(grid.documents)]):
        say(note, "yellow")
