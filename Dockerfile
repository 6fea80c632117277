# For the CPU: docker build -t spangraph .
# For CUDA:    docker build -t spangraph:cuda --build-arg TORCH=cu132 .
# PyTorch's CUDA wheels carry their own libraries, so both start from the same image.
ARG PYTHON=3.14

FROM python:${PYTHON}-slim-bookworm AS build
ARG TORCH=cpu
ARG EXTRAS=ocr,distributed
ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1 UV_CONSTRAINT=constraints.txt VIRTUAL_ENV=/opt/spangraph
WORKDIR /source
RUN pip install --no-cache-dir uv==0.14.1 && python -m venv --without-pip "$VIRTUAL_ENV"
COPY constraints.txt ./
RUN uv pip install --torch-backend "$TORCH" torch
COPY pyproject.toml README.md LICENSE NOTICE ./
COPY app app
COPY model model
RUN uv pip install ".[$EXTRAS]"

FROM python:${PYTHON}-slim-bookworm
RUN useradd --uid 10001 --create-home spangraph && install -d -o spangraph -g spangraph /data /blobs /models
COPY --from=build /opt/spangraph /opt/spangraph
ENV PATH=/opt/spangraph/bin:$PATH PYTHONUNBUFFERED=1 ORT_DISABLE_TELEMETRY=1 \
    SPANGRAPH_HOST=0.0.0.0 SPANGRAPH_DATA_DIR=/data
USER 10001:10001
WORKDIR /home/spangraph
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=120s CMD ["python", "-c", \
    "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.getenv('SPANGRAPH_PORT') or 8000)); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["spangraph"]
CMD ["serve"]
