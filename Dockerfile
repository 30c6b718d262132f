# docker build -t machine-math .                    (the CPU image, with Lean)
# docker build -t machine-math --target cuda .      (run that one with --gpus all)

FROM mambaorg/micromamba:2.3.2 AS lean
USER 0
RUN micromamba create --yes --quiet --prefix /opt/lean --channel conda-forge --override-channels \
      lean4=4.33.0
USER 1000

FROM python:3.12-slim-bookworm AS base
# Debian keeps one version of a package, so a pinned one would soon not be there.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git fonts-dejavu fonts-liberation \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 solver \
    && install --directory --owner solver /work
COPY --from=lean /opt/lean /opt/lean
COPY . /opt/machine-math
ENV PATH=$PATH:/opt/lean/bin PIP_NO_CACHE_DIR=1
WORKDIR /work
EXPOSE 8000
CMD ["geo", "--help"]

# PyPI's torch brings CUDA's libraries with it, so only the driver must come from the host.
FROM base AS cuda
RUN pip install torch==2.13.0 "/opt/machine-math[words,train,client,page,ray]"
USER 1000
RUN prover doctor

FROM base AS cpu
RUN pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu \
    && pip install "/opt/machine-math[words,client,page,ray]"
USER 1000
RUN prover doctor
