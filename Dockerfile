FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN pip wheel --no-deps --wheel-dir /wheels .

FROM python:3.12-slim
COPY requirements.txt /tmp/
# The pins only constrain: Node and the other build tools stay out of the image.
RUN --mount=from=build,source=/wheels,target=/wheels \
    pip install --no-cache-dir --constraint /tmp/requirements.txt /wheels/*.whl \
    && useradd --create-home mipvu && install --directory --owner mipvu --mode 700 /data
USER mipvu
ENV MIPVU_HOME=/data HF_HOME=/data/downloads PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["mipvu"]
CMD ["serve", "--host", "0.0.0.0"]
