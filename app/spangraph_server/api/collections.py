"""Named sets of documents."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from spangraph_server.api import schemas
from spangraph_server.api.context import Served
from spangraph_server.api.replies import Reply
from spangraph_server.service import Service
from spangraph_server.store.collections import collection_name

router = APIRouter(tags=["collections"])


class Name(schemas.Request):
    name: str = Field(examples=["acme"])


class Summary(BaseModel):
    name: str
    document_count: int


class Collections(BaseModel):
    collections: list[Summary]


class Collection(Summary):
    documents: list[str] = Field(description="Ids, in the order of upload")


def _reply(service: Service, name: str, status: int = 200) -> Response:
    members = service.collections.members(name)
    return Reply({"name": collection_name(name), "document_count": len(members), "documents": members}, status)


@router.get("/v1/collections", response_model=Collections)
def list_collections(service: Served) -> Response:
    sizes = service.collections.sizes()
    return Reply({"collections": [{"name": name, "document_count": size} for name, size in sizes.items()]})


@router.post("/v1/collections", status_code=201, response_model=Collection)
def create_collection(service: Served, asked: Name) -> Response:
    """Create a collection. One that has this name already is left as it is."""
    return _reply(service, service.collections.add(asked.name), 201)


@router.get("/v1/collections/{collection}", response_model=Collection)
def get_collection(service: Served, collection: str) -> Response:
    return _reply(service, collection)


@router.patch("/v1/collections/{collection}", response_model=Collection)
def rename_collection(service: Served, collection: str, asked: Name) -> Response:
    return _reply(service, service.collections.rename(collection, asked.name))


@router.delete("/v1/collections/{collection}", status_code=204)
def delete_collection(service: Served, collection: str) -> None:
    """Its documents stay. It is refused while a tracker follows the collection."""
    service.trackers.require_unfollowed(collection)
    service.collections.delete(collection)


@router.put("/v1/collections/{collection}/documents/{document}", status_code=204)
def add_to_collection(service: Served, collection: str, document: str) -> None:
    """The collection is created if need be."""
    service.collections.add(collection, [service.documents.get(document).number])


@router.delete("/v1/collections/{collection}/documents/{document}", status_code=204)
def remove_from_collection(service: Served, collection: str, document: str) -> None:
    """The document stays."""
    service.collections.remove(collection, service.documents.get(document).number)
